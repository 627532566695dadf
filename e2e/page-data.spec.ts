import { resolveDataPath, resolveFixturePath, hasData } from '../test/support/data.ts';
import { idle, openData, show, visit } from './support/actions.ts';
import { drop, standIn, visitWith } from './support/files.ts';
import { button, figure, list, loaded, numbers } from './support/locators.ts';
import { simulated, simulatedRows, titled } from './support/simulated.ts';
import { expect, test } from './support/test.ts';

const SMALL = '1,440 ratings · 120 users · 60 items';
const column = (page, position) => page.getByRole('combobox', { name: `Use of column ${position}` });

test('the preview shows what each column was taken for, and changes it', async ({ page }) => {
  await visitWith(page, '/?view=data', ['shop.csv', simulated()]);
  for (const [index, role] of ['user', 'item', 'rating'].entries())
    await expect(column(page, index + 1)).toHaveValue(role);
  await expect(page.getByRole('cell', { name: 'u0' }).first()).toBeVisible();
  await button(page, 'Swap users and items').click();
  await expect(loaded(page)).toContainText('60 users · 120 items');
  await expect(column(page, 1)).toHaveValue('item');
  await column(page, 3).selectOption('');
  await button(page, 'Read it this way').click();
  await expect(loaded(page)).toContainText('1,440 interactions · 60 users');
  await idle(page);
  await page.reload();
  await expect(loaded(page)).toContainText('1,440 interactions · 60 users');
});

