import { resolveFixturePath } from '../test/support/data.ts';
import { chooseUser, idle, show, stall, visit } from './support/actions.ts';
import { download, downloadedRows, drop, visitWith } from './support/files.ts';
import { button, figure, list, method, numbers, slider, titles } from './support/locators.ts';
import { simulated } from './support/simulated.ts';
import { removeStoredFields } from './support/store.ts';
import { expect, test } from './support/test.ts';

const table = (page) => page.getByRole('table', { name: 'Methods side by side' });
const verdict = (page) => page.locator('.conclusion');

test('the comparison gives a table, the charts and a verdict that agrees with them', async ({ page }) => {
  await visitWith(page, '/?view=compare', ['shop.csv', simulated({ users: 300, items: 200, each: 15 })]);
  await button(page, 'Compare the methods').click();
  await idle(page);
  const metrics = await downloadedRows(page, 'Metrics as CSV');
  expect(metrics.map(({ method }) => method)).toEqual(
    expect.arrayContaining(['auto', 'covariance', 'ease', 'popular']),
  );
  for (const row of metrics) expect(row).toMatchObject({ data: 'shop.csv', hidden: 'A random tenth, once' });
  await expect(page.getByText(`That tested ${metrics[0].testedUsers} of 300 users`)).toBeVisible();
  const chart = await download(page, button(figure(page, 'Precision against recall'), 'Download as SVG'));
  expect(String(chart.bytes)).toContain('shop.csv. Hidden: a random tenth, once');
  const ndcgs = metrics.map(({ ndcg }) => Number(ndcg));
  await expect(table(page).locator('tbody td:first-of-type')).toHaveText(
    ndcgs.map((ndcg) => `${(100 * ndcg).toFixed(1)}%`),
  );
  await expect(verdict(page)).toContainText(
    `scores ${(Math.max(...ndcgs) / ndcgs[0]).toFixed(1)} times as high`,
  );
  const { compare, readRatings } = await import('../dist/node.js');
  const ratings = await readRatings(new Blob([simulated({ users: 300, items: 200, each: 15 })]));
  const [best, runnerUp] = metrics.toSorted((a, b) => b.ndcg - a.ndcg);
  for (const [other, subject] of [
    [metrics[0], 'That difference is clear'],
    [runnerUp, 'Its lead over'],
  ]) {
    const candidates = [other, best].map(({ method, options }) => ({ method, ...JSON.parse(options) }));
    const { mean, low, high } = (await compare(ratings, candidates, { split: 'holdout' }))[1].difference.ndcg;
    const [, ...shown] = (await verdict(page).innerText())
      .replaceAll('−', '-')
      .match(`${subject}.*?: (\\S+) points \\(95% interval: (\\S+) to (\\S+)\\)`);
    expect(shown.map(Number)).toEqual([mean, low, high].map((value) => expect.closeTo(100 * value, 1)));
  }

  expect(await numbers(figure(page, 'Precision against recall'))).toHaveLength(metrics.length * 20);
  expect((await numbers(figure(page, 'Accuracy against rank'))).map((row) => row.length)).toEqual(
    Array(6).fill(5),
  );
  const blend = (await numbers(figure(page, 'Error as the ensemble grows'))).map((row) => row.map(Number));
  const [, ensemble, bestMember, biases] = blend.at(-1);
  expect(ensemble).toBeLessThanOrEqual(Math.min(bestMember, blend[0][1]));
  expect(ensemble).toBeLessThan(biases);

  await button(verdict(page), /^Use /).click();
  await expect(method(page)).toHaveValue(metrics[ndcgs.indexOf(Math.max(...ndcgs))].method);

  await visit(page, '/?view=compare');
  await expect(verdict(page)).toContainText('Verdict');
  await expect(page.getByText('out of date')).toHaveCount(0);
  await expect(verdict(page)).toContainText('95% interval');
  // Release 0.2 stored a comparison without these fields.
  await removeStoredFields(page, ['ndcgDifferences', 'difference', 'breakdown']);
  await visit(page, '/?view=compare');
  await expect(verdict(page)).toContainText(/times as high.*Compare again to test it/s);
  await expect(verdict(page)).not.toContainText(/interval|noise/);
  await visit(page, '/?view=compare&rank=3');
  await expect(page.getByText(/out of date.*the methods' settings/)).toBeVisible();
  await button(page, 'Compare the methods').click();
  await expect(table(page).getByRole('rowheader', { name: 'Rank: 3' })).toBeVisible();
});

test('the comparison fills in as it goes, and can be stopped', async ({ page }) => {
  await stall(page, 'compare', 'auto');
  await visit(page, '/?view=compare&split=folds10');
  await button(page, 'Compare the methods').click();
  await expect(verdict(page)).toContainText('So far');
  await button(page, 'Stop').click();
  await idle(page);
  await expect(table(page).locator('tbody tr').first()).toContainText(/\d%\s+±/);
  await expect(table(page).locator('tbody tr').last()).toContainText('Not run');
  await page.getByRole('combobox', { name: 'What to hide' }).selectOption('folds5');
  await expect(page.getByText(/out of date.*what to hide/)).toBeVisible();
  await expect(verdict(page)).toContainText(/No verdict: \d+ of \d+ methods were not run/);

  await drop(page, resolveFixturePath('inputs/already-rated.csv'));
  await expect(table(page)).not.toContainText('%');
  await drop(page, ['few.csv', simulated({ users: 30 })]);
  await page.getByRole('combobox', { name: 'What to hide' }).selectOption('holdout');
  await button(page, 'Compare the methods').click();
  await expect(verdict(page)).toContainText('too thin');
});

test('"Find the best model" tunes, and says what it chose', async ({ page }) => {
  await visitWith(page, '/', ['shop.csv', simulated()]);
  await button(page, 'Find the best model').click();
  await expect(page.getByText(/Tried \d+ candidates and chose/)).toBeVisible();
  await expect(method(page)).toHaveValue('auto');
  await expect(list(page).getByRole('listitem')).toHaveCount(10);
  await show(page, 'Data and model');
  await expect(page.getByRole('group', { name: 'What it tried' })).toContainText('EASE');
  await expect(page).toHaveURL(/view=data/);
  await page.goBack();
  await button(page, 'See how good it is').click();
  await expect(verdict(page)).toContainText('best-seller list');
});

test('the downloads hold what the page shows', async ({ page }) => {
  await visitWith(page, '/', ['shop.csv', simulated({ user: 'private-' })]);
  await chooseUser(page, 'private-7');
  await slider(page).fill('1');
  const shown = await titles(page);

  const svg = await download(page, button(page, 'Download as SVG'));
  expect(svg.name).toBe('popular-items-by-rank.svg');
  const words = await page.evaluate(
    (text) =>
      [...new DOMParser().parseFromString(text, 'image/svg+xml').querySelectorAll('svg text')].map(
        (node) => node.textContent,
      ),
    String(svg.bytes),
  );
  expect(words.join()).toMatch(/Popular items by rank.*shop.csv.*nᵤ = 100%.*No steering/);

  await show(page, 'Downloads');
  const rows = await downloadedRows(page, 'Recommendations as CSV');
  expect(rows).toHaveLength(1200);
  expect(rows.filter(({ user }) => user === 'private-7').map(({ item }) => item)).toEqual(shown);

  const [model, baseline] = await downloadedRows(page, 'Metrics as CSV');
  expect([model.method, baseline.method]).toEqual(['covariance', 'popular']);
  expect(Number(baseline.recall)).toBeGreaterThan(0);

  await button(page, 'See it and download it').click();
  await method(page).selectOption('covariance');
  await idle(page);
  const saved = await download(page, button(page, 'Model file'));
  await expect(page.getByText(`<covarec-list model="${saved.name}"`).first()).toBeAttached();
  const { loadModel } = await import('../dist/node.js');
  const again = await loadModel(new Uint8Array(saved.bytes));
  expect(again.info).toMatchObject({ method: 'covariance', users: 0 });
  expect(await again.recommendFor([shown[0]])).toHaveLength(10);
});

test('a click log is offered the split by sessions, and the comparison runs it', async ({ page }) => {
  // Simulated sessions of four clicks on consecutive items. The first five users return at the end.
  const clicks = Array.from({ length: 2400 }, (_, click) => {
    const session = click >> 2;
    return `s${session % 595},i${(7 * session + (click % 4)) % 101},${1.7e9 + 3600 * session + (click % 4)}`;
  });
  await visitWith(page, '/?view=compare', ['clicks.csv', ['user,item,time', ...clicks].join('\n')]);
  const warning = page.locator('.split-warning');
  await expect(warning).toContainText(/can test only \d+ of \d+ users.*as in a click log/s);
  await button(warning, /^Hide the latest visits/).click();
  await expect(page.getByRole('combobox', { name: 'What to hide' })).toHaveValue('sessions');
  await button(page, 'Compare the methods').click();
  await idle(page);
  await expect(warning).toHaveCount(0);
  await expect(verdict(page)).toContainText(/Verdict.*times as high/s);
});
