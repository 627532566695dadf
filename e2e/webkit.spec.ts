/** The page and the element in WebKit, with and without the isolation headers, and with and without shared memory. */
import { rmSync } from 'node:fs';
import { ISOLATION_HEADERS } from '../src/cli/isolation.ts';
import { tempFolder } from '../test/package/consumer.ts';
import { visit } from './support/actions.ts';
import { drop, dropFile } from './support/files.ts';
import { titles } from './support/locators.ts';
import { serveFolder } from './support/serve.ts';
import { simulated } from './support/simulated.ts';
import { openSite } from './support/site.ts';
import { expect } from './support/test.ts';
import { test as base } from './support/static-host.ts';
import { driveWebKit, hasWebKit, openWebKit } from './support/webkit.ts';

const test = base.extend({
  sharedMemory: [true, { option: true }],
  settings: async ({ sharedMemory }, use) => {
    const profile = tempFolder();
    await use({ profile, sharedMemory });
    rmSync(profile, { recursive: true, maxRetries: 5 });
  },
  webkit: async ({ settings }, use) => {
    const webkit = await driveWebKit(settings);
    await use(webkit);
    await webkit.close();
  },
});

test.skip(!hasWebKit && !process.env.COVAREC_NO_SKIP, 'WebKitWebDriver or Xvfb is not on PATH.');

// This file runs last, so its tests are spread over all workers.
test.describe.configure({ mode: 'parallel' });

const HOSTS = { plain: {}, isolated: ISOLATION_HEADERS };

/** What the page shows. Runs in the page. */
function pageState() {
  const texts = (selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent.trim());
  return {
    idle: Boolean(document.querySelector('main[data-state=idle] figure svg[role=img]')),
    isolated: crossOriginIsolated,
    threaded: parseInt(texts('footer .engine')) > 1,
    alerts: texts('[role=alert]'),
    titles: texts('[aria-label=Recommendations] .title'),
  };
}

/** Retries, because the page may reload itself during an evaluation. */
const eventually = (read, expected) =>
  expect(async () => expect(await read()).toEqual(expected)).toPass({ timeout: 80_000 });

for (const [kind, headers] of Object.entries(HOSTS)) {
  for (const sharedMemory of [true, false]) {
    test.describe(`${kind} host, ${sharedMemory ? 'with' : 'without'} SharedArrayBuffer`, () => {
      test.use({ sharedMemory, hostHeaders: headers });

      test("the page gives Chromium's lists, before and after a reload", async ({ page, host, webkit }) => {
        const shows = (titles) =>
          eventually(() => webkit.evaluate(pageState), {
            idle: true,
            isolated: true,
            threaded: sharedMemory,
            alerts: [],
            titles,
          });
        await visit(page);
        const sample = await titles(page);
        await drop(page, ['mine.csv', simulated()]);
        const mine = await titles(page);
        await page.close();

        await webkit.goto(host.url);
        await shows(sample);
        await webkit.reload();
        await shows(sample);
        await webkit.evaluate(dropFile, simulated());
        await shows(mine);
      });

      test("the element gives Chromium's list, before and after a reload", async ({ page, webkit }) => {
        const site = await openSite('wrmf');
        const server = await serveFolder(site.folder, headers);
        const items = () =>
          document.querySelector('covarec-list[state=ready]')?.items.map(({ item }) => item);
        try {
          await site.show(
            page,
            `<link rel="icon" href="data:,"><script type="module" src="element.js"></script>
            <covarec-list model="shop.covarec" history='["1", "2"]' count="6"></covarec-list>`,
          );
          await expect.poll(() => page.evaluate(items)).toHaveLength(6);
          const expected = await page.evaluate(items);
          await webkit.goto(server.url);
          await eventually(() => webkit.evaluate(items), expected);
          await webkit.reload();
          await eventually(() => webkit.evaluate(items), expected);
        } finally {
          server.close();
          await site.close();
        }
      });
    });
  }
}

test('a restarted browser has the page with its threads from the service worker', async ({
  host,
  settings,
}) => {
  const report = `setInterval(() => fetch('report?' + encodeURIComponent(JSON.stringify((${pageState})()))), 300)`;
  host.edit('index.html', (text) => text.replace('</body>', `<script>${report}</script></body>`));
  const reports = () =>
    host.requests
      .flatMap((url) => url.split('report?').slice(1))
      .map((text) => JSON.parse(decodeURIComponent(text)));
  async function session() {
    host.requests.length = 0;
    const close = await openWebKit(host.url, settings);
    try {
      await expect
        .poll(() => reports().at(-1))
        .toMatchObject({ idle: true, isolated: true, threaded: true, alerts: [] });
    } finally {
      await close();
    }
    return reports();
  }
  const [first, second] = [await session(), await session()];
  expect(second[0].isolated, 'the service worker outlived the browser').toBe(true);
  expect(second.at(-1).titles).toHaveLength(10);
  expect(second.at(-1).titles).toEqual(first.at(-1).titles);
});