test('skipped and merged rows are told, with their lines', async ({ page }) => {
  await visitWith(page, '/', resolveFixturePath('inputs/missing-ratings.csv'));
  await button(loaded(page), /rows skipped/).click();
  await expect(page.getByText(/Skipped .*\(lines? 3\b/)).toBeVisible();
  await drop(page, resolveFixturePath('inputs/duplicates.csv'));
  await expect(page.getByText(/Merged 2 rows .*\(lines \d+, \d+\)/)).toBeVisible();
});

test('an ambiguous file asks which column is which', async ({ page }) => {
  const rows = simulatedRows().map((row, index) => row.replace(/,(\d)$/, `,1,${9000 + index},$1,2010-01-01`));
  await visitWith(page, '/', ['six.txt', rows.join('\n')]);
  await expect(page.getByRole('heading', { name: 'How should six.txt be read?' })).toBeVisible();
  await expect(loaded(page)).toContainText('Sample');
  await expect(page.getByRole('alert')).toContainText('in the menus above the columns');
  for (const [position, role] of [
    [1, 'user'],
    [2, 'item'],
    [5, 'rating'],
  ])
    await column(page, position).selectOption(role);
  await button(page, 'Read it this way').click();
  await expect(loaded(page)).toContainText(SMALL);
  await expect(page.getByRole('heading', { name: 'How should' })).toHaveCount(0);
});

test("a grid is asked about in the page's words, and can be turned around", async ({ page }) => {
  const grid = Array.from({ length: 12 }, (_, user) => [
    100 + user,
    ...Array.from({ length: 7 }, (_, item) => ((user + item) % 3 ? 1 + ((user * item) % 5) : '')),
  ]);
  await visitWith(page, '/?view=data', ['grid.csv', grid.join('\n')]);
  await expect(page.getByRole('alert')).toContainText('set “Layout” to “A grid”');
  await expect(page.getByRole('alert')).not.toContainText(/"(layout|missing|columns)"/);
  const asking = page.getByRole('region', { name: 'How should' });
  await asking.getByRole('combobox', { name: 'Layout' }).selectOption('A grid');
  await button(asking, 'Read it this way').click();
  await expect(loaded(page)).toContainText('12 users · 7 items');
  await button(page, 'Swap users and items').click();
  await expect(loaded(page)).toContainText('7 users · 12 items');
  await button(page, 'Swap users and items').click();
  await expect(loaded(page)).toContainText('12 users · 7 items');
});

test('a doubtful reading is told beside the results, until it is put right', async ({ page }) => {
  const itemFirst = Array.from({ length: 300 }, (_, n) => `B${n % 10},A${n % 285},${1 + (n % 5)}`);
  const warning = page.getByText('may have been misread');
  await visit(page);
  await expect(warning).toHaveCount(0);
  await drop(page, ['reviews.csv', itemFirst.join('\n')]);
  await expect(warning).toBeVisible();
  await button(page, 'Check the reading').click();
  await button(page, 'Swap users and items').click();
  await expect(loaded(page)).toContainText('285 users · 10 items');
  await show(page, 'Recommendations');
  await expect(warning).toHaveCount(0);

  await drop(page, ['full.csv', ',a,b,c,d\nann,1,9,3,2\nbob,9,2,4,9\ncy,5,1,9,3']);
  await expect(page.getByText(/Every cell holds a rating.*fill in/)).toBeVisible();
  await button(page, 'Dismiss').click();
  await expect(warning).toHaveCount(0);
});

test('titles join the data on show, however they come, and can be removed', async ({ page }) => {
  const file = (name, text) => ({ name, mimeType: 'application/vnd.ms-excel', buffer: Buffer.from(text) });
  await visit(page);
  await button(page, 'Open your data').click();
  await page
    .getByLabel('Choose files')
    .setInputFiles([file('books.csv', titled('Book')), file('ratings.csv', simulated())]);
  await expect(list(page)).toContainText(/Book \d/);
  await drop(page, ['ratings.csv', simulated()]);
  await expect(list(page)).toContainText(/Book \d/);

  await drop(page, ['films.csv', titled('Film', 'id,title')]);
  await expect(list(page)).toContainText(/Film \d/);
  await button(page, 'Remove it').click();
  await expect(list(page)).toContainText(/Book \d/);

  await show(page, 'Data and model');
  await button(page, 'Remove books.csv').click();
  await idle(page);
  await page
    .getByLabel('Add a titles file')
    .setInputFiles(file('more.csv', simulated({ seed: 2, user: 'v' })));
  await expect(page.getByRole('alert')).toContainText('more.csv holds ratings, not titles');
  await page.getByLabel('Add a titles file').setInputFiles(file('songs.csv', titled('Song')));
  await expect(page.getByRole('list', { name: 'Files' }).locator('bdi')).toHaveText([
    'songs.csv',
    'ratings.csv',
  ]);
  await expect(loaded(page)).toContainText(SMALL);

  await drop(page, ['countries.csv', 'code,name\nFR,France\nPE,Peru\nJP,Japan\nKE,Kenya']);
  await openData(page, /ratings.csv/);
  await expect(loaded(page)).toContainText(SMALL);
  await show(page, 'Recommendations');
  await expect(list(page)).toContainText(/Song \d/);
});

test('a refused table opens the editor, which reaches every column and the encoding', async ({ page }) => {
  const filler = Array(60).fill('x');
  const rows = simulatedRows().map((row) => {
    const [user, item] = row.split(',');
    return [...filler, user, item, `\xc4\xee\xec ${item}`].join(',');
  });
  const head = Array.from({ length: 63 }, (_, n) => `f${n}x`).join(',');
  await visitWith(page, '/', ['wide.csv', Buffer.from([head, ...rows].join('\n'), 'latin1')]);
  const asking = page.getByRole('region', { name: 'How should wide.csv be read?' });
  for (const [position, role] of [
    [61, 'user'],
    [62, 'item'],
    [63, 'title'],
  ])
    await column(page, position).selectOption(role);
  await asking.getByRole('combobox', { name: 'Text encoding' }).selectOption('windows-1251');
  await button(page, 'Read it this way').click();
  await expect(list(page)).toContainText(/Дом i\d/);

  await drop(page, ['totals.csv', 'product,title,avg_rating\nq1,One,4.5\nq2,Two,3.5\nq3,Three,2.5']);
  await drop(page, ['one.csv', 'names\nann\nbo\ncy']);
  await expect(page.getByRole('region', { name: 'How should one.csv be read?' })).toBeVisible();
});

test('items are left out by name, and a shared link carries the corrections', async ({ page }) => {
  await standIn(page, (url) =>
    url.endsWith('names.csv') ? titled('Book').replace('Book 7', 'GIFT NOTE') : simulated(),
  );
  await visit(page, '/?view=data&data=https://data.test/shop.csv&data=https://data.test/names.csv');
  await column(page, 3).selectOption('');
  await button(page, 'Read it this way').click();
  await page.getByRole('searchbox').fill('gift');
  await button(page, 'Leave out GIFT NOTE').click();
  await expect(loaded(page)).toContainText(/interactions · 120 users · 59 items/);
  await show(page, 'Downloads');
  const link = await page.getByRole('region', { name: 'Share' }).locator('pre').innerText();
  await show(page, 'Data and model');
  await button(page, 'Take back GIFT NOTE').click();
  await expect(loaded(page)).toContainText('60 items');
  await visit(page, link);
  await expect(loaded(page)).toContainText(/interactions · 120 users · 59 items/);
  await visit(page, '/?data=https://data.test/shop.csv&read=[');
  await expect(page.getByRole('alert')).toContainText('damaged');
});

test('postage is left out with one click', async ({ page }) => {
  const names = Array.from({ length: 60 }, (_, n) => `i${n},${n ? `Product ${n}` : 'Postage'}`);
  await visitWith(
    page,
    '/',
    ['orders.csv', simulated().replace('rating', 'quantity')],
    ['products.csv', ['item,title', ...names].join('\n')],
  );
  await button(page, 'Leave them out').click();
  await expect(loaded(page)).toContainText('59 items');
  await expect(button(page, 'Leave them out')).toHaveCount(0);
  await show(page, 'Data and model');
  await expect(page.getByRole('list', { name: 'Left out' })).toHaveText('Postage');
});

test('dismissing a doubt about the reading leaves the warning about postage', async ({ page }) => {
  const rows = Array.from({ length: 300 }, (_, n) => `B${n % 10},${n % 9 ? `A${n % 285}` : 'Postage'}`);
  await visitWith(page, '/', ['orders.csv', rows.join('\n')]);
  await expect(page.getByText('may have been misread')).toBeVisible();
  await button(page, 'Dismiss').click();
  await expect(button(page, 'Leave them out')).toBeVisible();
});

test('a link that hangs says what it waits for, and gives up', async ({ page }) => {
  await page.clock.install();
  await page.route(/^https:/, () => {});
  await page.goto('/?data=https://data.test/slow.csv');
  await expect(loaded(page)).toContainText('Waiting for data.test');
  await page.clock.fastForward(21_000);
  await expect(page.getByRole('alert')).toContainText('sent nothing for 20 seconds');
  await expect(loaded(page)).toContainText('Sample');
});

test('a zip is read as downloaded', async ({ page }) => {
  test.skip(!hasData);
  await visitWith(page, '/', resolveDataPath('filmtrust/filmtrust.zip'));
  await expect(loaded(page)).toContainText('35,494 ratings');
});

test('public data and other addresses are fetched on the click, and only then', async ({ page }) => {
  const asked = await standIn(page, (url) =>
    url.endsWith('books.csv') ? 'item,title\ni0,Emma\ni1,Ulysses' : simulated(),
  );
  await visit(page);
  await button(page, 'Open your data').click();
  expect(asked).toEqual([]);
  await button(page, /goodbooks-10k/).click();
  await expect(loaded(page)).toContainText(new RegExp(`goodbooks-10k.*${SMALL}`, 's'));
  expect(asked.map((url) => url.split('/').pop()).sort()).toEqual(['books.csv', 'ratings.csv']);

  await button(page, 'Open your data').click();
  await page.getByLabel('web address').fill('https://data.test/shop.csv');
  await button(page, 'Fetch').click();
  await expect(loaded(page)).toContainText('shop.csv');
  await idle(page);
  await page.reload();
  await expect(loaded(page)).toContainText('shop.csv');
  expect(asked).toHaveLength(3);
});

test('a failed fetch says so, and offers the link', async ({ page, tolerated }) => {
  tolerated.push(/Failed to load resource/);
  await standIn(page, () => undefined);
  await visit(page, '/?data=https://data.test/gone.csv');
  await expect(page.getByRole('alert').getByRole('link')).toHaveAttribute(
    'href',
    'https://data.test/gone.csv',
  );
  await button(page, 'Open your data').click();
  await button(page, /FilmTrust/).click();
  await expect(page.getByRole('alert')).toContainText('Download it yourself');
  await expect(page.getByRole('alert').getByRole('link')).toHaveAttribute('href', /filmtrust\.zip$/);
  await expect(loaded(page)).toContainText('Sample');

  await visit(page, '/?data=javascript:alert(1)');
  await expect(page.getByRole('alert')).toContainText('must be a web address');
  await expect(page.getByRole('alert').getByRole('link')).toHaveCount(0);
});

test('a ?data= link opens its file, and leaves what is stored alone', async ({ page }) => {
  await standIn(page, () => simulated({ users: 80 }));
  await visitWith(page, '/', ['mine.csv', simulated()]);
  await visit(page, '/?data=https://data.test/linked.csv&view=data');
  await expect(loaded(page)).toContainText('80 users');
  await button(page, 'Swap users and items').click();
  await expect(loaded(page)).toContainText('80 items');
  await idle(page);
  await visit(page);
  await expect(loaded(page)).toContainText(new RegExp(`mine.csv.*${SMALL}`, 's'));
});

test("the data's shape and NMF's components are shown", async ({ page }) => {
  await visitWith(page, '/?view=data&rank=6', ['shop.csv', simulated()]);
  const total = async (name) =>
    (await numbers(figure(page, name))).reduce((sum, [, count]) => sum + Number(count.replace(',', '')), 0);
  expect(await total('Ratings per user')).toBe(120);
  expect(await total('Rating values')).toBe(1440);
  const tail = (await numbers(figure(page, 'The long tail'))).map(([, count]) => Number(count));
  expect(tail).toEqual(tail.toSorted((a, b) => b - a));
  expect(tail[0]).toBeGreaterThan(tail.at(-1));
  await button(page, /tastes that NMF finds/).click();
  await expect(page.getByRole('list', { name: 'Taste' })).toHaveCount(6);
  await expect(page.getByRole('list', { name: 'Taste 1' }).getByRole('listitem')).toHaveCount(6);
});
