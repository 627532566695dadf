import { test as base, expect } from '@playwright/test';

/** Every test of the page also fails on anything in the console, unless it names it in `tolerated`. */
export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern
  tolerated: ({}, use) => use([]),
  page: async ({ page, tolerated }, use) => {
    const noise = [];
    page.on('console', (message) => noise.push(message.text()));
    page.on('pageerror', (error) => noise.push(String(error)));
    // As in Safari 16, the oldest that is supported.
    await page.addInitScript(() => delete URL.canParse && delete URL.parse);
    await use(page);
    expect(noise.filter((text) => !tolerated.some((pattern) => pattern.test(text)))).toEqual([]);
  },
});
export { expect };
