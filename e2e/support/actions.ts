import { expect } from '@playwright/test';
import { button } from './locators.ts';

/** Playwright's own wait soon looks only twice a second, which would be most of a test's time. */
export const appears = (page, selector) =>
  page.waitForFunction((selector) => document.querySelector(selector), selector, { polling: 20 });

/** Waits until nothing is being read, trained, listed or stored. */
export const idle = (page) => appears(page, 'main[data-state=idle]');

/** From the next load on, the engine never gets a call of this name with this method, which so stays under way. */
export const stall = (page, name, method) =>
  page.addInitScript(
    ([name, method]) => {
      const { postMessage } = Worker.prototype;
      Worker.prototype.postMessage = function (message, ...rest) {
        const call = message.argumentList?.[0]?.value;
        if (call?.name !== name || !call.args.flat().some((options) => options?.method === method))
          postMessage.call(this, message, ...rest);
      };
    },
    [name, method],
  );

export async function visit(page, address = '/') {
  await page.goto(address);
  await idle(page);
}

export async function show(page, view) {
  await page.getByRole('link', { name: view, exact: true }).click();
  await idle(page);
}

/** Opens an entry of the dialog. */
export async function openData(page, name) {
  await button(page, 'Open your data').click();
  await button(page.getByRole('dialog'), name).first().click();
  await idle(page);
}

export async function chooseUser(page, user) {
  const picker = page.getByRole('combobox', { name: 'User' });
  await picker.fill(user);
  await picker.press('Enter');
  await expect(picker).toHaveAttribute('aria-expanded', 'false');
  await expect(page.getByRole('heading', { name: /^(Recommended|What's next) for/ })).toContainText(user);
  await idle(page);
}

/** Likes the best match for a search, and returns its title. */
export async function like(page, words) {
  await page.getByRole('searchbox').fill(words);
  await idle(page);
  const first = page.getByRole('list', { name: 'Titles' }).getByRole('listitem').first();
  await button(first, /^Like/).click();
  await idle(page);
  return first.locator('bdi').innerText();
}
