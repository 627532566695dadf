import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { resolveFixturePath } from '../test/support/data.ts';
import { chooseUser, idle, like, openData, show, visit } from './support/actions.ts';
import { drop, standIn, visitWith } from './support/files.ts';
import { button, list, loaded, method, picks, titles } from './support/locators.ts';
import { simulated, titled } from './support/simulated.ts';
import { expect, test } from './support/test.ts';
import { ownSets, storedKeys } from './support/store.ts';

test('the data and the picks survive a reload, until they are forgotten', async ({ page }) => {
  await visitWith(page, '/?view=me', ['mine.csv', simulated()]);
  await like(page, 'i17');
  const mine = await titles(page);
  await page.reload();
  await idle(page);
  await expect(loaded(page)).toContainText('mine.csv');
  await expect(picks(page)).toHaveText(['i17']);
  expect(await titles(page)).toEqual(mine);

  await expect(page.getByText('A copy of mine.csv is kept')).toBeVisible();
  await button(page, 'Forget my data').click();
  await expect(page.getByText('Your data is forgotten')).toBeVisible();
  await expect(loaded(page)).toContainText('Sample');
  await idle(page);
  expect(await storedKeys(page)).toEqual([]);
  await drop(page, ['next.csv', simulated()]);
  await expect(page.getByText('Your data is forgotten')).toHaveCount(0);
});

test('each data set keeps its picks, corrections, settings and user, until it is removed', async ({
  page,
}) => {
  await standIn(page, () => simulated({ users: 80 }));
  await visitWith(page, '/?view=data', ['mine.csv', simulated()]);
  await button(page, 'Swap users and items').click();
  await show(page, 'Recommendations');
  await method(page).selectOption('ease');
  await chooseUser(page, 'i42');
  await show(page, 'Recommend for me');
  await like(page, 'u17');

  await drop(page, ['other.csv', simulated({ seed: 2 })]);
  await method(page).selectOption('popular');
  await like(page, 'i5');
  await openData(page, /^Sample/);
  const film = await like(page, 'toy story');
  await visit(page, '/?view=me&data=https://data.test/linked.csv');
  await like(page, 'i31');
  await page.reload();
  await expect(picks(page)).toHaveText(['i31']);
  await visit(page, '/?view=me');
  await expect(picks(page)).toHaveText([film]);

  await drop(page, ['renamed.csv', simulated()]);
  await expect(loaded(page)).toContainText(/mine.csv.*60 users/s);
  await expect(picks(page)).toHaveText(['u17']);
  await expect(method(page)).toHaveValue('ease');
  await show(page, 'Recommendations');
  await expect(page.getByRole('heading', { name: 'Recommended for i42' })).toBeVisible();
  expect(await ownSets(page)).toEqual(['mine.csv', 'other.csv', 'linked.csv']);

  page.once('dialog', (question) => question.accept());
  await button(page, 'Open your data').click();
  await button(page, 'Remove mine.csv').click();
  await page.keyboard.press('Escape');
  await expect(loaded(page)).toContainText('Sample');
  await idle(page);
  expect(await ownSets(page)).toEqual(['other.csv', 'linked.csv']);
  expect((await storedKeys(page)).filter((key) => key.startsWith('file'))).toHaveLength(2);
});

test('Forget reaches a second tab, and the address that the data came from', async ({ page, context }) => {
  await standIn(page, () => simulated({ users: 80 }));
  await visit(page, '/?view=me&data=https://data.test/linked.csv?token=secret');
  await like(page, 'i3');
  const other = await context.newPage();
  await visit(other, '/?view=data');
  await drop(other, ['customers.csv', simulated()]);
  await button(other, 'Forget my data').click();
  await expect(loaded(page)).toContainText('Sample');
  await expect(page).not.toHaveURL(/secret/);
  await like(page, 'toy story');
  expect(await storedKeys(page)).toEqual(['set sample']);
  for (const tab of [page, other])
    expect(await tab.evaluate(() => document.body.innerHTML + JSON.stringify(sessionStorage))).not.toMatch(
      /secret|customers/,
    );
});

