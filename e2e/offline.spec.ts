/** The built page on a plain static host: its first download, threads, use offline, and new releases. */
import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { firstDownload } from '../scripts/page-size.ts';
import { idle, show, visit } from './support/actions.ts';
import { download, drop } from './support/files.ts';
import { button, list, loaded, method, titles } from './support/locators.ts';
import { trackPendingTasks } from './support/pending-tasks.ts';
import { serveFolder } from './support/serve.ts';
import { simulated } from './support/simulated.ts';
import { expect } from './support/test.ts';
import { BUILT, test } from './support/static-host.ts';

const ANOTHER_PROJECT = '<link rel="icon" href="data:,"><title>Another project</title>';

const isolated = (page) => page.evaluate(() => crossOriginIsolated);
const releaseOf = (page) => page.locator('meta[name=covarec-release]').getAttribute('content');
const keptReleases = (page) =>
  page.evaluate(async () => (await caches.keys()).map((name) => name.split(' ').at(-1)));
const controlled = (page) =>
  page.waitForFunction(() => navigator.serviceWorker.controller?.state === 'activated');
const registrations = (page) =>
  page.evaluate(async () => (await navigator.serviceWorker.getRegistrations()).length);

/** A first visit that nobody touches, up to the end of its reload. */
async function settle(page, url) {
  await page.goto(url);
  await page.waitForFunction(() => crossOriginIsolated);
  await idle(page);
}

const newestState = (page) =>
  page.evaluate(async () => {
    const { installing, waiting, active } = await navigator.serviceWorker.ready;
    return (installing ?? waiting ?? active).state;
  });

/**
 * Waits until the newest service worker is in charge. Chromium stops the old one for that, but a request at that moment
 * starts it again, and the new one then waits for its next stop. This brings that stop forward.
 */
async function handOver(page) {
  const browser = await page.context().newCDPSession(page);
  let old;
  browser.on('ServiceWorker.workerVersionUpdated', ({ versions }) => {
    old ??= versions.find(({ status }) => status === 'activated')?.versionId;
  });
  await browser.send('ServiceWorker.enable');
  await expect
    .poll(async () => {
      const state = await newestState(page);
      if (old && state === 'installed') await browser.send('ServiceWorker.stopWorker', { versionId: old });
      return state;
    })
    .toBe('activated');
}

/** Counts the documents that the tab loads from now on. */
function countLoads(page) {
  const counter = { loads: 0 };
  page.on('domcontentloaded', () => counter.loads++);
  return counter;
}

/** Waits until the page has decided whether to register and to reload, and has done so. */
async function waitUntilSettled(page) {
  await idle(page);
  await page.waitForFunction(() => window.pendingTasks.size === 0);
}

test.beforeEach(({ page }) => page.addInitScript(trackPendingTasks));

test('the first download is at most 130 kB gzipped, and is all that the first lists need', async ({
  page,
  host,
  tolerated,
}) => {
  tolerated.push(/404/);
  const { paths, gzippedBytes } = firstDownload(BUILT);
  expect(gzippedBytes).toBeLessThanOrEqual(130_000);
  rmSync(host.folder, { recursive: true });
  for (const path of [...paths, 'sample'])
    cpSync(join(BUILT, path), join(host.folder, path), { recursive: true });
  await visit(page, host.url);
  expect(await titles(page)).toHaveLength(10);
  await drop(page, ['mine.csv', simulated()]);
  expect((await titles(page))[0]).toMatch(/^i\d+$/);
  const [header, ...rows] = simulated().trim().split('\n');
  const dated = rows.map((row, n) => `${row},${1 + (n % 28)} Mar 2024`);
  const names = Array.from({ length: 60 }, (_, n) => `i${n},Film ${n},${['Drama', 'Comedy'][n % 2]}`);
  await drop(
    page,
    ['dated.csv', [`${header},date`, ...dated].join('\n')],
    ['titles.csv', ['item,title,genre', ...names].join('\n')],
  );
  expect((await titles(page))[0]).toMatch(/^Film \d+$/);
});

