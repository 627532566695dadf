/** The main job in Firefox, on a host that sends no headers: its threads come through the service worker. */
import { dropFile } from './support/files.ts';
import { firefoxPath, launchFirefox } from './support/firefox.ts';
import { simulated } from './support/simulated.ts';
import { expect } from './support/test.ts';
import { test as base } from './support/static-host.ts';

const test = base.extend({
  firefox: async ({ host }, use) => {
    const firefox = await launchFirefox(host.url);
    await use(firefox);
    await firefox.close();
  },
});

test.skip(!firefoxPath && !process.env.COVAREC_NO_SKIP, 'No Firefox is on PATH or in COVAREC_FIREFOX.');

const CHART = 'figure svg[role=img]';

test('Firefox turns a dropped file into lists and a chart on two threads, offline too', async ({
  host,
  firefox,
}, testInfo) => {
  const page = await firefox.newPage();
  const noise = [];
  page.on('console', (message) => noise.push(message.text()));
  page.on('pageerror', (error) => noise.push(String(error)));
  const idle = () => page.waitForSelector(`main[data-state=idle] ${CHART}`, { timeout: 80_000 });
  const textOf = (selector) => page.$eval(selector, (element) => element.textContent);
  const titles = () =>
    page.$$eval('[aria-label=Recommendations] .title', (all) => all.map((title) => title.textContent.trim()));
  const chart = () => page.$eval(CHART, (svg) => svg.innerHTML);
  async function expectChange(action) {
    const before = [await titles(), await chart()];
    await action();
    await idle();
    await expect.poll(titles).not.toEqual(before[0]);
    await expect.poll(chart).not.toBe(before[1]);
    expect((await titles()).filter((title) => /^i\d+$/.test(title))).toHaveLength(10);
  }

  await page.goto(host.url);
  // The page reloads itself meanwhile, which fails an evaluation that is under way.
  await expect.poll(() => page.evaluate(() => crossOriginIsolated).catch(() => false)).toBe(true);
  await idle();
  await page.screenshot({ path: testInfo.outputPath('sample.png'), fullPage: true });

  await expectChange(() => page.evaluate(dropFile, simulated({ users: 2000, items: 400, each: 20 })));
  expect(await textOf('[aria-label="What is loaded"]')).toContain('40,000 ratings');
  await expectChange(() => page.click('label:has([name=Formulation]:not(:checked))'));
  await expectChange(() => page.focus('[type=range]').then(() => page.keyboard.press('End')));
  // A thread counts itself, in the shared memory, as it enters its loop of work.
  expect(await textOf('footer')).toContain('2 threads');

  const online = await titles();
  await expect.poll(() => page.evaluate(() => location.search)).toContain('penalizedShare=1');
  host.goDown();
  await page.reload();
  await idle();
  expect(await titles()).toEqual(online);
  await expect.poll(() => textOf('footer')).toContain('2 threads');
  expect(noise).toEqual([]);
});
