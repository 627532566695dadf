import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { describeOptions, loadModel, readRatings, train } from '../dist/node.js';
import { HISTORIES, simulateRatings } from '../test/storage/simulated-ratings.ts';
import {
  LISTEN,
  SCRIPT,
  heard,
  holdBack,
  inState,
  problemsOf,
  set,
  shows,
  waitUntilListsIdle,
} from './support/element.ts';
import { serveFolder } from './support/serve.ts';
import { openSite } from './support/site.ts';

let site, model;
test.beforeAll(async () => {
  site = await openSite('covariance');
  model = await loadModel(join(site.folder, 'shop.covarec'));
});
test.afterAll(() => site.close());

test('lists from a script tag share a worker and a download, and are those of the library', async ({
  page,
}) => {
  const problems = problemsOf(page);
  site.requests.length = 0;
  await site.show(
    page,
    `${SCRIPT}
    <covarec-list model="shop.covarec" history='["8", 51]'></covarec-list>
    <covarec-list model="./shop.covarec" similar-to="105" count="4" category="Family" exclude='["152"]'></covarec-list>
    <covarec-list model="/shop.covarec" history='["8"]' only='["8", "1", "2"]' include-seen></covarec-list>
    <covarec-list model="shop.covarec" history='["8"]' penalized-share="1" category='["Drama", "Horror"]'></covarec-list>`,
  );
  const expected = [
    model.recommendFor(['8', '51']),
    model.similarItems('105', { count: 4, category: 'Family', exclude: ['152'] }),
    model.recommendFor(['8'], { only: ['8', '1', '2'], includeSeen: true }),
    model.recommendFor(['8'], { penalizedShare: 1, category: ['Drama', 'Horror'] }),
  ];
  for (const [index, list] of expected.entries()) await shows(page.locator('covarec-list').nth(index), list);
  expect(page.workers()).toHaveLength(1);
  expect(site.requests.filter((url) => url !== '/favicon.ico')).toEqual([
    '/',
    '/element.js',
    '/shop.covarec',
  ]);
  expect(problems).toEqual([]);
});

test("every method's file gives the same bits in the element as in Node", async ({ page }) => {
  const titled = (record) => ({
    ...record,
    title: `${['Red', 'Blue', 'Green'][record.item.at(-1) % 3]} ${record.item}`,
  });
  const ratings = await readRatings(simulateRatings().map(titled));
  const list = await site.showList(page, '');
  const { methods } = await describeOptions();
  const others = [{ formulation: 'user', reduction: 'nmf', rank: 4, neighbors: 10 }];
  for (const [index, settings] of [...methods.map(({ name }) => ({ method: name })), ...others].entries()) {
    const trained = await train(ratings, settings);
    for (const includeUsers of [false, true]) {
      const bytes = await trained.save({ includeUsers });
      const [name, loaded] = [`${index}-${includeUsers}.covarec`, await loadModel(bytes)];
      site.write(name, bytes);
      const ask = (question) =>
        list.evaluate(
          (list, properties) =>
            new Promise((resolve) => {
              for (const type of ['covarec-load', 'covarec-error'])
                list.addEventListener(type, ({ detail }) => resolve(detail.items ?? detail.error.message));
              Object.assign(list, properties);
            }),
          { model: name, similarTo: undefined, penalizedShare: 0.5, ...question },
        );
      const history = HISTORIES[2];
      expect(await ask({ history }), name).toEqual(
        await loaded.recommendFor(history, { penalizedShare: 0.5 }),
      );
      expect(await ask({ similarTo: 'item-1' }), name).toEqual(await loaded.similarItems('item-1'));
    }
  }
});

test('unknown items are passed over and reported, and popular items are marked', async ({ page }) => {
  const list = await site.showList(page, `model="shop.covarec" history='["8", "new"]'`);
  await shows(list, model.recommendFor(['8']));
  await expect(list.getByRole('status')).toHaveText('');
  expect(await heard(page, 'unknown')).toMatchObject([{ items: ['new'] }]);

  await set(list, { similarTo: 'newer', history: ['51'] });
  await shows(list, model.recommendFor(['51']));
  expect(await heard(page, 'unknown')).toMatchObject([{}, { items: ['newer'] }]);

  await set(list, { similarTo: undefined, history: [] });
  await inState(list, 'popular');
  await shows(list, model.recommendFor([]));
  await expect(list.getByRole('status')).toHaveText('Popular items');
  expect((await heard(page, 'load')).map(({ popular }) => popular)).toEqual([false, false, true]);
});

