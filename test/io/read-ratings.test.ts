import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { describe, expect, test } from 'vitest';
import { engineStatus, readRatings, train } from '../../src/index.ts';
import { resolveDataPath, resolveFixturePath, REAL_DATA } from '../support/data.ts';
import { toBytes, createWorkbook, createZip } from './support.ts';

const resolveInput = (name) => resolveFixturePath(`inputs/${name}`);
const getErrorCode = (promise) =>
  promise.then(
    () => 'no error',
    (error) => error.code,
  );

describe('the sample inputs', () => {
  test.each(Object.entries(JSON.parse(readFileSync(resolveInput('expected.json'), 'utf8'))))(
    '%s',
    async (name, expected) => {
      expect((await readRatings(resolveInput(name))).summary).toMatchObject(expected);
    },
  );

  test("an export alone is one person's ratings", async () => {
    await expect(readRatings(resolveInput('imdb-export.csv'))).rejects.toThrow("one person's ratings");
  });
});

describe('real data', REAL_DATA, () => {
  test.each([
    ['filmtrust/ratings.txt', 35_494, 1508, 2071],
    ['filmtrust/filmtrust.zip', 35_494, 1508, 2071],
    ['ciao/ratings.csv', 102_616, 7007, 19_963],
    ['movielens-small/movies.csv movielens-small/ratings.csv', 100_836, 610, 9724],
    ['movielens-small/ml-latest-small.zip', 100_836, 610, 9724],
    ['goodbooks/ratings.csv goodbooks/books.csv', 10_259, 269, 2541],
    ['online-retail/orders.csv.gz', 265_220, 4326, 3649],
    ['beauty/sequences.txt beauty/items.csv', 198_502, 22_363, 12_101],
    ['gowalla/train.txt.gz', 810_128, 29_858, 40_981],
    ['gowalla/train.txt.gz gowalla/test.txt.gz', 1_027_370, 29_858, 40_981],
    ['groceries/baskets.csv', 43_367, 9835, 169],
    ['forms/online-retail-day.csv', 1772, 95, 941],
    // One row, the only one of its user and its item, has quotes escaped with backslashes and is skipped.
    ['forms/book-crossing.csv', 39_267, 4286, 29_247],
    ['forms/jester-wide.csv', 21_228, 300, 100, { layout: 'grid', missing: 99 }],
    [
      'forms/jester-wide.csv',
      21_228,
      300,
      100,
      { layout: 'grid', missing: 99, columns: { user: null }, ignoreItems: [1] },
    ],
    ['forms/ciaodvd-six-columns.txt', 1959, 1205, 98, { columns: { rating: 5 } }],
    ['forms/amazon-item-first.csv', 546, 535, 22, { columns: { item: 1, user: 2 } }],
  ])('%s', async (names, ratings, users, items, options = {}) => {
    const { summary } = await readRatings(names.split(' ').map(resolveDataPath), options);
    expect(summary).toMatchObject({ ratings, users, items });
  });

  test('files that need options report it', async () => {
    for (const name of ['jester-wide.csv', 'ciaodvd-six-columns.txt'])
      expect(await getErrorCode(readRatings(resolveDataPath(`forms/${name}`)))).toBe('AMBIGUOUS_FILE');
    expect(
      (await readRatings(resolveDataPath('forms/amazon-item-first.csv'))).summary.notes.join(),
    ).toContain('swap');
  });

  test('exports match by the ids in links.csv and books.csv', async () => {
    const films = await readRatings(resolveDataPath('movielens-small/ml-latest-small.zip'));
    const film = await films.matchExport(
      toBytes('Const,Your Rating,Title,Year\ntt0114709,9,Another Name,1900'),
    );
    expect(film.history).toMatchObject([{ item: '1', liked: true }]);
    const books = await readRatings(
      ['books.csv', 'ratings.csv'].map((name) => resolveDataPath(`goodbooks/${name}`)),
    );
    const book = await books.matchExport(toBytes('Book Id,Title,My Rating\n3,Another Name,5'));
    expect(book.history).toMatchObject([{ item: '2', liked: true }]);
  });
});

