/** Every placement, with the live catalog and the rules, on the simulated shop. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import AxeBuilder from '@axe-core/playwright';
import { expect, test } from '@playwright/test';
import { loadModel } from '../dist/node.js';
import { ROOT, shell } from '../test/package/consumer.ts';
import { SCRIPT, heard, holdBack, inState, problemsOf, set, shows, waitForModel } from './support/element.ts';
import { openSite } from './support/site.ts';

const [DRIPPER, FILTERS, TEA] = ['COF-108', 'COF-112', 'TEA-101'];
const IN_STOCK = { where: { in_stock: true } };
const LIVE = 'model="shop.covarec" catalog="products.csv"';

let site, model, live;
test.beforeAll(async () => {
  site = await openSite('popular');
  await shell(`npx tsx scripts/build-shop.ts "${site.folder}/shop"`, ROOT);
  site.write('shop.covarec', readFileSync(join(site.folder, 'shop/shop.covarec')));
  model = await loadModel(join(site.folder, 'shop.covarec'));
  live = await model.withCatalog(join(site.folder, 'products.csv'));
});
test.afterAll(() => site.close());

test("each placement and rule gives the library's list, from one download of each file", async ({ page }) => {
  const history = [{ item: TEA, event: 'view' }, { item: FILTERS, weight: 2, time: '2026-05-01' }, DRIPPER];
  const rules = { maxPer: { brand: 1 }, pin: [TEA], boost: { where: { category: 'Tea' }, by: 3 } };
  const lists = {
    [`history='${JSON.stringify(history)}' diversity="0.8"`]: live.recommendFor(history, { diversity: 0.8 }),
    [`similar-to="${DRIPPER}" where='{"price": {"max": 15}}'`]: live.similarItems(DRIPPER, {
      where: { price: { max: 15 } },
    }),
    [`bought-together="${DRIPPER}" collapse-variants="false"`]: live.boughtTogether([DRIPPER], {
      collapseVariants: false,
    }),
    [`bought-together='["${DRIPPER}", "${TEA}"]'`]: live.boughtTogether([DRIPPER, TEA]),
    [`trending history='["${TEA}"]' category="Garden"`]: live.trending({ category: 'Garden' }),
    [`trending max-per='{"brand": 1}' pin='["${TEA}"]' boost='${JSON.stringify(rules.boost)}'`]:
      live.trending(rules),
  };
  const problems = problemsOf(page);
  site.requests.length = 0;
  const tags = Object.keys(lists).map((more) => `<covarec-list ${LIVE} ${more}></covarec-list>`);
  await site.show(page, SCRIPT + tags.join(''));
  for (const [index, expected] of Object.values(lists).entries()) {
    const list = page.locator('covarec-list').nth(index);
    await inState(list, 'ready');
    expect(await list.evaluate((list) => list.items), tags[index]).toEqual(await expected);
  }
  expect(site.requests.filter((url) => url !== '/favicon.ico').sort()).toEqual([
    '/',
    '/element-catalog.js',
    '/element.js',
    '/products.csv',
    '/shop.covarec',
  ]);
  expect(problems).toEqual([]);
});

test('an unknown or empty cart gives way to the history, and that to popular items', async ({ page }) => {
  const list = await site.showList(page, `model="shop.covarec" bought-together="new" history='["${TEA}"]'`);
  await shows(list, model.recommendFor([TEA]));
  expect(await heard(page, 'unknown')).toMatchObject([{ items: ['new'] }]);
  await set(list, { boughtTogether: [], history: [] });
  await inState(list, 'popular');
  await shows(list, model.trending());
});

test("refresh() takes up today's stock and prices, from JSON too", async ({ page }) => {
  const [first, second] = await model.trending();
  const write = (stocked) => {
    const rows = [first, second].map(({ item }) => ({
      sku: item,
      price: 1234.5,
      in_stock: item === stocked.item,
    }));
    site.write('today.json', JSON.stringify(rows));
  };
  write(first);
  const list = await site.showList(
    page,
    `model="shop.covarec" catalog="today.json" trending where='{"in_stock": true}'`,
    '<template><b data-field="title"></b> <i data-field="price" data-currency="EUR"></i></template>',
  );
  await expect(list.locator('[slot=item-0]')).toHaveText(`${first.title} €1,234.50`);
  write(second);
  await list.evaluate((list) => list.refresh());
  await shows(list, [second], 'div > b');
});

test('a truncated catalog hides no product, and the console says that it is partial', async ({ page }) => {
  const expected = await model.trending();
  site.write(
    'truncated.json',
    JSON.stringify(expected.slice(0, 2).map(({ item }) => ({ sku: item, price: 1 }))),
  );
  const warning = page.waitForEvent('console', (message) => /lacks \d+ of.*partial/.test(message.text()));
  await shows(await site.showList(page, 'model="shop.covarec" catalog="truncated.json" trending'), expected);
  expect((await warning).type()).toBe('warning');
});

test('a slow or failed catalog shows the fallback, and never a list without its rules', async ({ page }) => {
  const release = await holdBack(page, '**/products.csv');
  const list = await site.showList(page, `${LIVE} where='{"in_stock": true}'`, '<p>See our best sellers</p>');
  await waitForModel(page, 'shop.covarec');
  await inState(list, 'loading');
  await expect(page.getByText('See our best sellers')).toBeVisible();
  release();
  await shows(list, live.trending(IN_STOCK));

  site.write('page.csv', '<!doctype html><p>Not found');
  site.write('packed.zip', 'PK\x03\x04');
  const mistakes = [
    [{ catalog: 'missing.csv' }, /missing.csv.*404/],
    [{ catalog: 'page.csv' }, /web page/],
    [{ catalog: 'packed.zip' }, /CSV or JSON/],
    [{ catalog: 'films.csv' }, /films.csv/],
    [{ catalog: undefined }, /in_stock/],
    [{ catalog: 'products.csv', where: '{in_stock}' }, /where must be JSON/],
  ];
  for (const [index, [properties, message]] of mistakes.entries()) {
    await set(list, properties);
    await expect.poll(async () => (await heard(page, 'error'))[index]?.message).toMatch(message);
    await expect(page.getByText('See our best sellers')).toBeVisible();
    await expect(list.getByRole('listitem')).toHaveCount(0);
  }
});

