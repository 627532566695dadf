import { resolveDataPath, resolveFixturePath, hasData } from '../test/support/data.ts';
import { idle, like, show, visit } from './support/actions.ts';
import { drop, visitWith } from './support/files.ts';
import { button, list, loaded, method, picks, titles } from './support/locators.ts';
import { simulated } from './support/simulated.ts';
import { expect, test } from './support/test.ts';

test('each like changes the list, and a dislike only rules its item out', async ({ page }) => {
  await visit(page, '/?view=me');
  await expect(method(page)).toHaveValue('ease');
  await expect(page.getByText('This list uses EASE')).toBeVisible();
  let before = await titles(page);
  for (const words of ['toy story', 'the shining']) {
    const title = await like(page, words);
    expect(await titles(page)).not.toEqual(before);
    await expect(list(page)).toContainText(`Because you liked ${title.replace(/ \(\d+\)/, '')}`);
    before = await titles(page);
  }
  await button(list(page), `Not for me: ${before[0]}`).click();
  await expect.poll(async () => (await titles(page)).slice(0, 9)).toEqual(before.slice(1));

  await method(page).selectOption('covariance');
  await expect(page.getByText('uses the method that you chose')).toBeVisible();
  await idle(page);
  expect((await titles(page)).slice(0, 9)).not.toEqual(before.slice(1));
});

test("one person's export becomes the visitor, and shows what did not match", async ({ page }) => {
  const films = 'item,title\ni0,"Matrix, The (1999)"\ni1,Heat (1995)\ni2,Alien (1979)';
  const diary = [
    'Date,Name,Year,Letterboxd URI,Rating',
    '2024-01-01,The Matrix,1999,https://boxd.it/a,5',
    '2024-01-02,Heat,1995,https://boxd.it/b,1',
    '2024-01-03,Tin Orchard,1994,https://boxd.it/c,4',
  ];
  await visitWith(page, '/', ['ratings.csv', simulated()], ['films.csv', films]);
  await show(page, 'Recommend for me');
  await like(page, 'alien');
  await drop(page, ['letterboxd.csv', diary.join('\n')]);
  await expect(picks(page)).toHaveCount(3);
  await button(page, 'Undo the import').click();
  await expect(picks(page)).toHaveText(['Alien (1979)']);

  await show(page, 'Recommendations');
  await drop(page, ['letterboxd.csv', diary.join('\n')]);
  await expect(page.getByText('2 of 3 titles matched')).toBeVisible();
  await expect(button(page, 'Remove The Matrix (1999), liked')).toBeVisible();
  await expect(button(page, 'Remove Heat (1995), ruled out')).toBeVisible();
  await expect(list(page)).toContainText('Because you liked The Matrix');
  await page.getByText('1 did not match').click();
  await expect(page.getByText('Tin Orchard')).toBeVisible();

  await drop(page, resolveFixturePath('inputs/imdb-export.csv'));
  await expect(page.getByText('0 of 3 titles matched')).toBeVisible();
  await drop(page, ['letterboxd.csv', diary.join('\n')]);
  await expect(picks(page)).toHaveCount(3);
  await expect(loaded(page)).toContainText('1,440 ratings');

  await button(page, 'Clear them').click();
  await expect(picks(page)).toHaveCount(0);
  await button(page, 'Bring back 3 picks').click();
  await expect(picks(page)).toHaveCount(3);
});

test("Letterboxd's whole archive gives a list without what was watched", async ({ page }) => {
  await visitWith(page, '/', resolveFixturePath('inputs/exports/letterboxd.zip'));
  await expect(loaded(page)).toContainText('Sample');
  await expect(page.getByText(/\d\d of 4\d titles matched/)).toBeVisible();
  await expect(page.getByText('without a rating')).toBeVisible();
  await expect(list(page)).toContainText('Because you liked');
  const had = await picks(page).allInnerTexts();
  expect((await titles(page)).filter((title) => had.some((pick) => pick.trim() === title))).toEqual([]);
});

test('a double click on a heart likes one title', async ({ page }) => {
  await visit(page, '/?view=me');
  const [first] = await titles(page);
  await button(list(page), `Like: ${first}`).dblclick({ delay: 150 });
  await idle(page);
  await expect(picks(page)).toHaveText([first]);
});

test('MovieLens: five animated films bring more of them', async ({ page }) => {
  test.skip(!hasData);
  await visitWith(page, '/?view=me', resolveDataPath('movielens-small/ml-latest-small.zip'));
  for (const words of ['toy story 1995', 'finding nemo', 'monsters inc', 'lion king 1994', 'shrek 2001'])
    await like(page, words);
  await expect(picks(page)).toHaveCount(5);
  const genres = await list(page).locator('.genres').allInnerTexts();
  expect(genres.filter((text) => text.includes('Animation')).length).toBeGreaterThanOrEqual(6);
});