test('a file that changes on disk, and a dropped folder, are read from the kept copy', async ({
  page,
  context,
}, info) => {
  const folder = info.outputPath('export');
  mkdirSync(join(folder, 'catalog'), { recursive: true });
  writeFileSync(join(folder, 'ratings.csv'), simulated());
  writeFileSync(join(folder, 'catalog/titles.csv'), titled('Book'));
  await visit(page);
  const browser = await context.newCDPSession(page);
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await browser.send('Input.dispatchDragEvent', {
      type,
      x: 300,
      y: 40,
      data: { items: [], files: [folder], dragOperationsMask: 1 },
    });
  await expect(list(page)).toContainText(/Book \d/);
  await idle(page);
  writeFileSync(join(folder, 'ratings.csv'), 'changed');
  rmSync(join(folder, 'catalog'), { recursive: true });
  await show(page, 'Data and model');
  await button(page, 'Swap users and items').click();
  await expect(loaded(page)).toContainText('60 users · 120 items');
  await idle(page);
  await page.reload();
  await expect(loaded(page)).toContainText('60 users · 120 items');
});

/** Writes records into the page's table, from a page of the same origin that does not run it. */
async function plant(page, records) {
  await page.goto('/sample/CREDIT.txt');
  await page.evaluate(async (records) => {
    const opening = indexedDB.open('covarec');
    opening.onupgradeneeded = () => opening.result.createObjectStore('page');
    await new Promise((resolve) => (opening.onsuccess = resolve));
    const table = opening.result.transaction('page', 'readwrite').objectStore('page');
    for (const [key, record] of Object.entries(records)) {
      record.value.files &&= record.value.files.map(
        ({ name, type, text }) => new File([text], name, { type }),
      );
      table.put(record, key);
    }
    await new Promise((resolve) => (table.transaction.oncomplete = resolve));
  }, records);
}

test('a store that covarec 0.1 wrote opens whole', async ({ page, tolerated }) => {
  tolerated.push(/Failed to load resource.*404/);
  const { records, shown } = JSON.parse(readFileSync(resolveFixturePath('stores/v1.json'), 'utf8'));
  const asked = await standIn(page, () => undefined);
  await plant(page, records);
  await visit(page, '/?view=me');
  await expect(loaded(page)).toContainText('mine.csv');
  await expect(list(page)).toContainText('Because you liked Café 17');
  await page.reload();
  for (const { name, size, picks: labels } of shown) {
    await openData(page, new RegExp(`^${name}`));
    await expect(loaded(page)).toContainText(size);
    expect(
      await picks(page)
        .getByRole('button')
        .evaluateAll((all) => all.map((one) => one.ariaLabel)),
    ).toEqual(labels);
  }
  await show(page, 'Data and model');
  await expect(page.getByRole('list', { name: 'Left out' })).toHaveText('i23');
  expect(asked).toEqual([]);
  expect((await storedKeys(page)).filter((key) => !/^(set|file) /.test(key))).toEqual([]);
});

test("a later version's records are left alone", async ({ page, tolerated }) => {
  tolerated.push(/Failed to load resource.*404/);
  await plant(page, { 'set later': { version: 999, value: {} } });
  await visit(page);
  await expect(loaded(page)).toContainText('Sample');
  await expect(page.getByRole('alert')).toHaveCount(0);
  expect(await storedKeys(page)).toEqual(['set later']);
});

const FAULTS = {
  full: () => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException('No room', 'QuotaExceededError');
    };
  },
  blocked: () => {
    const get = () => {
      throw new DOMException('Denied', 'SecurityError');
    };
    for (const name of ['indexedDB', 'sessionStorage']) Object.defineProperty(window, name, { get });
  },
};
for (const [fault, cause] of Object.entries(FAULTS))
  test(`a ${fault} store is reported, and breaks nothing`, async ({ page }) => {
    await page.addInitScript(cause);
    await visitWith(page, '/', ['mine.csv', simulated()]);
    await expect(page.getByText(`storage is ${fault}`)).toBeVisible();
    await expect(page.getByText('A copy of')).toHaveCount(0);
    await show(page, 'Recommend for me');
    await like(page, 'i17');
    await expect(list(page)).toContainText('Because you liked i17');
  });
