/** The built library in Chromium, on pages with and without cross-origin isolation. */
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { expect, test } from '@playwright/test';
import { ISOLATION_HEADERS } from '../src/cli/isolation.ts';
import { simulateRatings } from '../test/support/ratings.ts';

const records = simulateRatings({ users: 1200, items: 500, density: 0.05 }).map((record) => ({
  ...record,
  title: `${['Red', 'Blue', 'Green'][String(record.item).at(-1) % 3]} ${record.item}`,
}));

/** Opens an empty page on which `covarec` and `ratings` are ready. */
async function open(page, isolated, settings = {}) {
  await page.route('**/library.js', (route) =>
    route.fulfill({ contentType: 'text/javascript', body: readFileSync('dist/index.js') }),
  );
  await page.route('**/empty.html', (route) =>
    route.fulfill({
      contentType: 'text/html',
      body: '<title>Empty</title>',
      headers: isolated ? ISOLATION_HEADERS : {},
    }),
  );
  await page.goto('/empty.html');
  await page.evaluate(
    async ([json, settings]) => {
      window.covarec = await import('/library.js');
      window.covarec.configure(settings);
      window.ratings = await window.covarec.readRatings(JSON.parse(json));
    },
    [JSON.stringify(records), settings],
  );
}

const threadsOf = (page) => page.evaluate(async () => (await window.covarec.engineStatus()).threads);

/** A digest of everyone's lists under each method. Runs in Node and in the page. */
async function digests([threads, covarec = window.covarec, ratings = window.ratings]) {
  const { methods } = await covarec.describeOptions();
  const found = {};
  for (const options of [
    ...methods.map(({ name }) => ({ method: name })),
    { reduction: 'nmf', formulation: 'user', neighbors: 10 },
  ]) {
    const { indices, scores } = await (
      await covarec.train(ratings, { ...options, threads })
    ).recommendAll({ threads });
    const digest = await crypto.subtle.digest('SHA-256', await new Blob([indices, scores]).arrayBuffer());
    found[JSON.stringify(options)] = new Uint32Array(digest).join();
  }
  return found;
}

test('the threads take their share of a large file', async ({ page }) => {
  test.skip(availableParallelism() < 2, 'There is one core.');
  // With no timers, the engine never gives up on a thread, and so only a thread can have done a task.
  const body = `self.setTimeout = () => 0;\n${readFileSync('dist/worker.js')}`;
  await page.route('**/no-timers.js', (route) =>
    route.fulfill({ contentType: 'text/javascript', body, headers: ISOLATION_HEADERS }),
  );
  await open(page, true, { workerUrl: '/no-timers.js' });
  const [together, alone] = await page.evaluate(() => {
    const rows = Array.from({ length: 300_000 }, (_, at) => `${at % 997},${at % 1009},${1 + (at % 5)}\n`);
    const file = new Blob(['user,item,rating\n', ...rows]);
    const read = async (threads) => (await window.covarec.readRatings(file, { threads })).summary;
    return Promise.all([read(2), read(1)]);
  });
  expect(together).toEqual(alone);
  const tasks = () => page.evaluate(async () => (await window.covarec.engineStatus()).tasks);
  await expect.poll(tasks).toBeGreaterThan(0);
});

test('one thread and two give the same bits, and so does Node', async ({ page }) => {
  await open(page, true);
  await expect.poll(() => threadsOf(page)).toBe(Math.min(8, availableParallelism()));
  const two = await page.evaluate(digests, [2]);
  expect(await page.evaluate(digests, [1])).toEqual(two);
  const covarec = await import('../dist/node.js');
  expect(await digests([2, covarec, await covarec.readRatings(records)])).toEqual(two);
});

test('URLs are read in a browser that lacks URL.canParse', async ({ page }) => {
  await open(page, false);
  const outcomes = await page.evaluate(() => {
    delete URL.canParse;
    const read = (url) =>
      window.covarec.readRatings(url).then(
        ({ summary }) => summary.users,
        ({ code }) => code,
      );
    return Promise.all(['sample/ratings.csv', 'http://['].map(read));
  });
  expect(outcomes).toEqual([1500, 'FETCH_FAILED']);
});

test('without isolation, one model answers while another trains, and survives its cancel', async ({
  page,
}) => {
  await open(page, false);
  expect(await threadsOf(page)).toBe(1);
  const { before, during, after, outcome } = await page.evaluate(async () => {
    const { covarec, ratings } = window;
    const model = await covarec.train(ratings, { method: 'covariance' });
    const before = await model.recommend('u1');
    const controller = new AbortController();
    const started = Promise.withResolvers();
    const options = {
      reduction: 'nmf',
      rank: 256,
      iterations: 10_000,
      signal: controller.signal,
      onProgress: started.resolve,
    };
    const training = covarec.train(ratings, options).then(
      () => 'finished',
      ({ code }) => code,
    );
    await started.promise;
    const during = await Promise.race([training, model.recommend('u1')]);
    controller.abort();
    return { before, during, outcome: await training, after: await model.recommend('u1') };
  });
  expect(before).toHaveLength(10);
  expect({ during, after, outcome }).toEqual({ during: before, after: before, outcome: 'CANCELED' });
});

for (const [way, end] of Object.entries({
  'closes without a word': () => self.close(),
  throws: () =>
    void setTimeout(() => {
      throw new Error('A fault');
    }),
})) {
  test(`if the worker ${way}, its handles reject and a new readRatings works`, async ({ page }) => {
    await open(page, false);
    await page.workers()[0].evaluate(end);
    const attempt = () =>
      page.evaluate(() =>
        window.covarec.train(window.ratings, { method: 'covariance' }).then(
          () => 'trained',
          ({ code }) => code,
        ),
      );
    await expect.poll(attempt).toBe('WORKER_LOST');
    await page.evaluate(
      async (json) => (window.ratings = await window.covarec.readRatings(JSON.parse(json))).summary,
      JSON.stringify(records),
    );
    expect(await attempt()).toBe('trained');
  });
}