test('a first visit reloads once for its threads, and then all of it works offline', async ({
  page,
  host,
}) => {
  const counter = countLoads(page);
  await page.addInitScript(() => Object.defineProperty(navigator, 'hardwareConcurrency', { value: 2 }));
  await settle(page, host.url);
  await expect(page.locator('footer')).toContainText('2 threads');
  const online = await titles(page);
  await waitUntilSettled(page);
  expect(counter.loads).toBe(2);

  host.goDown();
  await visit(page, `${host.url}index.html?view=lists`);
  expect(await titles(page)).toEqual(online);
  await expect(page.locator('footer')).toContainText('2 threads');
  await expect(page.locator('figure svg[role=img]').first()).toBeVisible();
  const catalog = Array.from({ length: 60 }, (_, n) => `i${n},${['Red', 'Blue', 'Green'][n % 3]}`);
  await drop(
    page,
    ['mine.csv.gz', gzipSync(simulated())],
    ['items.csv', ['item,category', ...catalog].join('\n')],
  );
  const methods = await method(page).evaluate(({ options }) => [...options].map(({ value }) => value));
  expect(methods).toContain('ensemble');
  for (const name of methods.reverse()) {
    await method(page).selectOption(name);
    await idle(page);
    await expect(page.getByRole('alert'), name).toHaveText([]);
    expect((await titles(page))[0]).toMatch(/^i\d+$/);
  }
  for (const view of [
    'Recommend for me',
    "What's next",
    'Compare',
    'Data and model',
    'Downloads',
    'Put it on your site',
  ]) {
    await show(page, view);
    await expect(page.getByRole('alert')).toHaveText([]);
  }
  expect((await download(page, button(page, /^Model file/))).name).toMatch(/\.covarec$/);
});

for (const [how, sabotage] of Object.entries({
  'is refused': 'throw new DOMException("Too many workers", "SecurityError")',
  'fails to load': 'url = "missing.js"',
  'never answers': 'url = URL.createObjectURL(new Blob([], { type: "text/javascript" }))',
}))
  test(`a thread that ${how} changes no list`, async ({ page, context, tolerated }) => {
    tolerated.push(/404|MIME/);
    const healthy = await context.newPage();
    await visit(healthy);
    await page.addInitScript(`
      Object.defineProperty(navigator, 'hardwareConcurrency', { value: 2 });
      let started = 0;
      window.Worker = class extends Worker {
        constructor(url, options) {
          if (started++ > 0) ${sabotage};
          super(url, options);
        }
      };`);
    await visit(page);
    await expect(page.getByRole('alert')).toHaveText([]);
    await expect(page.locator('footer')).toContainText('1 thread ·');
    expect(await titles(page)).toEqual(await titles(healthy));
  });

test("the page says so if its worker's code cannot be fetched", async ({ page, host, tolerated }) => {
  tolerated.push(/404|dynamically imported/);
  const engine = firstDownload(BUILT).paths.find((path) => path.includes('engine'));
  rmSync(join(host.folder, engine));
  await visit(page, host.url);
  await expect(page.getByRole('alert').first()).toContainText('Could not start');
});

test('a first visit that is in use is not reloaded, and the next has its file and threads', async ({
  page,
  host,
}) => {
  const counter = countLoads(page);
  await page.addInitScript(() => {
    const { serviceWorker } = navigator;
    const register = serviceWorker.register.bind(serviceWorker);
    // As on a slow network: the drop comes first.
    const dropped = new Promise((resolve) => addEventListener('drop', resolve));
    serviceWorker.register = (url) => dropped.then(() => register(url));
  });
  await visit(page, host.url);
  await expect(list(page)).toBeVisible();
  await drop(page, ['mine.csv', simulated()]);
  await controlled(page);
  await waitUntilSettled(page);
  expect([counter.loads, await isolated(page)]).toEqual([1, false]);

  host.goDown();
  await method(page).selectOption('ease');
  await show(page, 'Compare');
  await expect(page.getByRole('alert')).toHaveText([]);
  await visit(page, host.url);
  await expect(loaded(page)).toContainText('mine.csv');
  expect(await isolated(page)).toBe(true);
});

test('a file that is dropped while the reload is under way calls it off', async ({ page, host }) => {
  const counter = countLoads(page);
  await page.addInitScript((text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], 'late.csv'));
    const dropFile = () => dispatchEvent(new DragEvent('drop', { dataTransfer }));
    navigation.addEventListener(
      'navigate',
      (event) => event.navigationType === 'reload' && setTimeout(dropFile),
    );
  }, simulated());
  await page.goto(host.url);
  // The reload would otherwise race the drop.
  host.answers.set('', 'never');
  await expect(loaded(page)).toContainText('late.csv');
  await waitUntilSettled(page);
  expect(counter.loads).toBe(1);
});

