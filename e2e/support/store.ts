import { expect } from '@playwright/test';
import { button } from './locators.ts';

/** The keys of the page's IndexedDB table. */
export const storedKeys = (page) =>
  page.evaluate(async () => {
    const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await result(indexedDB.open('covarec'));
    return result(database.transaction('page').objectStore('page').getAllKeys());
  });

/** Deletes the fields called `names`, at any depth, from the page's stored records. */
export const removeStoredFields = (page, names) =>
  page.evaluate(async (names) => {
    const waitFor = (request) =>
      new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const removeFields = (value) => {
      if (typeof value !== 'object' || !value) return value;
      for (const name of names) delete value[name];
      Object.values(value).forEach(removeFields);
      return value;
    };
    const transaction = (await waitFor(indexedDB.open('covarec'))).transaction('page', 'readwrite');
    const table = transaction.objectStore('page');
    for (const key of await waitFor(table.getAllKeys()))
      table.put(removeFields(await waitFor(table.get(key))), key);
    await new Promise((resolve) => (transaction.oncomplete = resolve));
  }, names);

/** The names that the dialog lists as the user's own. */
export async function ownSets(page) {
  await button(page, 'Open your data').click();
  await expect(page.getByRole('dialog')).toBeVisible();
  const names = await page.getByRole('list', { name: 'Your data sets' }).locator('strong').allInnerTexts();
  await page.keyboard.press('Escape');
  await expect(page.getByRole('dialog')).toHaveCount(0);
  return names;
}
