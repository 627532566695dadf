import AxeBuilder from '@axe-core/playwright';
import { idle, like, show, visit } from './support/actions.ts';
import { drop, visitWith } from './support/files.ts';
import { button, list, loaded, slider, titles } from './support/locators.ts';
import { simulated, simulatedRows } from './support/simulated.ts';
import { expect, test } from './support/test.ts';

test.use({ reducedMotion: 'reduce' });

/** Checks what is on show in both themes: light on a desktop, and dark at the narrowest width. */
async function audit(page, name) {
  await idle(page);
  for (const [colorScheme, width] of [
    ['dark', 360],
    ['light', 1280],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    await expect
      .poll(() => page.evaluate(() => document.documentElement.scrollWidth), name)
      .toBeLessThanOrEqual(width);
    const { violations } = await new AxeBuilder({ page })
      .setLegacyMode()
      .options({ resultTypes: ['violations'] })
      .analyze();
    expect(
      violations.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)]),
      `${name}, ${colorScheme}`,
    ).toEqual([]);
  }
}

test('axe finds nothing in any view, in either theme, wide or narrow', async ({ page }) => {
  await visit(page, '/?penalizedShare=1&reduction=nmf&rank=4');
  await list(page).getByRole('button').first().click();
  await page.getByText(/^History/).click();
  await page.getByText('More settings').click();
  await button(page, 'Table').click();
  await page.getByRole('combobox', { name: 'User' }).click();
  await audit(page, 'lists');

  await button(page, 'Open your data').click();
  await audit(page, 'opening data');
  await page.keyboard.press('Escape');

  await show(page, 'Recommend for me');
  await drop(page, [
    'letterboxd.csv',
    'Date,Name,Year,Letterboxd URI,Rating\n2024-01-03,Tin Orchard,1994,https://boxd.it/c,4',
  ]);
  await like(page, 'toy story');
  await audit(page, 'for me');

  await drop(page, ['shop.csv', `${simulated()}\nu1,i1,NA`]);
  await show(page, 'Data and model');
  await page.getByText('More ways to read it').click();
  await audit(page, 'data');

  await show(page, 'Compare');
  await button(page, 'Compare the methods').click();
  await drop(page, ['empty.csv', '']);
  await expect(page.getByRole('alert')).toBeVisible();
  await audit(page, 'compare, with an error');

  await show(page, 'Downloads');
  await drop(page, [
    'six.txt',
    simulatedRows()
      .map((row) => row.replace(/,(\d)$/, ',1,77,$1,2010-01-01'))
      .join('\n'),
  ]);
  await expect(button(page, 'Read it this way')).toBeVisible();
  await audit(page, 'downloads, with a question');
});

test("axe finds nothing in a shop's views", async ({ page }) => {
  await visitWith(page, '/?view=next', ['mine.csv', simulated()]);
  await button(page, 'Open your data').click();
  await audit(page, 'opening data, with a kept set');
  await button(page, /^Shop sample/).click();
  await audit(page, 'next');
  await show(page, 'Put it on your site');
  await expect(page.locator('.product')).toHaveCount(16);
  await page.getByText('The lines to paste', { exact: true }).first().click();
  await audit(page, 'site');
});

test('the main job works by keyboard alone', async ({ page }) => {
  const tabTo = async (target) => {
    for (let presses = 0; presses < 60; presses++) {
      await page.keyboard.press('Tab');
      if (await target.evaluate((node) => node === document.activeElement)) return;
    }
    throw new Error('Tab never reached it');
  };
  const changes = async (...keys) => {
    const before = await titles(page);
    for (const key of keys) {
      await page.keyboard.press(key);
      await idle(page);
    }
    expect(await titles(page)).not.toEqual(before);
  };
  await visit(page);
  await tabTo(page.getByRole('combobox', { name: 'User' }));
  await changes('b', 'ArrowDown', 'Enter');
  await tabTo(button(page, /^Hide/).first());
  await changes('Enter');
  await expect(list(page)).toBeFocused();
  await tabTo(slider(page));
  await changes('End');
  await tabTo(page.getByRole('radio', { name: 'Item-based' }));
  await changes('ArrowLeft');
});

test('the pickers work with 100,000 users and 100,000 items', async ({ page }) => {
  await visitWith(page, '/?method=popular', [
    'wide.csv',
    simulated({ users: 100_000, items: 100_000, each: 2 }).replace(/,(\d|rating)$/gm, ''),
  ]);
  await expect(loaded(page)).toContainText('100,000 users · 100,000 items');
  await page.getByRole('combobox', { name: 'User' }).fill('u9999');
  await expect(page.getByRole('listbox').getByRole('option')).toHaveCount(8);
  await page.getByRole('option', { name: 'u99993' }).click();
  await expect(page.getByRole('heading', { name: 'Recommended for u99993' })).toBeVisible();
  await show(page, 'Recommend for me');
  expect(await like(page, 'i99998')).toBe('i99998');
  expect(await page.locator('*').count()).toBeLessThan(1000);
});
