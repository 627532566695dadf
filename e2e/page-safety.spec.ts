import { csvFormatRows } from 'd3-dsv';
import { chooseUser, idle, like, show, stall, visit } from './support/actions.ts';
import { carry, download, downloadedRows, visitWith } from './support/files.ts';
import { button, list, loaded, method, slider, titles } from './support/locators.ts';
import { simulated } from './support/simulated.ts';
import { expect, test } from './support/test.ts';

test('a full use sends no data, and asks no other origin for anything', async ({
  page,
  context,
  baseURL,
}) => {
  const requests = [];
  context.on('request', (request) => requests.push(request));
  page.on('websocket', (socket) => requests.push(socket));
  const catalog = Array.from(
    { length: 60 },
    (_, n) => `secret-i${n},secret title ${n},secret genre,https://shop.test/${n},https://shop.test/${n}.png`,
  );
  await visitWith(
    page,
    '/',
    ['secret.csv', simulated({ user: 'secret-u', item: 'secret-i' })],
    ['titles.csv', ['item,title,category,url,image', ...catalog].join('\n')],
  );
  await chooseUser(page, 'secret-u9');
  await page.getByRole('combobox', { name: 'Category' }).selectOption('secret genre');
  await page.getByRole('radio', { name: 'User-based' }).check();
  await slider(page).fill('0.5');
  await idle(page);
  await list(page).getByRole('button').first().click();
  await expect(list(page).getByRole('link')).toHaveAttribute('href', /^https:\/\/shop\.test/);
  await show(page, 'Recommend for me');
  await like(page, 'secret title 3');
  await show(page, 'Compare');
  await button(page, 'Compare the methods').click();
  await show(page, 'Data and model');
  await show(page, 'Downloads');
  for (const name of ['Recommendations as CSV', 'Metrics as CSV']) await download(page, button(page, name));
  await show(page, "What's next");
  await show(page, 'Put it on your site');
  await expect(page.locator('.product').first()).toContainText('secret title');
  await download(page, button(page, 'The site as a zip'));
  await page.reload();
  await expect(loaded(page)).toContainText('secret.csv');

  expect(requests.length).toBeGreaterThan(8);
  for (const request of requests) {
    expect(new URL(request.url()).origin).toBe(baseURL);
    expect([request.method(), request.postData()]).toEqual(['GET', null]);
    expect(request.url() + JSON.stringify(request.headers())).not.toContain('secret');
  }
  expect(
    await page.evaluate(() =>
      navigation
        .entries()
        .map(({ url }) => url)
        .join(),
    ),
  ).not.toContain('secret');
});

test('hostile ids and titles stay text', async ({ page }) => {
  const markup = '<img src=x onerror=console.log(1)>';
  const hostile = [
    markup,
    '__proto__',
    'constructor',
    `"it's"`,
    '=1+1',
    '</script><b>x',
    'two\nlines',
    '\x1b[31mred',
  ];
  const rows = hostile.flatMap((user, u) =>
    hostile.flatMap((item, i) => ((u + i) % 3 ? [] : [[user, item, 1 + ((u * i) % 5)]])),
  );
  const catalog = hostile.map((item, index) => [
    item,
    `${markup}${index}`,
    markup,
    'javascript:console.log(1)',
  ]);
  await visitWith(
    page,
    '/?minRating=0',
    [`${markup}.csv`, csvFormatRows([['user', 'item', 'rating'], ...rows])],
    ['titles.csv', csvFormatRows([['item', 'title', 'category', 'url'], ...catalog])],
  );
  await expect(loaded(page)).toContainText('8 users · 8 items');
  for (const user of [markup, '__proto__']) await chooseUser(page, user);
  expect((await titles(page)).map((title) => title.slice(0, -1))).toEqual(Array(6).fill(markup));
  await list(page).getByRole('button').first().click();
  await expect(page.getByRole('group', { name: 'Similar items' })).toContainText(markup);
  await expect(list(page).getByRole('link')).toHaveCount(0);

  const injected = page.locator('img[src=x], main script');
  await expect(injected).toHaveCount(0);
  await show(page, 'Recommend for me');
  for (const index of [3, 5]) await like(page, `${markup}${index}`);
  await expect(injected).toHaveCount(0);
  await show(page, 'Data and model');
  await expect(page.getByRole('cell', { name: markup }).first()).toBeVisible();
  await expect(injected).toHaveCount(0);

  for (const view of ["What's next", 'Put it on your site', 'Downloads']) {
    await show(page, view);
    await expect(injected).toHaveCount(0);
  }
  const cells = (await downloadedRows(page, 'Recommendations as CSV')).flatMap(({ user, item }) => [
    user,
    item,
  ]);
  expect(cells.filter((cell) => cell.includes('=1+1')).length).toBeGreaterThan(0);
  expect(cells.filter((cell) => cell.startsWith('='))).toEqual([]);
});

