import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { loadModel } from '../dist/node.js';
import { SCRIPT, inState, problemsOf, shows } from './support/element.ts';
import { openSite } from './support/site.ts';

let site, model;
test.beforeAll(async () => {
  site = await openSite('covariance');
  model = await loadModel(join(site.folder, 'shop.covarec'));
});
test.afterAll(() => site.close());

const call = (page, name, ...args) =>
  page.evaluate(`import('./element.js').then((element) => element.${name}(...${JSON.stringify(args)}))`);
const items = async (page, ...name) => (await call(page, 'remembered', ...name)).map(({ item }) => item);
const storedKeys = (page) => page.evaluate(() => Object.keys(localStorage));

test('nothing is stored or read without remember', async ({ page }) => {
  const list = await site.showList(page, 'model="shop.covarec" similar-to="8" remember="false"');
  await list.getByRole('listitem').first().click();
  expect(await storedKeys(page)).toEqual([]);
  await call(page, 'remember', '8');
  await inState(await site.showList(page, 'model="shop.covarec"'), 'popular');
});

test('views and clicks make the next list, with no script and no request', async ({ page }) => {
  for (const item of ['8', '51', '51'])
    await inState(await site.showList(page, `model="shop.covarec" similar-to="${item}" remember`), 'ready');
  site.requests.length = 0;
  const list = await site.showList(page, `model="shop.covarec" history='["105"]' remember`);
  const expected = async () => model.recommendFor(['105', ...(await call(page, 'remembered'))]);
  const before = await expected();
  await shows(list, before);
  await list.getByRole('listitem').first().click();
  await shows(list, expected());
  expect(await call(page, 'remembered')).toEqual(
    ['8', '51', before[0].item].map((item) => ({ item, event: 'view', time: expect.any(Number) })),
  );
  expect(site.requests.filter((url) => !/^\/(element.js|shop.covarec|favicon.ico|)$/.test(url))).toEqual([]);

  await list.evaluate((list) => list.addEventListener('covarec-select', (event) => event.preventDefault()));
  await list.getByRole('listitem').first().click();
  expect(await items(page)).toHaveLength(3);
});

test('adding and clearing reach every list of that name, in every tab', async ({ page, context }) => {
  const tag = (name) => `<covarec-list model="shop.covarec" remember="${name}"></covarec-list>`;
  await site.show(page, SCRIPT + tag('') + tag('books'));
  const other = await context.newPage();
  await other.goto(site.url);
  const lists = [page, other].map((tab) => tab.locator('covarec-list').first());
  await call(page, 'remember', 8);
  for (const list of lists) await shows(list, model.recommendFor(['8']));
  await inState(page.locator('[remember=books]'), 'popular');

  await call(other, 'forget');
  for (const list of lists) await inState(list, 'popular');
  expect(await storedKeys(page)).toEqual([]);
  for (const wrong of [
    null,
    '',
    { event: 'view' },
    { item: '8', rating: 'high' },
    { item: '8', color: 'red' },
  ])
    await expect(call(page, 'remember', wrong)).rejects.toThrow(/takes an item id/);
});

test('the newest hundred events are kept', async ({ page }) => {
  await site.show(page, '');
  await page.evaluate(
    `import('./element.js').then(({ remember }) => { for (let n = 0; n < 130; n++) remember(n); })`,
  );
  expect(await items(page)).toEqual(Array.from({ length: 100 }, (_, n) => String(30 + n)));
});

test('damaged or refused storage breaks no list', async ({ page }) => {
  const problems = problemsOf(page);
  await site.show(page, '');
  for (const text of ['{', '7', '[null, 3, {"item": {}}, {"item": "8", "time": "never"}]']) {
    await page.evaluate((text) => localStorage.setItem('covarec:history', text), text);
    await inState(await site.showList(page, 'model="shop.covarec" remember'), 'popular');
  }
  await page.addInitScript(() =>
    Object.defineProperty(window, 'localStorage', {
      get() {
        throw new DOMException('Access is denied', 'SecurityError');
      },
    }),
  );
  const list = await site.showList(page, 'model="shop.covarec" remember');
  await call(page, 'remember', '8');
  await shows(list, model.recommendFor(['8']));
  expect(problems).toEqual([]);
});