test('it has loading, empty and error states, and recovers', async ({ page }) => {
  const release = await holdBack(page, '**/shop.covarec');
  const list = await site.showList(page, 'model="shop.covarec" only="[]"', '<p slot="empty">Sold out</p>');
  await inState(list, 'loading');
  await expect(page.getByText('Sold out')).toBeHidden();
  release();
  await inState(list, 'empty');
  await expect(page.getByText('Sold out')).toBeVisible();

  const bytes = readFileSync(join(site.folder, 'shop.covarec'));
  site.write('cut.covarec', bytes.subarray(0, 5000));
  const mistakes = [
    [{ history: '[8,' }, 'BAD_OPTION'],
    [{ history: '[8]', count: 0 }, 'BAD_OPTION'],
    [{ count: 3, model: 'cut.covarec' }, 'BAD_MODEL_FILE'],
    [{ model: 'films.csv' }, 'BAD_MODEL_FILE'],
    [{ model: 'late.covarec', only: undefined }, 'FETCH_FAILED'],
  ];
  for (const [index, [properties, code]] of mistakes.entries()) {
    await set(list, properties);
    await expect.poll(async () => (await heard(page, 'error'))[index]?.code).toBe(code);
    await inState(list, 'error');
  }
  site.write('late.covarec', bytes);
  await list.evaluate((list) => list.refresh());
  await shows(list, model.recommendFor(['8'], { count: 3 }));
});

test('properties set before it is defined count, and a late answer is dropped', async ({ page }) => {
  const release = await holdBack(page, '**/shop.covarec?slow');
  await site.show(
    page,
    `${LISTEN}${SCRIPT}<covarec-list model="shop.covarec?slow" id="first"></covarec-list>
    <covarec-list model="shop.covarec?slow" count="1" id="second"></covarec-list>
    <script>Object.assign(first, { history: new Proxy(['51'], {}), count: 2 })</script>`,
  );
  const list = page.locator('#first');
  await inState(list, 'loading');
  await set(list, { model: 'shop.covarec' });
  await shows(list, model.recommendFor(['51'], { count: 2 }));
  release();
  await inState(page.locator('#second'), 'popular');
  expect((await heard(page, 'load')).map(({ items }) => items.length)).toEqual([2, 1]);
});

const TITLES = '<template><button data-field="title"></button> <button>Later</button></template>';

test('a property gives back what its text stands for', async ({ page }) => {
  const list = await site.showList(
    page,
    `model="shop.covarec" history='["105"]' count="3" include-seen category='["Family"]' exclude=""`,
  );
  const read = () =>
    list.evaluate(({ history, count, includeSeen, category, exclude }) => [
      history,
      count,
      includeSeen,
      category,
      exclude,
    ]);
  expect(await read()).toEqual([['105'], 3, true, ['Family'], undefined]);
  await list.evaluate((list) => {
    list.history = [...list.history, '8'];
    for (const name of ['include-seen', 'category']) list.removeAttribute(name);
  });
  await shows(list, model.recommendFor(['105', '8'], { count: 3 }));
  await set(list, { history: null, count: '4' });
  expect(await read()).toEqual([[], 4, undefined, undefined, undefined]);
});

test('equal settings ask nothing, even after an error or a move', async ({ page }) => {
  const list = await site.showList(page, 'model="shop.covarec"');
  await inState(list, 'popular');
  await list.evaluate((list) => {
    let history;
    const render = () =>
      Object.assign(list, { history: [...history], renderItem: ({ title }) => `${title}!` });
    for (const type of ['covarec-load', 'covarec-error']) list.addEventListener(type, render);
    window.choose = (...items) => render((history = items));
  });
  await page.evaluate(() => window.choose({ wrong: true }));
  await inState(list, 'error');
  await page.evaluate(() => window.choose('8'));
  await inState(list, 'ready');
  await list.evaluate((list) => document.body.append(list));
  await waitUntilListsIdle(page);
  expect([(await heard(page, 'load')).length, (await heard(page, 'error')).length]).toEqual([2, 1]);
  await expect(list.getByText(/!$/)).toHaveCount(10);
});

