import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { csvFormatRows, csvParse } from 'd3-dsv';
import { unzipSync } from 'fflate';
import { ROOT, tempFolder } from '../test/package/consumer.ts';
import { chooseUser, idle, like, openData, show, visit } from './support/actions.ts';
import { download, drop, visitWith } from './support/files.ts';
import { button, list, loaded } from './support/locators.ts';
import { serveFolder } from './support/serve.ts';
import { simulated } from './support/simulated.ts';
import { expect, test } from './support/test.ts';

const sample = (name) => csvParse(readFileSync(join(ROOT, 'public/sample', name), 'utf8'));
const shelf = (page, name) => page.getByRole('list', { name, exact: true }).locator('bdi').allInnerTexts();
const choose = (page, name, label) => page.getByRole('combobox', { name }).selectOption({ label });

/** Simulated orders as Shopify exports them, with no SKUs. A customer buys from one aisle, and a few buy a rarity. */
function shopifyExport() {
  const aisles = ['Tea', 'Seeds', 'Yarn', 'Paint'];
  const head =
    'Name,Email,Financial Status,Total,Created at,Lineitem quantity,Lineitem name,Lineitem price,Lineitem sku';
  const lines = csvParse(simulated({ users: 400, items: 48, each: 9 })).map(({ user, item }, line) => {
    const [who, what, order] = [Number(user.slice(1)), Number(item.slice(1)), Math.floor(line / 3)];
    const time = new Date(Date.UTC(2024, 0, 1 + (who % 90) + 30 * (order % 3))).toISOString().slice(0, 10);
    const own = line % 3 === 0 ? [`buyer${who}@example.com`, 'paid', '30.00'] : ['', '', ''];
    const name = line === 1 ? 'One-off engraving' : `${aisles[what % 4]} no. ${what}`;
    return [`#${1000 + order}`, ...own, `${time} 09:00:00 +0100`, 1 + (line % 2), name, '10.00', ''];
  });
  return ['orders_export.csv', `${head}\n${csvFormatRows(lines)}`];
}

test('a Shopify export with no SKUs becomes a site with personal lists, with no typing', async ({ page }) => {
  await visitWith(page, '/', shopifyExport());
  await expect(loaded(page)).toContainText('400 users · 49 items');
  await show(page, 'Put it on your site');
  await expect(page.getByRole('group', { name: 'Items in it' })).toContainText(/48\s*1 item left out/);
  const previewed = page.getByRole('region', { name: 'Product page' });
  const product = await previewed.locator('.on-show').innerText();
  await expect(previewed.locator('.product')).toHaveCount(4);
  const similar = await previewed.locator('.product').allInnerTexts();

  const folder = tempFolder();
  const files = unzipSync((await download(page, button(page, 'The site as a zip'))).bytes);
  for (const [name, bytes] of Object.entries(files)) {
    expect(String(Buffer.from(bytes)), name).not.toMatch(/example\.com|engraving/);
    writeFileSync(join(folder, name), bytes);
  }
  await expect(page.getByRole('group', { name: 'Size' })).toContainText(
    `${Number((files['model.covarec'].length / 1000).toPrecision(3))} kB`,
  );
  const host = await serveFolder(folder);
  const cards = (index = 0) => page.locator('covarec-list').nth(index).getByRole('link');
  const aisles = async () => {
    await expect(page.locator('covarec-list').first()).toHaveAttribute('state', 'ready');
    return (await cards().allInnerTexts()).map((title) => title.split(' ')[0]);
  };
  try {
    await page.goto(`${host.url}product.html`);
    await expect(page.getByRole('heading', { level: 1 })).toHaveText(product);
    await expect(cards()).toHaveText(similar);
    await page.goto(host.url);
    await expect(cards(1)).toHaveCount(4);
    const trending = await cards(1).allInnerTexts();
    const visitors = [
      trending[0],
      trending.find((title) => title.split(' ')[0] !== trending[0].split(' ')[0]),
    ];
    for (const title of visitors) {
      const own = Array(4).fill(title.split(' ')[0]);
      await button(page, 'Forget my visits').click();
      await cards(1)
        .filter({ hasText: new RegExp(`^${title}$`) })
        .click();
      // It is the product page's list that remembers the view, and the button is there before it.
      await expect(page).toHaveURL(/product/);
      await aisles();
      await button(page, 'Add to cart').click();
      await expect(page).toHaveURL(/cart/);
      expect(await aisles()).toEqual(own);
      await button(page, 'Empty the cart').click();
      await expect(page.getByText('The cart is empty')).toBeVisible();
      await page.getByRole('link', { name: 'Home' }).click();
      await expect(cards(1)).toHaveCount(4);
      expect(await aisles()).toEqual(own);
    }
  } finally {
    await host.remove();
  }
});

test('the largest file that is chosen holds for the download, and can be lifted', async ({ page }) => {
  const size = async () => (await download(page, button(page, /^Model file/))).bytes.length;
  await visitWith(page, '/?method=ease', ['shop.csv', simulated({ users: 3000, items: 800, each: 40 })]);
  await show(page, 'Put it on your site');
  const whole = await size();
  expect(whole).toBeGreaterThan(100_000);
  await choose(page, 'Largest file', '100 kB');
  await idle(page);
  expect(await size()).toBeLessThanOrEqual(100_000);
  await expect(page.getByRole('region', { name: 'Product page' }).locator('.product')).toHaveCount(4);
  await choose(page, 'Largest file', 'No limit');
  await idle(page);
  expect(await size()).toBe(whole);
});

