/** The element's memory is non-shared, starts at 16 MiB and grows for a large model, in each browser. */
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { loadModel, readRatings, train } from '../dist/node.js';
import { tempFolder } from '../test/package/consumer.ts';
import { SCRIPT } from './support/element.ts';
import { firefoxPath, launchFirefox } from './support/firefox.ts';
import { openSite } from './support/site.ts';
import { driveWebKit, hasWebKit } from './support/webkit.ts';

/** The element's worker, with each memory that it creates reported to the page. */
const RECORDING_WORKER = `
  const channel = new BroadcastChannel('memories');
  WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
    construct(Memory, [descriptor]) {
      channel.postMessage(descriptor);
      return new Memory(descriptor);
    },
  });
  importScripts('element-worker.js');`;

const SMALL_HISTORY = ['COF-108'];
const LARGE_HISTORY = ['i1', 'i2'];

/** Runs in the page: lists from the small model, then from both at once, then from the small one again. */
async function runScenario(smallHistory, largeHistory) {
  window.memories = [];
  window.channel = new BroadcastChannel('memories');
  window.channel.onmessage = ({ data }) => window.memories.push(data);
  const showList = (attributes) =>
    new Promise((resolve) => {
      const list = document.createElement('covarec-list');
      for (const [name, value] of Object.entries({ 'worker-url': 'recording.js', count: 5, ...attributes }))
        list.setAttribute(name, value);
      list.addEventListener('covarec-load', () =>
        resolve(list.items.map(({ item, score }) => [item, score])),
      );
      list.addEventListener('covarec-error', ({ detail }) => resolve(detail.error.message));
      document.body.append(list);
    });
  const small = { model: 'shop.covarec', catalog: 'products.csv', history: JSON.stringify(smallHistory) };
  const large = [{ history: JSON.stringify(largeHistory) }, { 'similar-to': largeHistory[0] }];
  window.lists = [
    await showList(small),
    ...(await Promise.all(
      [...large.map((query) => ({ model: 'large.covarec', ...query })), small].map(showList),
    )),
    await showList(small),
  ];
}

let site;
let expectedLists;

test.beforeAll(async () => {
  site = await openSite('wrmf', 'orders.csv products.csv');
  // 36,000 items × rank 128 × 4 bytes is 17.6 MiB of factors.
  const records = Array.from({ length: 72_000 }, (_, index) => ({
    user: `u${index % 307}`,
    item: `i${index % 36_000}`,
  }));
  const large = await train(await readRatings(records), { method: 'wrmf', rank: 128, iterations: 1 });
  site.write('large.covarec', await large.save({ includeUsers: true }));
  site.write('recording.js', RECORDING_WORKER);
  const scenario = `(${runScenario})(...${JSON.stringify([SMALL_HISTORY, LARGE_HISTORY])})`;
  site.write('index.html', `<!doctype html><body>${SCRIPT}<script type="module">${scenario}</script>`);

  const readSiteFile = (name) => readFileSync(join(site.folder, name));
  const small = await (
    await loadModel(readSiteFile('shop.covarec'))
  ).withCatalog(readSiteFile('products.csv'));
  const smallList = await small.recommendFor(SMALL_HISTORY, { count: 5 });
  expectedLists = [
    smallList,
    await large.recommendFor(LARGE_HISTORY, { count: 5 }),
    await large.similarItems(LARGE_HISTORY[0], { count: 5 }),
    smallList,
    smallList,
  ].map((list) => list.map(({ item, score }) => [item, score]));
});
test.afterAll(() => site.close());

async function expectGrowth(page) {
  await page.goto(site.url);
  await expect.poll(() => page.evaluate(() => window.lists)).toBeTruthy();
  expect(await page.evaluate(() => window.lists)).toEqual(expectedLists);
  await expect.poll(() => page.evaluate(() => window.memories.length)).toBeGreaterThan(1);
  const memories = await page.evaluate(() => window.memories);
  expect(memories[0]).toEqual({ initial: 256, maximum: 256 });
  expect(memories.filter(({ shared, maximum }) => shared || maximum > 2048)).toEqual([]);
}

test('in Chromium', ({ page }) => expectGrowth(page));

test('in Firefox', async () => {
  test.skip(!firefoxPath && !process.env.COVAREC_NO_SKIP, 'No Firefox is on PATH or in COVAREC_FIREFOX.');
  const firefox = await launchFirefox(site.url);
  try {
    await expectGrowth(await firefox.newPage());
  } finally {
    await firefox.close();
  }
});

test('in WebKit', async () => {
  test.skip(!hasWebKit && !process.env.COVAREC_NO_SKIP, 'WebKitWebDriver or Xvfb is not on PATH.');
  const profile = tempFolder();
  const webkit = await driveWebKit({ profile, sharedMemory: false });
  try {
    await expectGrowth(webkit);
  } finally {
    await webkit.close();
    rmSync(profile, { recursive: true, maxRetries: 5 });
  }
});