test('200 quick changes and drops end on the right result, with nothing left over', async ({ page }) => {
  const files = [1, 2].map((seed) => [
    `shop-${seed}.csv`,
    simulated({ users: 1500, items: 800, each: 20, seed }),
  ]);
  await visit(page);
  const transfers = [await carry(page, files[0]), await carry(page, files[1])];
  const storm = async (changes) => {
    await page.evaluate(
      async ({ changes, transfers }) => {
        const type = (input, value) => Object.assign(input, { value }).dispatchEvent(new Event('input'));
        const field = (label) =>
          [...document.querySelectorAll('label')].find((one) => one.textContent.includes(label)).control;
        for (let left = changes - 1; left >= 0; left--) {
          if (left % 10 === 7)
            dispatchEvent(new DragEvent('drop', { dataTransfer: transfers[Math.floor(left / 10) % 2] }));
          if (left % 5 === 0) type(field('(rank)'), 10 + (left % 20));
          if (left % 5 === 1) field(left % 2 ? 'User-based' : 'Item-based').click();
          if (left % 5 === 2) field(left % 4 ? 'NMF' : 'PCA').click();
          if (left % 5 === 3) type(field('Neighbors'), left % 4);
          if (left % 5 === 4) type(field('nᵤ'), 1 - (left % 20) / 100);
          await new Promise((resolve) => setTimeout(resolve, (left * 7) % 25));
        }
      },
      { changes, transfers },
    );
    await idle(page);
    // A last change of view has the page ask the engine again.
    await show(page, 'Downloads');
    await show(page, 'Recommendations');
    const { usedBytes, memoryBytes, handles } = await page
      .locator('.engine')
      .evaluate(({ dataset }) => ({ ...dataset }));
    return { workers: page.workers().length, handles: +handles, used: +usedBytes, memory: +memoryBytes };
  };
  const early = await storm(20);
  const late = await storm(200);
  expect(early.handles).toBeGreaterThan(0);
  for (const key of Object.keys(early)) expect(late[key], key).toBeLessThanOrEqual(early[key]);
  await expect(loaded(page)).toContainText('shop-1.csv');
  await expect(page.getByRole('alert')).toHaveCount(0);

  const result = await titles(page);
  expect(result).toHaveLength(10);
  await visit(page, '/?rank=10&formulation=user&reduction=nmf&neighbors=3&penalizedShare=0.96');
  expect(await titles(page)).toEqual(result);
});

test('when the worker dies, the page reads its file again', async ({ page }) => {
  await page.addInitScript(() => {
    // With the clock stopped, the second death comes soon after the first on any machine.
    performance.now = () => 0;
    window.started = [];
    window.Worker = class extends Worker {
      constructor(...args) {
        super(...args);
        window.started.push(this);
      }
    };
  });
  const kill = () => page.evaluate(() => window.started.splice(0).forEach((worker) => worker.terminate()));
  await visitWith(page, '/', ['mine.csv', simulated()]);
  await chooseUser(page, 'u42');
  const itemBased = await titles(page);
  await kill();
  await page.getByRole('radio', { name: 'User-based' }).check();
  await expect(page.getByText('your data was read again')).toBeVisible();
  await idle(page);
  await expect(loaded(page)).toContainText('mine.csv');
  await expect(list(page).getByRole('listitem')).toHaveCount(10);

  // A second death so soon is not answered by itself, in case the work is what kills it.
  await kill();
  await page.getByRole('radio', { name: 'Item-based' }).check();
  await button(page, 'Read the data again').click();
  await expect.poll(() => titles(page)).toEqual(itemBased);
});

const notedAsUnfinished = (page) =>
  page.waitForFunction(() => Object.keys(sessionStorage).some((key) => key.includes('unfinished')));

test('a run that never finished is not restarted by a reload', async ({ page }) => {
  await stall(page, 'train', 'auto');
  await visitWith(page, '/', ['mine.csv', simulated()]);
  await method(page).selectOption('auto');
  await notedAsUnfinished(page);
  for (let reloads = 0; reloads < 2; reloads++) {
    await page.reload();
    await idle(page);
    await expect(page.getByText('Training did not finish')).toBeVisible();
    await expect(loaded(page)).toContainText('mine.csv');
    await expect(loaded(page)).not.toContainText('trained in');
  }
  await button(page, 'Train again').click();
  await button(page, 'Stop').click();
  await page.reload();
  await idle(page);
  await expect(page.getByText('Training did not finish')).toBeVisible();
  await expect(page.getByText('Measuring')).toHaveCount(0);
  await button(page, 'Find the best model').click();
  await button(page, 'Stop').click();
  await button(page, 'Use the default settings').click();
  await expect(list(page).getByRole('listitem')).toHaveCount(10);
});

test('a reading that never finished is not restarted either', async ({ page }) => {
  await page.addInitScript(() => {
    if (location.search === '?stall') Worker.prototype.postMessage = () => {};
  });
  await visitWith(page, '/', ['mine.csv', simulated()]);
  await page.goto('/?stall');
  await notedAsUnfinished(page);
  await visit(page);
  await expect(page.getByText('Reading mine.csv did not finish')).toBeVisible();
  await expect(loaded(page)).toContainText('Sample');
  await button(page, 'Read it again').click();
  await expect(loaded(page)).toContainText('mine.csv');
});