test('a cloned or restored list shows its new items alone', async ({ page }) => {
  const first = await site.showList(page, `model="shop.covarec" history='["8"]' count="3"`, TITLES);
  await inState(first, 'ready');
  await first.evaluate((list) => {
    document.body.append(list.cloneNode(true));
    document.body.insertAdjacentHTML('beforeend', list.outerHTML);
    for (const copy of [...document.querySelectorAll('covarec-list')].slice(1)) copy.history = ['105'];
  });
  for (const index of [1, 2])
    await shows(first.nth(index), model.recommendFor(['105'], { count: 3 }), '[data-field]');
});

test("the keyboard's place outlasts an update", async ({ page }) => {
  const list = await site.showList(page, `model="shop.covarec" history='["8"]' count="3"`, TITLES);
  await list.evaluate((list) =>
    list.addEventListener('covarec-select', ({ detail }) => (list.exclude = [detail.item.item])),
  );
  const [first, second, third, fourth] = await model.recommendFor(['8']);
  await list.getByText('Later').nth(1).press('Enter');
  await shows(list, [first, third, fourth], '[data-field]');
  await expect(list.getByText('Later').nth(1), 'the same place').toBeFocused();

  await list.getByText(third.title).focus();
  await set(list, { exclude: [] });
  await shows(list, [first, second, third], '[data-field]');
  await expect(list.getByText(third.title), 'the same item').toBeFocused();

  await set(list, { only: [] });
  await expect(list.getByRole('status')).toBeFocused();
});

test('an update takes the focus from nothing else', async ({ page }) => {
  const list = await site.showList(page, 'model="shop.covarec"', TITLES);
  await inState(list, 'popular');
  await set(list, { history: ['8'] });
  await inState(list, 'ready');
  await expect(page.locator(':focus')).toHaveCount(0);
});

test('without its model, a list is cleared and is not busy', async ({ page }) => {
  const list = await site.showList(page, `model="shop.covarec" history='["8"]'`, TITLES);
  await inState(list, 'ready');
  await list.evaluate((list) => list.removeAttribute('model'));
  await inState(list, 'loading');
  await expect(list.locator('li, button, [aria-busy]')).toHaveCount(0);
  expect(await list.evaluate((list) => list.items)).toEqual([]);
});

test('a worker-url that is missing or on another origin is named as the fault', async ({ page }) => {
  const elsewhere = site.url.replace('127.0.0.1', 'localhost');
  for (const url of ['missing.js', `${elsewhere}element-worker.js`]) {
    await inState(await site.showList(page, `model="shop.covarec" worker-url="${url}"`), 'error');
    const [{ message }] = await heard(page, 'error');
    expect(message).toContain(url);
    expect(message).not.toContain('name a workerUrl');
  }
});

test("the page's own content stands in for a slow or failed list", async ({ page }) => {
  const release = await holdBack(page, '**/shop.covarec');
  const list = await site.showList(page, 'model="shop.covarec"', '<a href="best.html">Best sellers</a>');
  const standIn = page.getByRole('link', { name: 'Best sellers' });
  await inState(list, 'loading');
  await expect(standIn).toBeVisible();
  release();
  await inState(list, 'popular');
  await expect(standIn).toBeHidden();
  await set(list, { model: 'missing.covarec' });
  await inState(list, 'error');
  await expect(standIn).toBeVisible();
  await list.evaluate((list) => list.insertAdjacentHTML('beforeend', '<p slot="error">Back soon</p>'));
  await expect(page.getByText('Back soon')).toBeVisible();
  await expect(standIn).toBeHidden();
});

