import {
  resolveDataPath,
  FILMTRUST,
  CIAO,
  MOVIELENS,
  resolveFixturePath,
  hasData,
} from '../test/support/data.ts';
import { chooseUser, idle, visit } from './support/actions.ts';
import { drop, visitWith } from './support/files.ts';
import { button, figure, list, loaded, method, numbers, slider, titles } from './support/locators.ts';
import { simulated } from './support/simulated.ts';
import { expect, test } from './support/test.ts';

const popularity = (page) => figure(page, 'Popular items by rank');
const radio = (page, name) => page.getByRole('radio', { name });

async function expectHalving(page) {
  await slider(page).fill('1');
  const rows = await numbers(popularity(page));
  expect(rows).toHaveLength(20);
  for (const [, steered, plain] of rows) {
    expect(parseFloat(steered) / parseFloat(plain)).toBeGreaterThan(0.35);
    expect(parseFloat(steered) / parseFloat(plain)).toBeLessThan(0.65);
  }
  await slider(page).fill('0');
}

test('opens on the sample, with reasons, stars and the cost of steering', async ({ page }) => {
  await page.addInitScript(() => {
    new MutationObserver(() => {
      if (document.querySelector('.recommendations li'))
        window.firstStars ??= document.querySelectorAll('.stars').length;
    }).observe(document, { childList: true, subtree: true });
  });
  await visit(page);
  expect(await page.evaluate(() => window.firstStars), 'the list does not wait for its stars').toBe(0);
  await expect(loaded(page)).toContainText('Simulated viewers');
  await expect(loaded(page)).toContainText(/Read in \d.* trained in \d.* listed in \d/);
  await expect(list(page).getByRole('listitem')).toHaveCount(10);
  await expect(list(page).getByRole('listitem').first()).toContainText('Because they rated');
  await expect(list(page).getByRole('img', { name: /Predicted rating \d/ })).toHaveCount(10);
  await expect(list(page).getByText('Popular', { exact: true }).first()).toBeVisible();

  await page.getByText(/^History/).click();
  const history = await page.getByRole('list', { name: 'History' }).locator('bdi').allInnerTexts();
  expect(history.length).toBeGreaterThan(0);
  expect((await titles(page)).filter((title) => history.includes(title))).toEqual([]);

  const recall = async () =>
    parseFloat(await page.getByRole('group', { name: 'recall' }).locator('strong').innerText());
  const unsteered = await recall();
  await expect(page.getByText('Not steered')).toBeVisible();
  await slider(page).fill('0.25');
  await expect(page.getByText('This user is steered')).toBeVisible();
  await slider(page).fill('1');
  expect(await recall()).toBeLessThan(unsteered);
  await expectHalving(page);
});

test('FilmTrust: the formulation and the slider change the list and the chart', async ({ page }) => {
  test.skip(!hasData);
  await page.addInitScript(() => {
    const { postMessage } = Worker.prototype;
    window.messages = 0;
    Worker.prototype.postMessage = function (...args) {
      window.messages++;
      postMessage.apply(this, args);
    };
  });
  await visitWith(page, '/', FILMTRUST);
  await expect(loaded(page)).toContainText('35,494 ratings · 1,508 users · 2,071 items');
  const seen = new Set();
  for (const formulation of ['User-based', 'Item-based']) {
    await page
      .getByRole('radiogroup', { name: 'Formulation' })
      .getByRole('radio', { name: formulation })
      .check();
    await idle(page);
    const messages = await page.evaluate(() => window.messages);
    for (const share of ['0', '1']) {
      await slider(page).fill(share);
      seen.add((await titles(page)).join());
      seen.add(await popularity(page).getByRole('img').innerHTML());
    }
    expect(await page.evaluate(() => window.messages), 'the slider asks the worker nothing').toBe(messages);
    await expectHalving(page);
  }
  expect(seen.size).toBe(8);
  expect((await titles(page))[0]).toMatch(/^Item \d+$/);
});

test('the quota halves the popular share on Ciao and MovieLens-small', async ({ page }) => {
  test.skip(!hasData);
  await visit(page);
  for (const files of [[CIAO], [MOVIELENS, resolveDataPath('movielens-small/movies.csv')]]) {
    await drop(page, ...files);
    await expectHalving(page);
  }
});

test("the paper's settings use Eq. 18, which gives way to the quota in the item formulation", async ({
  page,
}) => {
  await visit(page, '/?reduction=nmf&penalizedShare=1');
  await expect(radio(page, 'Eq. 18')).toBeDisabled();
  await button(page, "Paper's settings").click();
  await idle(page);
  for (const name of ['User-based', 'PCA', 'Eq. 18']) await expect(radio(page, name)).toBeChecked();
  await expect(page.getByText('Eq. 18 is acting')).toBeVisible();
  const paper = await numbers(popularity(page));
  await radio(page, 'Quota').check();
  await idle(page);
  expect(await numbers(popularity(page))).not.toEqual(paper);
  await radio(page, 'Eq. 18').check();
  await radio(page, 'Item-based').check();
  await expect(page.getByText('The quota is acting')).toBeVisible();
});