test('a browser that forgets the service worker at every load is reloaded only once', async ({
  page,
  host,
}) => {
  const counter = countLoads(page);
  await page.addInitScript(() => {
    const { serviceWorker } = navigator;
    serviceWorker.register = async () => serviceWorker.dispatchEvent(new Event('controllerchange'));
  });
  await page.goto(host.url);
  await expect.poll(() => counter.loads).toBe(2);
  await waitUntilSettled(page);
  expect(counter.loads).toBe(2);
});

test('a new release shows at once and replaces the kept one, while an open tab keeps its own', async ({
  page: oldTab,
  context,
  host,
}) => {
  await settle(oldTab, host.url);
  const first = await releaseOf(oldTab);
  await host.publish('Next');

  const page = await context.newPage();
  await visit(page, host.url);
  await expect(page).toHaveTitle('Next');
  await expect(list(page)).toContainText('(Next)');
  const next = await releaseOf(page);
  await expect.poll(() => keptReleases(page)).toEqual([first, next]);
  await handOver(page);

  await show(oldTab, 'Compare');
  await expect(oldTab.getByRole('alert')).toHaveText([]);
  await expect(button(oldTab, /^Compare/)).toBeVisible();
  await oldTab.close();
  await expect
    .poll(() => page.evaluate(() => navigator.locks.query().then(JSON.stringify)))
    .not.toContain(first);

  host.goDown();
  await visit(page, host.url);
  await expect(page).toHaveTitle('Next');
  await expect(list(page)).toContainText('(Next)');
  await expect.poll(() => keptReleases(page)).toEqual([next]);
});

test('a release that waits to take over outlasts a visit, and then works offline', async ({
  page: oldTab,
  context,
  host,
  tolerated,
}) => {
  tolerated.push(/ERR_FAILED/);
  await settle(oldTab, host.url);
  // A service worker stays in charge for as long as it has a request to answer.
  host.answers.set('assets/slow.js', 'never');
  await oldTab.evaluate(() => void fetch('assets/slow.js').catch(() => {}));
  await expect.poll(() => host.requests.join()).toContain('slow.js');
  await host.publish('Next');
  await oldTab.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  await expect.poll(() => newestState(oldTab)).toBe('installed');

  const page = await context.newPage();
  await visit(page, host.url);
  expect(await keptReleases(page)).toEqual([await releaseOf(oldTab), await releaseOf(page)]);
  host.goDown();
  await handOver(page);
  await visit(page, host.url);
  await expect(list(page)).toContainText('(Next)');
});

test('a release that is only half uploaded does not displace the kept one', async ({ page, host }) => {
  await settle(page, host.url);
  const [first, online] = [await releaseOf(page), await titles(page)];
  await host.publish('Next');
  cpSync(join(BUILT, 'sample'), join(host.folder, 'sample'), { recursive: true });
  const outcome = await page.evaluate(async () => {
    const { installing } = await (await navigator.serviceWorker.ready).update();
    return new Promise((resolve) => (installing.onstatechange = () => resolve(installing.state)));
  });
  expect(outcome).toBe('redundant');

  host.goDown();
  await visit(page, host.url);
  expect([await releaseOf(page), await titles(page)]).toEqual([first, online]);
});

test("another site's data opens and is not kept, and a page in the same folder keeps its images", async ({
  page,
  host,
}) => {
  const elsewhere = join(host.folder, '../elsewhere');
  mkdirSync(elsewhere);
  writeFileSync(join(elsewhere, 'theirs.csv'), simulated());
  writeFileSync(
    join(elsewhere, 'cover.svg'),
    '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="9"/>',
  );
  const other = await serveFolder(elsewhere, { 'Access-Control-Allow-Origin': '*' });
  const link = `${host.url}?data=${other.url}theirs.csv`;
  try {
    await visit(page, link);
    await controlled(page);
    await waitUntilSettled(page);
    expect(other.requests, 'no reload fetches it again').toEqual(['/theirs.csv']);

    await visit(page, link);
    expect(await isolated(page)).toBe(true);
    await expect(loaded(page)).toContainText('theirs.csv');

    writeFileSync(
      join(host.folder, 'shop.html'),
      `<link rel="icon" href="data:,"><img src="${other.url}cover.svg">`,
    );
    await page.goto(`${host.url}shop.html`);
    await expect(page.locator('img')).toHaveJSProperty('naturalWidth', 7);
    const kept = await page.evaluate(async () => {
      const cache = await caches.open((await caches.keys())[0]);
      return (await cache.keys()).map(({ url }) => url);
    });
    expect(kept.filter((url) => !url.startsWith(host.url) || /theirs|shop\.html/.test(url))).toEqual([]);
  } finally {
    other.close();
  }
});