test.describe("a catalog's text, links and images", () => {
  const TITLE = '<img src=x onerror="document.title=1">';
  test.beforeAll(async () => {
    const catalog = `item,title,url,image
item-0,Teapot,/teapot.html,teapot.svg
item-1,"${TITLE.replaceAll('"', '""')}",javascript:document.title=1,"data:image/svg+xml,<svg/>"
item-2,Cup,,missing.svg`;
    const rows = simulateRatings().map(({ user, item }) => `${user},${item}`);
    const files = [['user,item', ...rows].join('\n'), catalog].map((text) => new Blob([text]));
    site.write('tea.covarec', await (await train(await readRatings(files), { method: 'popular' })).save());
    site.write('teapot.svg', '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>');
    site.write('teapot.html', '<title>Teapot</title>');
  });
  const TEA = `model="tea.covarec" only='["item-0", "item-1", "item-2"]'`;
  const TEMPLATE = `<template><a data-field="url"><img data-field="image" alt=""><b data-field="title"></b></a></template>`;

  for (const [name, children] of Object.entries({ cards: '', 'a template': TEMPLATE })) {
    test(`stay text and web addresses in ${name}`, async ({ page }) => {
      const list = await site.showList(page, TEA, children);
      await expect(list.getByText(TITLE)).toBeVisible();
      await expect(list.locator('a[href]')).toHaveAttribute('href', `${site.url}teapot.html`);
      await expect(list.locator('a[href] img')).toHaveJSProperty('naturalWidth', 9);
      await expect(list.locator('img:not([src^=http])')).toHaveCount(0);
      expect(JSON.stringify(await heard(page, 'load'))).not.toMatch(/javascript:|data:/);

      await list.evaluate((list) =>
        list.addEventListener('covarec-select', (event) => event.preventDefault(), { once: true }),
      );
      await list.getByText('Teapot').click();
      expect(await heard(page, 'select')).toMatchObject([{ item: { item: 'item-0' } }]);
      await list.getByText('Teapot').click();
      await expect(page).toHaveTitle('Teapot');
    });
  }

  test("keep the focus on a card's link", async ({ page }) => {
    const list = await site.showList(page, TEA);
    await list.getByRole('link').focus();
    await set(list, { only: ['item-0'] });
    await expect(list.getByRole('listitem')).toHaveCount(1);
    await expect(list.getByRole('link')).toBeFocused();
  });

  test('go to renderItem, whose string is text too', async ({ page }) => {
    const list = await site.showList(page, TEA, TEMPLATE);
    await list.evaluate((list) => void (list.renderItem = ({ title }) => `Buy ${title}`));
    await expect(list.getByText(`Buy ${TITLE}`)).toBeVisible();
    await expect(list.locator('div[slot]')).toHaveCount(3);
  });

  test('can be styled by parts and custom properties', async ({ page }) => {
    const style = '<style>covarec-list { --covarec-gap: 7px } ::part(link) { color: rgb(1, 2, 3) }</style>';
    const list = await site.showList(page, TEA, style);
    await expect(list.getByRole('list')).toHaveCSS('gap', '7px');
    await expect(list.getByRole('link')).toHaveCSS('color', 'rgb(1, 2, 3)');
  });
});

test('the script and the model may come from another origin', async ({ page }) => {
  const other = await serveFolder(site.folder, { 'Access-Control-Allow-Origin': '*' });
  await site.show(
    page,
    `<script type="module" src="${other.url}element.js"></script>
    <covarec-list model="${other.url}shop.covarec" similar-to="8"></covarec-list>`,
  );
  await shows(page.locator('covarec-list'), model.similarItems('8'));
  expect(other.requests).toEqual(['/element.js', '/shop.covarec']);
  other.close();
});

test("under the guide's strict policy, the worker files are needed and are enough", async ({ page }) => {
  const [policy] = /^default-src .*/m.exec(readFileSync('docs/embedding.md', 'utf8'));
  const strict = await serveFolder(site.folder, { 'Content-Security-Policy': policy });
  const problems = problemsOf(page);
  const list = page.locator('covarec-list');
  const tag = (more) => `${SCRIPT}<covarec-list model="shop.covarec" similar-to="8" ${more}></covarec-list>`;

  site.write(
    'library.js',
    `import { configure, loadModel } from './index.js';
    configure({ workerUrl: 'worker.js' });
    document.title = (await loadModel('shop.covarec')).info.method;`,
  );
  const library = '<script type="module" src="library.js"></script>';
  await site.show(page, tag('worker-url="element-worker.js"') + library, strict.url);
  await shows(list, model.similarItems('8'));
  await expect(list.getByRole('list')).toHaveCSS('display', 'grid');
  await expect(page).toHaveTitle('covariance');
  expect(problems).toEqual([]);

  await site.show(page, tag(''), strict.url);
  await inState(list, 'error');
  expect(problems.join()).toMatch(/forbids blob: workers/);
  strict.close();
});
