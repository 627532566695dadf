import { createReadStream, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readRatings } from '../../../src/index.ts';
import { formatShopCsv, generateOrderLines, SHOP_FORMATS } from '../shops.ts';
import { toBytes, checkWithSeeds, readFiles, readIncrementally } from '../support.ts';

const RECORDS = [
  { user: 'a', item: 7, rating: 4 },
  { user: 'a', item: 8, rating: 2.5 },
  { user: 'b', item: 7, rating: 1 },
];
const CSV = 'user,item,rating\na,7,4\na,8,2.5\nb,7,1\n';
const readErrorCode = (source, options = {}) =>
  readRatings(source, options).then(
    () => 'no error',
    ({ code }) => code,
  );

async function readAsText(source, options = {}) {
  const ratings = await readRatings(source, options);
  const users = (await ratings.findUsers('')).map(({ user }) => user).sort();
  const rows = await Promise.all(users.map((user) => ratings.history(user)));
  return rows
    .flatMap((row, index) => row.map(({ item, rating }) => `${users[index]} ${item} ${rating}`))
    .join('; ');
}

async function* toAsyncIterable(values) {
  yield* values;
}

function createDirectory(files) {
  const directory = mkdtempSync(join(tmpdir(), 'covarec-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(join(directory, name, '..'), { recursive: true });
    writeFileSync(join(directory, name), content);
  }
  return directory;
}

test.each(
  Object.entries({
    columns: () => ({
      user: ['a', 'a', 'b'],
      item: Uint8Array.of(7, 8, 7),
      rating: Float32Array.of(4, 2.5, 1),
    }),
    'columns under other names': () => ({
      sku: BigInt64Array.of(7n, 8n, 7n),
      customer_id: ['a', 'a', 'b'],
      stars: [4, 2.5, 1],
    }),
    "a database's rows": () =>
      RECORDS.map(({ user, item, rating }) => ({ stars: rating, product_id: item, email: user })),
    'records with more fields': () => RECORDS.map((record) => ({ ...record, price: 3, save() {} })),
    'a web stream': () => new Blob([CSV]).stream(),
    "Node's stream": () =>
      createReadStream(join(createDirectory({ 'a.csv': CSV }), 'a.csv'), { highWaterMark: 5 }),
    'chunks of text': () => toAsyncIterable([CSV.slice(0, 20), CSV.slice(20)]),
    'records, singly and in pages': () => toAsyncIterable([RECORDS[0], RECORDS.slice(1)]),
    'a file and records': () => [toBytes(CSV.slice(0, -6)), RECORDS[2]],
    'a file and a list of records': () => [[RECORDS[2]], toBytes(CSV.slice(0, -6))],
    'earlier ratings and an updated rating': async () => [
      RECORDS.slice(1),
      await readRatings([RECORDS[0], { ...RECORDS[1], rating: 5 }]),
    ],
    'a directory': () =>
      createDirectory({
        'a.csv': CSV.slice(0, -6),
        '2024/b.csv': 'user,item,rating\nb,7,1',
        '.old/c.csv': 'user,item,rating\nc,7,1',
        _SUCCESS: '',
      }),
  }),
)('the same ratings come from %s', async (_, createSource) => {
  expect(await readAsText(await createSource())).toBe('a 7 4; a 8 2.5; b 7 1');
});

test('records carry titles, orders and events, and may be the catalog', async () => {
  const ratings = await readRatings([
    [
      { user: 'a', order: 1, item: 'x', event: 'purchase', title: 'Mug' },
      { order: 1, item: 'y', event: 'view' },
      { order: 2, item: 'x', event: 'purchase' },
    ],
    [{ item: 'y', title: 'Tray' }],
  ]);
  expect(ratings.summary).toMatchObject({ users: 1, guestOrders: 1, catalogItems: 1 });
  expect(await ratings.history('a')).toMatchObject([
    { item: 'x', title: 'Mug', rating: 1 },
    { item: 'y', title: 'Tray', rating: 0.25 },
  ]);
});

test("`columns` is for the files, and a record's rating is of their kind", async () => {
  const sources = [toBytes('what,who,qty\n7,a,3\n7,b,1'), RECORDS[0]];
  expect(await readAsText(sources, { columns: { user: 'who', item: 'what' } })).toBe('a 7 7; b 7 1');
});

test('invalid sources are rejected', async () => {
  const disposed = await readRatings(RECORDS);
  await disposed.dispose();
  const failingStream = new ReadableStream({ pull: (controller) => controller.error(new Error('cut')) });
  expect(await readErrorCode({ user: [1, 2], item: [1] })).toBe('BAD_OPTION');
  expect(await readErrorCode(toAsyncIterable([toBytes(CSV), RECORDS[0]]))).toBe('BAD_OPTION');
  expect(await readErrorCode(failingStream)).toBe('UNREADABLE_FILE');
  expect(await readErrorCode(toAsyncIterable([CSV]), { signal: AbortSignal.abort() })).toBe('CANCELED');
  expect(await readErrorCode(createDirectory({}))).toBe('NOT_RATINGS');
  expect(await readErrorCode([disposed, RECORDS])).toBe('DISPOSED');
  expect(await readErrorCode([await readRatings(RECORDS), toBytes('%PDF-1.7')])).toBe('NOT_RATINGS');
  expect(await readErrorCode([await readRatings(RECORDS), toBytes('user,item,qty\na,7,1')])).toBe(
    'AMBIGUOUS_FILE',
  );
});

test('appending orders to earlier ratings equals reading all orders at once', () =>
  checkWithSeeds(30, async (random) => {
    const lines = generateOrderLines(random);
    const columns = Object.entries(random.pick(Object.values(SHOP_FORMATS)).columns);
    const earlierLines = lines.filter(({ order }) => order.id < 1008);
    // One purchase is returned.
    const returned = {
      ...earlierLines[0],
      order: { ...earlierLines[0].order, id: 5000, time: 1.8e9 },
      quantity: -1,
      key: 1,
    };
    const [before, after] = [earlierLines, [...lines.slice(earlierLines.length), returned]].map((part) =>
      formatShopCsv(columns, part),
    );
    const { sku, id } = earlierLines[1].product;
    const catalog = `sku,product_id,title,price\n${sku},${id},First,3.5\nHG-99,99,Unsold,4`;
    const pickData = ({ rows, log, items, newItems, summary: { guestOrders, kind } }) => ({
      rows,
      log,
      items,
      newItems,
      guestOrders,
      kind,
    });
    expect(pickData(await readIncrementally({ before, catalog }, { after }))).toEqual(
      pickData(await readFiles({ before, after, catalog })),
    );
  }));