describe('sources', () => {
  const path = resolveFixturePath('reference/ratings.csv');
  const text = readFileSync(path, 'utf8');
  const [header, ...rows] = text
    .trim()
    .split('\n')
    .map((line) => line.split(','));

  test('re-encoding a file changes no recommendation', async () => {
    const computeLists = async (source) =>
      (await train(await readRatings(source), { rank: 3 })).recommendAll();
    const expected = await computeLists(path);
    const german = [header, ...rows].map((cells) => cells.join(';').replace('.', ',')).join('\r\n');
    for (const source of [
      new Blob([`\ufeffsep=;\r\n${german}\r\n;;\r\n`]),
      Buffer.from(`\ufeff${text.replaceAll(',', '\t')}`, 'utf16le'),
      toBytes(
        rows
          .toReversed()
          .map((cells) => `"${cells.join('","')}"`)
          .join('\r'),
      ),
      createWorkbook({ sheet: [header, ...rows] }),
      rows.map(([user, item, rating]) => ({ user, item, rating: Number(rating) })),
    ])
      expect(await computeLists(source)).toEqual(expected);
  });

  test('records are validated like rows', async () => {
    const ratings = await readRatings([
      { user: 1, item: '# 1', rating: 2, time: new Date(2e12) },
      { user: '1', item: '# 1', rating: 5, time: '2001-01-01' },
      { user: 2, item: 'x', rating: NaN },
      { user: null, item: 'x', rating: 1 },
    ]);
    expect(ratings.summary).toMatchObject({ ratings: 1, max: 2, skipped: 2, duplicates: 1 });
    expect((await readRatings([{ user: 1, item: 2 }])).summary.kind).toBe('events');
  });

  test('a URL is read, and a truncated download is an error', async () => {
    const server = createServer((request, response) => {
      if (request.url === '/complete') return response.end(text);
      response.write(text, () => response.destroy());
    });
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    const createUrl = (name) => new URL(`http://127.0.0.1:${server.address().port}/${name}`);
    try {
      expect((await readRatings(createUrl('complete'))).summary.ratings).toBe(rows.length);
      expect(await getErrorCode(readRatings(createUrl('truncated')))).toBe('FETCH_FAILED');
    } finally {
      server.close().closeAllConnections();
    }
  });

  test('a source that is neither a file nor records is rejected', async () => {
    const sources = [undefined, [], [[1, 2]], [path, {}], 7, resolveFixturePath('absent.csv')];
    expect(await Promise.all(sources.map((source) => getErrorCode(readRatings(source))))).toEqual([
      ...['BAD_OPTION', 'NOT_RATINGS', 'NOT_RATINGS', 'NOT_RATINGS', 'BAD_OPTION', 'UNREADABLE_FILE'],
    ]);
  });

  test('a read reports progress, and a canceled read leaks no handle', async () => {
    const large = toBytes(`user,item\n${'1,2\n'.repeat(2_000_000)}`);
    const before = await engineStatus();
    const controller = new AbortController();
    const onProgress = ({ fraction }) => fraction < 1 && controller.abort();
    expect(await getErrorCode(readRatings(large, { signal: controller.signal, onProgress }))).toBe(
      'CANCELED',
    );
    expect((await engineStatus()).handles).toBeLessThanOrEqual(before.handles);
  });
});

describe('the handle', async () => {
  const films = await readRatings([
    toBytes(
      'user,item,rating\nann,1,3\nann,2,5\nann,3,4\njoanna,2,4\njoanna,4,1\nAnnie,2,2\nAnnie,5,4\nbo,5,4',
    ),
    toBytes(
      'movieId,title,genres\n1,"Fog, The (1999)",Drama\n2,The Fog Returns (2003),Drama|War\n3,"Fog, The (1960)",\n4,Amélie & Tin (Le destin) (2001),War\n5,Befogged (2010),War',
    ),
  ]);
  const joinIds = (list) => list.map((entry) => entry.user ?? entry.item).join();

  test('finds users and items, best match first', async () => {
    expect(joinIds(await films.findUsers('ann'))).toBe('ann,Annie,joanna');
    expect(await films.findUsers('', { count: 1 })).toEqual([{ user: 'Annie', ratings: 2 }]);
    expect(joinIds(await films.findItems('fog'))).toBe('1,3,2,5');
    expect(joinIds(await films.findItems('the fog 1960'))).toBe('3');
    expect(joinIds(await films.findItems('AMELIE'))).toBe('4');
    expect(joinIds(await films.findItems('', { count: 2 }))).toBe('2,5');
    expect(await getErrorCode(films.findItems('', { count: 0 }))).toBe('BAD_OPTION');
  });

  test('gives a history, highest first', async () => {
    expect(await films.history('ann', { count: 2 })).toMatchObject([
      { item: '2', rating: 5 },
      { item: '3', rating: 4 },
    ]);
    expect(await getErrorCode(films.history('nobody'))).toBe('UNKNOWN_USER');
  });

  test('gives a profile', async () => {
    expect(await films.profile()).toEqual({
      longTail: [3, 2, 1, 1, 1].map((ratings, index) => ({ rank: index + 1, ratings })),
      ratingsPerUser: [
        { from: 1, to: 1, users: 1 },
        { from: 2, to: 3, users: 3 },
      ],
      values: [1, 1, 1, 4, 1].map((ratings, index) => ({ value: index + 1, ratings })),
      categories: [
        { category: 'War', items: 3 },
        { category: 'Drama', items: 2 },
      ],
      attributes: [
        { name: 'title', type: 'text' },
        { name: 'category', type: 'categories' },
      ],
      newItems: [],
      hasTimes: false,
      hasOrder: false,
      hasTitles: true,
    });
  });

  test('keeps the profile of many items and values small', async () => {
    const records = Array.from({ length: 5000 }, (_, item) => ({ user: 1, item, rating: item / 7 }));
    const { longTail, values } = await (await readRatings(records)).profile();
    expect([longTail.length, longTail.at(-1).rank]).toEqual([200, 5000]);
    expect(values.map(({ ratings }) => ratings)).toEqual(Array(20).fill(250));
  });

  test('matches an export by title and year', async () => {
    const names = 'Date,Name,Year,Letterboxd URI';
    const file = createZip({
      'watched.csv': `${names}\n,Befogged,2010,`,
      'ratings.csv': `${names},Rating\n,The Fog,1960,,4.5\n,Amelie and Tin,2002,,1\n,The Fog,1980,,5`,
    });
    expect(await films.matchExport(file)).toMatchObject({
      site: 'Letterboxd',
      history: [
        { item: '3', liked: true },
        { item: '4', liked: false },
        { item: '5', liked: false, unrated: true },
      ],
      unmatched: ['The Fog (1980)'],
    });
    expect(await getErrorCode(films.matchExport(resolveInput('duplicates.csv')))).toBe('NOT_RATINGS');
  });

  test('throws DISPOSED after dispose()', async () => {
    await films.dispose();
    expect(await getErrorCode(films.profile())).toBe('DISPOSED');
  });
});
