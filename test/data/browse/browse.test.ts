import { describe, expect, test } from 'vitest';
import { readRatings } from '../../../src/index.ts';
import { resolveDataPath, resolveFixturePath, REAL_DATA } from '../../support/data.ts';
import { toBytes, createZip } from '../../io/support.ts';

/** Data in which two users have had each of the catalog's items. */
function listing(head, rows) {
  const ratings = rows.flatMap((row) => ['ann', 'bo'].map((user) => `${user},${row.split(',')[0]},4`));
  return readRatings(
    [
      ['user,item,rating', ...ratings],
      [head, ...rows],
    ].map((lines) => toBytes(lines.join('\n'))),
  );
}

const films = await listing('item,title', [
  '1,Star Tours: Episode IV - A New Road (1977)',
  '2,Star Tours: Episode V - The Ferry Turns Back (1980)',
  '3,Old Dog (2003)',
  '4,Olddog (2013)',
  '5,Spider-Mole (2002)',
  '6,WALL·Y (2008)',
  '7,300 (2007)',
  '8,Swallow (2001)',
  '9,Tin: North (1990)',
  '10,Tin: South (1990)',
  '300,Harbor (1996)',
  '3000,Lantern (1997)',
]);
const books = await listing('item,title,authors', [
  '1,Harbor,Ann Reed',
  '2,"Lantern (Lights, #2)","J.K. Moss, Bo Lind"',
  '3,Old Dog,Cy Hale',
]);
const LETTERBOXD = 'Date,Name,Year,Letterboxd URI';
const ids = (list) => list.map(({ item }) => item).join();
const matched = async (data, head, ...rows) =>
  ids((await data.matchExport(toBytes([head, ...rows].join('\n')))).history);

describe('an export', () => {
  test.each([
    ['Star Tours,1977', '1'],
    ['The Ferry Turns Back,1980', '2'],
    ['Star Tours: The Ferry Turns Back,1980', '2'],
    ['Olddog,2003', '3'],
    ['Olddog,2013', '4'],
    ['Star Tours,1978', ''],
    ['Tin,1990', ''],
  ])('matches the film %s to "%s"', async (film, item) => {
    expect(await matched(films, `${LETTERBOXD},Rating`, `,${film},,4`)).toBe(item);
  });

  test('rules out what was watched, takes likes, and passes over the watchlist', async () => {
    const file = createZip({
      'watchlist.csv': `${LETTERBOXD}\n,Swallow,2001,`,
      'watched.csv': `${LETTERBOXD}\n,Harbor,1996,\n,Lantern,1997,\n,300,2007,`,
      'likes/films.csv': `${LETTERBOXD}\n,Lantern,1997,\n,300,2007,`,
      'deleted/diary.csv': `${LETTERBOXD},Rating\n,Swallow,2001,,5`,
      'ratings.csv': `${LETTERBOXD},Rating\n,300,2007,,1`,
    });
    const { history } = await films.matchExport(file);
    expect(history.map(({ item, liked, unrated }) => [item, liked, unrated])).toEqual([
      ['7', false, undefined],
      ['3000', true, undefined],
      ['300', false, true],
    ]);
  });

  test("of books matches neither films nor another author's book", async () => {
    const head = 'Book Id,Title,Author,My Rating,Exclusive Shelf';
    const rows = [
      '91,Harbor,Di Frost,5,read',
      '92,Lantern,J. K. Moss,0,read',
      '93,Old Dog,Cy Hale,0,to-read',
    ];
    expect(await matched(books, head, ...rows)).toBe('2');
    expect(await matched(films, head, ...rows)).toBe('');
    expect(await matched(books, `${LETTERBOXD},Rating`, ',Harbor,1996,,4')).toBe('');
  });

  test('of a series matches no film', async () => {
    const rows = ['tt1,9,Harbor,TV Series,1996', 'tt2,9,Lantern,Movie,1997'];
    expect(await matched(films, 'Const,Your Rating,Title,Title Type,Year', ...rows)).toBe('3000');
  });

  test('from Letterboxd finds all that MovieLens holds', REAL_DATA, async () => {
    const movieLens = await readRatings(resolveDataPath('movielens-small/ml-latest-small.zip'));
    const { history, unmatched } = await movieLens.matchExport(
      resolveFixturePath('inputs/exports/letterboxd.zip'),
    );
    expect(history.map(({ item }) => item)).toEqual(expect.arrayContaining(['260', '1196', '27773']));
    // Those are later than the data.
    expect(unmatched.filter((title) => Number(/\((\d+)\)$/.exec(title)[1]) < 2019)).toEqual([]);
  });
});

test.each([
  ['spidermole', '5'],
  ['wally', '6'],
  ['wall', '6,8'],
  ['300', '7,300'],
])('the search for "%s" finds %s', async (text, items) => {
  expect(ids(await films.findItems(text))).toBe(items);
});

test('stepping to the next user visits each once, numbers in their order', async () => {
  const ratings = await readRatings(Array.from({ length: 120 }, (_, n) => ({ user: n + 1, item: n % 3 })));
  const visited = [];
  for (let user = '120'; visited.length < 120; visited.push(Number(user)))
    ({ user } = await ratings.nextUser(user));
  expect(visited).toEqual(Array.from({ length: 120 }, (_, n) => n + 1));
});