test('another project that takes over the address is shown at once, and nothing is left behind', async ({
  page,
  host,
}) => {
  await settle(page, host.url);
  host.edit('index.html', () => ANOTHER_PROJECT);
  await page.goto(host.url);
  await expect(page).toHaveTitle('Another project');
  expect(await isolated(page)).toBe(false);
  await expect.poll(async () => [await registrations(page), await keptReleases(page)]).toEqual([0, []]);
});

test('a redirect or a refusal leaves the offline copy in place', async ({ page, host, tolerated }) => {
  tolerated.push(/403/);
  host.answers.set('index.html', [308, { Location: './' }]);
  await settle(page, host.url);
  const online = await titles(page);
  await visit(page, `${host.url}index.html`);
  expect([page.url().split('?')[0], await isolated(page)]).toEqual([host.url, true]);

  host.answers.set('', [429]);
  await visit(page, host.url);
  expect(await titles(page)).toEqual(online);

  host.answers.set('', [403]);
  host.requests.length = 0;
  const [serviceWorker] = page.context().serviceWorkers();
  await serviceWorker.evaluate(() => {
    const { waitUntil } = self.ExtendableEvent.prototype;
    self.eventWork = [];
    self.ExtendableEvent.prototype.waitUntil = function (work) {
      self.eventWork.push(work);
      waitUntil.call(this, work);
    };
  });
  await page.goto(host.url).catch(() => {});
  await expect.poll(() => host.requests.join(), 'the host is asked again').toContain('index.html');
  // The service worker decides whether to unregister in the work that extends the fetch event.
  expect(await serviceWorker.evaluate(() => Promise.allSettled(self.eventWork))).not.toHaveLength(0);

  host.goDown();
  await visit(page, host.url);
  expect(await titles(page)).toEqual(online);
});

test('a host that no longer has the page removes the offline copy', async ({ page, host, tolerated }) => {
  tolerated.push(/404/);
  await settle(page, host.url);
  rmSync(join(host.folder, 'index.html'));
  writeFileSync(join(host.folder, 'other.html'), '<link rel="icon" href="data:,">');
  host.answers.set('', [302, { Location: 'other.html' }]);
  await page.goto(host.url);
  await expect.poll(async () => [await registrations(page), await keptReleases(page)]).toEqual([0, []]);
});

test('a tab that finishes loading after the takeover does not bring the service worker back', async ({
  page: slowTab,
  context,
  host,
}) => {
  await settle(slowTab, host.url);
  await slowTab.addInitScript(() => {
    const request = navigator.locks.request.bind(navigator.locks);
    const resumed = new Promise((resolve) => (window.resume = resolve));
    // The release's lock is the last thing that the page waits for before it registers.
    navigator.locks.request = (name, ...rest) =>
      name.startsWith('covarec ') ? resumed.then(() => request(name, ...rest)) : request(name, ...rest);
  });
  await visit(slowTab, host.url);
  host.edit('index.html', () => ANOTHER_PROJECT);
  const page = await context.newPage();
  await page.goto(host.url);
  await expect.poll(() => registrations(page)).toBe(0);
  await slowTab.evaluate(() => window.resume());
  const release = await releaseOf(slowTab);
  await expect
    .poll(() => slowTab.evaluate(async () => JSON.stringify((await navigator.locks.query()).held)))
    .toContain(release);
  await waitUntilSettled(slowTab);
  expect(await registrations(page)).toBe(0);
});

test('a localhost server that sends the headers itself gets no service worker', async ({ page }) => {
  await visit(page);
  await waitUntilSettled(page);
  expect([await isolated(page), await registrations(page)]).toEqual([true, 0]);
});
