import { gzipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { detectDelimiter } from '../../../src/io/formats/delimiter.ts';
import { openTables } from '../../../src/io/formats/open.ts';
import { runInJob } from '../../support/job.ts';
import { toBytes, checkWithSeeds, quoteCell, readFiles, createZip } from '../support.ts';

const THREE_RATINGS = 'a x 4; a y 2.5; b x 1';
const readError = (files, options = {}) => readFiles(files, options).catch((error) => error);

/** The rows of a file's table, each as a record of its non-empty fields. */
const scanRecords = (content) =>
  runInJob((job) =>
    openTables(job, [{ name: 'file', chunks: [toBytes(content)] }], {}, async ([table]) => {
      const records = [];
      const row = (cells) =>
        records.push(
          Object.fromEntries(cells.flatMap((cell, index) => (cell ? [[table.names[index], cell]] : []))),
        );
      await table.scan({ addRow: row, rejectRow: () => records.push(null) }, async () => {});
      return records;
    }),
  );

describe("the Netflix Prize's files", () => {
  const blocks = [
    '1:\n7,3,1970-01-02\n8,5,1970-01-03\n',
    '2:\r\n7,1,1970-01-02\r\n9,2,1970-01-02',
    '3:\n8,4,1970-01-02\n',
  ];
  const expected = '7 1 3 86400; 7 2 1 86400; 8 1 5 172800; 8 3 4 86400; 9 2 2 86400';
  const titles = Buffer.from('1,2003,Fog\n2,NULL,"Tin", Salt, and Caf\xe9\n3,1997,1984\n', 'latin1');
  const series = Object.fromEntries(blocks.map((block, index) => [`set/mv_000${index + 1}.txt`, block]));
  const otherFiles = {
    'movie_titles.csv': titles,
    'probe.txt': '1:\n7\n8\n',
    'qualifying.txt': '1:\n7,2005-01-01\n',
  };

  test.each([
    ['one file', { 'all.txt': blocks.join('\n'), ...otherFiles }],
    ['a file for each item', { ...otherFiles, ...series }],
    ['a zip of one file for each item', { 'prize.zip': createZip({ ...series, ...otherFiles }) }],
    [
      'gzipped files',
      {
        'a1.gz': gzipSync(toBytes(blocks[0])),
        'a2.gz': gzipSync(toBytes(blocks[1])),
        'b.txt': blocks[2],
        ...otherFiles,
      },
    ],
  ])('%s', async (_, files) => {
    const { text, items } = await readFiles(files);
    expect(text).toBe(expected);
    expect(items.map(({ title }) => title)).toEqual(['Fog', '"Tin", Salt, and Café', '1984']);
  });

  test('may exceed the file limit', async () => {
    const files = Array.from({ length: 1500 }, (_, item) => [
      `mv_${item}.txt`,
      `${item}:\n1,${1 + (item % 5)}\n2,4\n`,
    ]);
    expect((await readFiles(Object.fromEntries(files))).summary).toMatchObject({
      items: 1500,
      ratings: 3000,
    });
  });

  test("rows above a file's first block belong to no item", async () => {
    const { summary } = await readFiles({ ...series, 'set/mv_0004.txt': '5,5,1970-01-02\n' });
    expect(summary).toMatchObject({ ratings: 5, skipped: 1 });
  });
});

describe('Matrix Market', () => {
  const createFile = (kind, body) => `%%MatrixMarket matrix ${kind}\n% simulated\n\n${body}`;
  test.each([
    ['coordinate real general', '9 9 3\n1 2 4.0e+00\n1  3 2.5\n 2 2 1', '1 2 4; 1 3 2.5; 2 2 1'],
    ['coordinate pattern general', '9 9 3\n1 2\n1 3\n2 2\n', '1 2 1; 1 3 1; 2 2 1'],
    ['coordinate integer symmetric', '2 2 2\n1 1 5\n2 1 3\n', '1 1 5; 1 2 3; 2 1 3'],
  ])('%s', async (kind, body, expected) =>
    expect((await readFiles(createFile(kind, body))).text).toBe(expected),
  );

  test('is rejected if it is dense or truncated', async () => {
    expect((await readError(createFile('array real general', '1 2\n4\n5'))).message).toContain('dense');
    expect((await readError(createFile('coordinate real general', '9 9 4\n1 2 4\n1 3 2\n2 2 1'))).code).toBe(
      'UNREADABLE_FILE',
    );
  });
});

describe('JSON', () => {
  test.each(
    Object.entries({
      columns:
        '{"user":{"0":"a","1":"a","2":"b"},"item":{"0":"x","1":"y","2":"x"},"rating":{"0":4.0,"1":2.5,"2":1.0}}',
      index:
        '{"3":{"user":"a","item":"x","rating":4.0},"5":{"user":"a","item":"y","rating":2.5},"9":{"user":"b","item":"x","rating":1.0}}',
      split:
        '{"columns":["item","user","rating"],"index":[0,1,2],"data":[["x","a",4.0],["y","a",2.5],["x","b",1.0]]}',
      values: '[["a","x",4.0],["a","y",2.5],["b","x",1.0]]',
      table:
        '{"schema":{"fields":[{"name":"index","type":"integer"},{"name":"user","type":"string"}],"primaryKey":["index"]},"data":[{"index":0,"user":"a","item":"x","rating":4.0},{"index":1,"user":"a","item":"y","rating":2.5},{"index":2,"user":"b","item":"x","rating":1.0}]}',
      'lists of columns': '{"user":["a","a","b"],"item":["x","y","x"],"rating":[4,2.5,1]}',
      'a map of maps': '{"a":{"x":4,"y":2.5},"b":{"x":1,"y":null}}',
      'ratings under each user':
        '[{"user":"a","ratings":[{"item":"x","rating":4},{"item":"y","rating":2.5}]},{"user":"b","ratings":[{"item":"x","rating":1}]}]',
    }),
  )('%s', async (_, text) => {
    expect((await readFiles(text)).text).toBe(THREE_RATINGS);
    expect((await readFiles(JSON.stringify(JSON.parse(text), null, 2))).text).toBe(THREE_RATINGS);
  });

  test("a data frame's columns may be long", async () => {
    const column = (value) => ({ ...Array.from({ length: 40_000 }, (_, row) => value(row)) });
    const frame = { user: column((row) => row % 199), item: column((row) => row % 211) };
    expect((await readFiles(JSON.stringify(frame))).summary.ratings).toBe(40_000);
    expect((await readError(JSON.stringify(frame).slice(0, -9))).code).toBe('UNREADABLE_FILE');
  });

  test("an order's lines are rows, and its other lists are not", async () => {
    const order = {
      email: 'a',
      tax_lines: [{ title: 'VAT' }],
      refunds: [{ refund_line_items: [{ product_id: 9 }] }],
      line_items: [{ product_id: 1, quantity: 2, tax_lines: [{ title: 'VAT' }] }, { product_id: 2 }],
    };
    expect(await scanRecords(JSON.stringify({ orders: [order, { email: 'b', line_items: [] }] }))).toEqual([
      { email: 'a', 'line_items.product_id': '1', 'line_items.quantity': '2' },
      { email: 'a', 'line_items.product_id': '2' },
      { email: 'b' },
    ]);
  });

  test.each([
    [
      'orders under a customer',
      [{ customer_id: 1, orders: [{ no: 5, items: [{ id: 7 }, { id: 8 }] }] }],
      [7, 8].map((id) => ({ customer_id: '1', 'orders.no': '5', 'orders.items.id': `${id}` })),
    ],
    ['a list of ids', [{ user: 1, items: [7, 8] }], [7, 8].map((id) => ({ user: '1', item: `${id}` }))],
    [
      "GA4's events",
      [
        {
          user_pseudo_id: 'a',
          event_params: [{ key: 'k', value: { int_value: 1 } }],
          items: [{ item_id: 'x' }],
        },
      ],
      [{ user_pseudo_id: 'a', 'items.item_id': 'x' }],
    ],
    [
      "Segment's events, with one product or a list",
      [
        { userId: 'a', properties: { product_id: 'x' } },
        { userId: 'a', properties: { products: [{ product_id: 'y' }, { product_id: 'z' }] } },
      ],
      [...'xyz'].map((id) => ({ userId: 'a', 'properties.product_id': id })),
    ],
    [
      'a review with its own lists',
      [{ user: 'a', item: 'x', genres: [{ name: 'War' }, { name: 'Noir' }], similar: [{ item: 'y' }] }],
      [{ user: 'a', item: 'x', genres: 'War|Noir' }],
    ],
    [
      'a product with variants',
      [{ id: 1, name: 'Mug', variants: [{ sku: 'm1' }, { sku: 'm2' }] }],
      [{ id: '1', name: 'Mug' }],
    ],
  ])('%s', async (_, records, rows) => expect(await scanRecords(JSON.stringify(records))).toEqual(rows));
});

describe('the delimiter', () => {
  test('does not depend on multi-line quoted cells', () =>
    checkWithSeeds(60, async ({ pick, below }) => {
      const delimiter = pick([',', ';', '\t', '|']);
      const other = pick([',', ';', '\t', '|', ' '].filter((candidate) => candidate !== delimiter));
      const generateNote = () =>
        Array.from({ length: 2 + below(300) }, () => [below(9), 'mug', '"a"', 4].join(other));
      const rows = Array.from({ length: 3 + below(8) }, (_, row) => [
        `u${row % 2}`,
        `i${row >> 1}`,
        1 + below(5),
        quoteCell(generateNote().join('\n')),
      ]);
      const text = [['user', 'item', 'rating', 'remark'], ...rows]
        .map((row) => row.join(delimiter))
        .join('\n');
      const { summary, files } = await readFiles(text);
      expect([files[0].delimiter, summary.ratings, summary.skipped]).toEqual([delimiter, rows.length, 0]);
    }));

  test('of lists is the one between their items', () =>
    checkWithSeeds(300, async ({ pick, below, shuffle, chance }) => {
      const delimiter = pick([',', ';', '\t', '|', ' ']);
      const words = ['tin', 'lamp', 'oak', 'tray', 'wool', 'mat'];
      const generatePhrase = () => Array.from({ length: pick([1, 2, 2, 3]) }, () => pick(words)).join(' ');
      const names = [() => `${below(900)}`, () => pick(words) + below(9)];
      if (delimiter !== ' ') names.push(generatePhrase, () => `${pick(words)} ${pick(words)}`);
      if (/[;\t|]/.test(delimiter))
        names.push(() => (chance(0.2) ? `${generatePhrase()}, soft` : generatePhrase()));
      const items = Array.from({ length: 30 }, pick(names));
      const maxLength = pick([3, 6, 25]);
      const lines = Array.from({ length: 15 + below(80) }, () =>
        shuffle(items).slice(0, 1 + below(maxLength)),
      );
      const text = lines.map((line) => line.join(delimiter)).join('\n');
      expect(detectDelimiter(text, true), text).toBe(delimiter);
    }));
});

describe('the encoding', () => {
  const createFile = (...bytes) => Buffer.concat([toBytes('user,item\na,x\nb,x\na,'), Buffer.from(bytes)]);
  test.each([
    ['windows-1251', [0xd7, 0xe0, 0xe9], 'Чай'],
    ['GBK', [0xb2, 0xe8], '茶'],
    ['shift_jis', [0x92, 0x83], '茶'],
    ['latin1', [0x80], '€'],
  ])('%s', async (encoding, bytes, item) => {
    const { text, summary } = await readFiles(createFile(...bytes), { encoding });
    expect(text).toBe(`a x 1; a ${item} 1; b x 1`);
    expect(summary.notes.join()).not.toContain('1252');
  });

  test('may be UTF-16 with no byte-order mark, and is overridden by one', async () => {
    const text = 'user,item\na,é\nb,é\na,x';
    const expected = 'a x 1; a é 1; b é 1';
    expect((await readFiles(Buffer.from(text, 'utf16le'), { encoding: 'utf-16' })).text).toBe(expected);
    expect((await readFiles(`\ufeff${text}`, { encoding: 'gbk' })).text).toBe(expected);
  });

  test('is reported in a note if it was guessed, even after the sample', async () => {
    const lateInvalid = Buffer.concat([
      createFile(0x79),
      toBytes('\nb,y'.repeat(100_000)),
      Buffer.from([0xe9]),
    ]);
    expect((await readFiles(lateInvalid)).summary.notes.join()).toMatch(/Windows-1252.*"encoding"/);
    expect((await readFiles(createFile(0xc3, 0xa9))).summary.notes.join()).not.toContain('1252');
  });

  test('must be known', async () =>
    expect((await readError(createFile(), { encoding: 'morse' })).code).toBe('BAD_OPTION'));
});

test.each([
  'INSERT INTO `ratings` (`user`, `item`) VALUES\n(1, 4),\n(1, 2);',
  '-- MySQL dump\n/*!40101 SET NAMES utf8 */;\nCREATE TABLE r (\n user int,\n item int\n);',
  'PRAGMA foreign_keys=OFF;\nBEGIN TRANSACTION;\nINSERT INTO r VALUES(1,2,3);',
])('SQL dump %# is rejected as an SQL dump', async (text) => {
  expect(await readError(text)).toMatchObject({
    code: 'NOT_RATINGS',
    message: expect.stringContaining('SQL dump'),
  });
});