test("the shop's next items, reorders and new items keep its rules, on the site too", async ({ page }) => {
  const products = new Map(sample('products.csv').map((product) => [product.title, product]));
  const orders = sample('orders.csv');
  const sold = new Set(orders.map(({ sku }) => sku));
  const had = new Set(orders.filter(({ customer_id }) => customer_id === 'C1001').map(({ sku }) => sku));
  const skus = async (name) => (await shelf(page, name)).map((title) => products.get(title).sku);
  await visit(page, '/?view=next');
  await openData(page, /^Shop sample/);
  await chooseUser(page, 'C1001');
  expect((await skus('Likely next')).map((sku) => had.has(sku))).toEqual(Array(6).fill(false));
  expect(new Set((await skus('Buy again')).map((sku) => had.has(sku)))).toEqual(new Set([true]));
  expect(new Set((await skus('New items')).map((sku) => sold.has(sku)))).toEqual(new Set([false]));
  const together = await shelf(page, 'Bought together');
  await page.getByRole('searchbox').fill('ethiopian');
  await button(page, /^Choose Ethiopian/)
    .first()
    .click();
  await idle(page);
  expect(await shelf(page, 'Bought together')).not.toEqual(together);

  const expectRules = (titles) => {
    const shown = titles.map((title) => products.get(title));
    expect(shown.length).toBeGreaterThan(3);
    expect(shown.filter(({ price, in_stock }) => price > 12 || in_stock !== 'true')).toEqual([]);
    expect(new Set(shown.map(({ category }) => category)).size).toBe(shown.length);
  };
  await page.getByLabel('Highest price').fill('12');
  await page.getByLabel('Only what is in stock').check();
  await choose(page, 'Per category', 'At most 1');
  await idle(page);
  for (const name of ['Likely next', 'Bought together', 'Trending']) expectRules(await shelf(page, name));

  await show(page, 'Put it on your site');
  await expect(page.getByRole('group', { name: 'Items in it' })).toContainText(
    `of ${sold.size} that people have had and ${products.size - sold.size} new`,
  );
  await expect(page.getByText('anyone can also read')).toContainText('in_stock, price');
  for (const name of ['You may also like', 'Often bought together', 'For you', 'Trending']) {
    const cards = page.getByRole('group', { name }).locator('.product');
    await expect(cards).toHaveCount(4);
    expectRules(await cards.allInnerTexts());
  }
  await show(page, 'Compare');
  await expect(page.getByRole('combobox', { name: 'What to hide' })).toHaveValue('time');
  await expect(page.getByRole('rowheader', { name: 'Best sellers lately' })).toBeVisible();
});

test('a favored category rises and a chosen item leads, on the site too', async ({ page }) => {
  const categories = new Map(sample('products.csv').map(({ title, category }) => [title, category]));
  const teas = (titles) => titles.filter((title) => categories.get(title) === 'Tea').length;
  await visit(page, '/?view=next&method=popular');
  await openData(page, /^Shop sample/);
  const before = await shelf(page, 'Trending');
  await choose(page, 'Favor', 'Tea');
  await idle(page);
  expect(teas(await shelf(page, 'Trending'))).toBeGreaterThan(teas(before));

  await page.getByText('Show an item first').click();
  await page.getByRole('searchbox', { name: 'show first' }).fill('ceramic coffee dripper');
  await button(page, 'Show first: Ceramic Coffee Dripper').click();
  await idle(page);
  const led = await shelf(page, 'Trending');
  expect(led[0]).toBe('Ceramic Coffee Dripper');
  await show(page, 'Put it on your site');
  const onSite = page.getByRole('group', { name: 'Trending' }).locator('.product');
  await expect(onSite).toHaveText(led.slice(0, 4));
  await button(page, /^Stop showing first/).click();
  await expect(onSite.first()).toHaveText(led[1]);
});

test('a file that falls back to best sellers says so, with no option that the page lacks', async ({
  page,
}) => {
  await visitWith(page, '/?view=site', ['few.csv', simulated({ users: 16, items: 40, each: 12 })]);
  await expect(page.getByText('plainer than those in the other views')).toBeVisible();
  await expect(page.getByRole('main')).not.toContainText(/includeUsers|what was learned/);
});

test('a catalog alone gives lists for picks, and joins the orders that follow it', async ({ page }) => {
  const [catalog, orders] = ['products.csv', 'orders.csv'].map((name) => join(ROOT, 'public/sample', name));
  await visitWith(page, '/', catalog);
  await expect(loaded(page)).toContainText(/A catalog of \d+ items/);
  await button(page, 'Pick some items').click();
  await like(page, 'ethiopian coffee');
  await expect(list(page).getByRole('listitem').first()).toContainText('Coffee');
  await expect(page.getByRole('alert')).toHaveCount(0);
  await drop(page, orders);
  await drop(page, catalog);
  await expect(page.getByText('Added products.csv to orders.csv')).toBeVisible();
});