test('a site that lacks element-catalog.js is told to copy it', async ({ page }) => {
  await page.route('**/element-catalog.js', (route) => route.fulfill({ status: 404 }));
  await inState(await site.showList(page, LIVE), 'error');
  expect(await heard(page, 'error')).toMatchObject([
    { message: expect.stringMatching(/element-catalog.js.*Copy it/) },
  ]);
});

for (const colorScheme of ['light', 'dark']) {
  test(`the shop example works, ${colorScheme} and narrow`, async ({ page }) => {
    const problems = problemsOf(page);
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width: 320, height: 700 });
    await page.goto(`${site.url}shop/`);
    const showsIn = (id, expected) => shows(page.locator(id), expected, '.card strong');
    const options = { ...IN_STOCK, count: 4 };
    const together = (...cart) => live.boughtTogether(cart, { ...options, diversity: 0.1 });
    const trending = await live.trending({ ...options, maxPer: { category: 1 } });
    await showsIn('#together', together(DRIPPER));
    await showsIn('#similar', live.similarItems(DRIPPER, options));
    await showsIn('#trending', trending);
    await inState(page.locator('#personal'), 'ready');
    await expect(page.locator('#personal .card')).toHaveCount(8);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

    await page.getByRole('button', { name: 'Add to cart' }).click();
    await page.locator('#trending .card').first().click();
    await expect(page.getByRole('heading', { level: 1 })).toHaveText(trending[0].title);
    await showsIn('#together', together(DRIPPER, trending[0].item));
    await page.getByRole('button', { name: 'Forget it' }).click();
    await inState(page.locator('#personal'), 'popular');
    expect(problems).toEqual([]);
  });
}
