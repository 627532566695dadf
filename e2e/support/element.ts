/** Watching and driving a `<covarec-list>`. */
import { expect } from '@playwright/test';

export const inState = (list, state) => expect(list).toHaveAttribute('state', state);

/** What goes wrong on a page, as it happens. */
export function problemsOf(page) {
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => {
    if (message.type() === 'error' && !message.location().url.endsWith('favicon.ico'))
      problems.push(message.text());
  });
  return problems;
}

export const SCRIPT = '<script type="module" src="element.js"></script>';

/** Records every event in `window.heard`. */
export const LISTEN = `<script>
  window.heard = [];
  for (const name of ['load', 'unknown', 'select', 'error'])
    document.addEventListener('covarec-' + name, ({ detail }) =>
      heard.push({ name, ...detail, code: detail.error?.code, message: detail.error?.message }));
</script>`;

export const heard = (page, name) =>
  page.evaluate((name) => window.heard.filter((event) => event.name === name), name);

const titlesOf = async (items) => (await items).map(({ title }) => title);

export const shows = async (list, expected, selector = '[part=title]') =>
  expect(list.locator(selector)).toHaveText(await titlesOf(expected));

export const set = (list, properties) =>
  list.evaluate((list, properties) => void Object.assign(list, properties), properties);

/** Waits until every list has the answer to each request that the page's rendering has caused. */
export async function waitUntilListsIdle(page) {
  // A framework renders, and so assigns properties, by the end of the next frame.
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
  await expect(page.locator('covarec-list [aria-busy]')).toHaveCount(0);
}

/** Waits until the worker has loaded `model` and answered a request for it, without an event in `window.heard`. */
export const waitForModel = (page, model) =>
  page.evaluate(async (model) => {
    const probe = Object.assign(document.createElement('covarec-list'), { model });
    await new Promise((resolve) => {
      probe.addEventListener('covarec-load', (event) => resolve(event.stopPropagation()));
      document.body.append(probe);
    });
    probe.remove();
  }, model);

/** Delays a download until the function that it returns is called. */
export async function holdBack(page, pattern) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(pattern, (route) => released.then(() => route.continue()));
  return release;
}