test('each setting retrains, lives in the address, and is undone by Back', async ({ page }) => {
  await visit(page);
  const changes = [
    [() => radio(page, 'NMF').check(), /reduction=nmf/],
    [() => page.getByLabel('(rank)').fill('4'), /rank=4/],
    [() => page.getByLabel('Neighbors').fill('3'), /neighbors=3/],
    [() => method(page).selectOption('ease'), /\?method=ease$/],
  ];
  const lists = [await titles(page)];
  for (const [change, address] of changes) {
    await change();
    await expect(page).toHaveURL(address);
    await idle(page);
    expect(await titles(page)).not.toEqual(lists.at(-1));
    lists.push(await titles(page));
  }
  await page.reload();
  for (const expected of lists.toReversed()) {
    await expect.poll(() => titles(page)).toEqual(expected);
    await page.goBack();
  }
});

test('a list opens similar items, filters by category and hides an item', async ({ page }) => {
  await visit(page);
  const [first, ...rest] = await titles(page);
  await button(list(page), first).click();
  await expect(page.getByRole('group', { name: 'Similar items' }).locator('.chip')).toHaveCount(6);
  await button(page, `Hide ${first}`).click();
  await expect.poll(async () => (await titles(page)).slice(0, 9)).toEqual(rest);
  await button(page, 'Show again').click();
  await expect.poll(() => titles(page)).toEqual([first, ...rest]);
  await page.getByRole('combobox', { name: 'Category' }).selectOption('Horror');
  await expect(list(page).locator('.genres')).toHaveText(Array(10).fill(/Horror/));
});

test('the user box finds, steps through and remembers users, with all of a long history', async ({
  page,
}) => {
  const heading = page.getByRole('heading', { name: 'Recommended for' });
  const long = Array.from({ length: 300 }, (_, item) => `600,i${item},3`);
  await visitWith(page, '/', [
    'many.csv',
    [simulated({ users: 611, items: 400, user: '' }), ...long].join('\n'),
  ]);
  await page.getByRole('combobox', { name: 'User' }).fill('User 599');
  await button(page, 'Show').click();
  await expect(heading).toContainText('User 599');
  await button(page, 'Next user').click();
  await expect(heading).toContainText('User 600');
  await idle(page);
  await page.reload();
  await expect(heading).toContainText('User 600');
  await page.getByText(/^History/).click();
  await button(page, 'Show more').click();
  await expect(page.getByRole('list', { name: 'History' }).getByText('i299', { exact: true })).toBeAttached();
  expect(
    await page.getByRole('list', { name: 'History' }).getByRole('listitem').count(),
  ).toBeGreaterThanOrEqual(300);
});

test("a new model's list never shows the old one's reasons, nor best sellers as similar", async ({
  page,
}) => {
  await visit(page);
  await page.evaluate(() => {
    const text = (selector) =>
      [...document.querySelectorAll(selector)].map((node) => node.textContent).join();
    const before = text('.recommendations .title');
    new MutationObserver(() => {
      window.stale ||= text('.recommendations .title') !== before && text('.why').includes('Because');
    }).observe(document.body, { childList: true, subtree: true, characterData: true });
  });
  await method(page).selectOption('popular');
  await idle(page);
  expect(await page.evaluate(() => window.stale)).toBe(false);
  await list(page).getByRole('button').first().click();
  await expect(page.getByRole('group', { name: 'Similar items' })).toContainText(
    'cannot tell which items are alike',
  );
  await expect(list(page).locator('.chip')).toHaveCount(0);
});

test('a bad option, an unknown user and an unreadable file say so, and what was loaded stays', async ({
  page,
}) => {
  await visit(page);
  const before = await titles(page);
  await page.getByLabel('(rank)').fill('9999');
  await expect(page.getByRole('alert')).toContainText(/rank.*512/s);
  await button(page, 'Use the default settings').click();
  await expect(page.getByRole('alert')).toHaveCount(0);

  await page.getByRole('combobox', { name: 'User' }).fill('nobody at all');
  await expect(page.getByText("No user's id contains “nobody at all”")).toBeVisible();

  await drop(page, ['report.pdf', '%PDF-1.7\n%\xe2\xe3\n1 0 obj\n']);
  await expect(page.getByRole('alert')).toContainText('Could not open report.pdf');
  await expect(loaded(page)).toContainText('Sample');
  expect(await titles(page)).toEqual(before);
});

test('tiny and degenerate data gives short lists, with a note', async ({ page }) => {
  await visit(page);
  for (const [name, user, length] of [
    ['nothing-in-common.csv', 'p', 2],
    ['already-rated.csv', 'most', 1],
    ['already-rated.csv', 'all', 0],
  ]) {
    await drop(page, resolveFixturePath(`inputs/${name}`));
    await chooseUser(page, user);
    expect(await titles(page)).toHaveLength(length);
    await expect(page.getByText('every other item is already in the history')).toBeVisible();
    await expect(page.getByRole('region', { name: 'Model' }).locator('.notes')).toContainText(/rank/i);
    await expect(page.getByRole('alert')).toHaveCount(0);
    await expect(page.getByRole('main')).not.toContainText(/NaN|Infinity|undefined/);
  }
});

test('counts get no stars, and a rating model refuses them with the reason', async ({ page }) => {
  await visitWith(page, '/', ['plays.csv', simulated().replace('rating', 'plays')]);
  await expect(list(page).getByRole('listitem')).toHaveCount(10);
  await expect(list(page).getByRole('img')).toHaveCount(0);
  await method(page).selectOption('rmf');
  await expect(page.getByRole('alert')).toContainText(/counts/);
  await expect(list(page).getByRole('listitem')).toHaveCount(10);
});
