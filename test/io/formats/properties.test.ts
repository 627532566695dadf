import { csvParseRows } from 'd3-dsv';
import { gzipSync } from 'fflate';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseNumber } from '../../../src/io/cells/values.ts';
import { RowSplitter } from '../../../src/io/formats/row-splitter.ts';
import { splitIntoBlocks } from '../../../src/io/formats/source.ts';
import { splitTextChunks, decodeChunk } from '../../../src/io/formats/text.ts';
import { CovarecError } from '../../../src/errors.ts';
import {
  toBytes,
  ENCODINGS,
  checkWithSeeds,
  quoteCell,
  readFiles,
  createWorkbook,
  createZip,
} from '../support.ts';

const UNUSUAL_IDS = [
  '007',
  '45e1',
  '18446744073709551617',
  '__proto__',
  'café €',
  'a, b; c|d',
  'say "hi"',
  'two\nlines',
  '<img src=x>',
  '\x1b[31m',
  'a::b',
];

/** Rows of user, item, rating and time, in the order in which a matrix holds them. */
function generateRatings({ below, pick, chance }) {
  const size = chance(0.05) ? 110 : 4 + below(8);
  const generateIds = (letter) => {
    const prefix = pick(['', letter]);
    const ids = Array.from({ length: size }, (_, index) =>
      chance(0.15) ? pick(UNUSUAL_IDS) : prefix + (200 + index * 37),
    );
    return [...new Set(ids)].sort();
  };
  const [users, items] = [generateIds('u'), generateIds('i')];
  return users.flatMap((user, row) =>
    items
      .filter((_, column) => (row + column) % 3 !== 0 && chance(0.9))
      .map((item) => [user, item, (below(20) - 4) / 2 || 0, 1e9 + below(1e8)]),
  );
}

/** The ratings as a file in a random format, and whether that format stores their times. */
function generateFile(random, ratings) {
  const { pick, chance, shuffle } = random;
  const format = pick(['rows', 'rows', 'rows', 'rows', 'grid', 'json', 'lines', 'workbook']);
  const hasTimes = format !== 'grid' && chance(0.5);
  const delimiter = pick([',', ';', '\t', '|', '::', ...(format === 'grid' ? [] : [' ', '   '])]);
  const decimalSeparator = delimiter === ';' && chance(0.5) ? ',' : '.';
  const formatNumber = (value) => String(value).replace('.', decimalSeparator);
  const formatIso = (time) => new Date(time * 1000).toISOString();
  const formatTime = pick([
    String,
    (time) => `${time}000`,
    formatIso,
    (time) => formatIso(time).slice(0, 19).replace('T', ' '),
  ]);
  const names = [
    pick(['user', 'userId', 'Customer ID']),
    pick(['item_id', 'ISBN', 'movieId']),
    pick(['Rating', 'stars']),
    'timestamp',
  ];
  const hasHeader = format !== 'rows' || chance(0.7);
  let table = [
    ...(hasHeader ? [names] : []),
    ...shuffle(ratings).map(([user, item, rating, time]) => [
      user,
      item,
      formatNumber(rating),
      formatTime(time),
    ]),
  ];
  const order = hasTimes ? [0, 1, 2, 3] : [0, 1, 2];
  const columns = hasHeader ? shuffle(order) : order;
  table = table.map((cells) => columns.map((column) => cells[column]));
  if (hasHeader && chance(0.3)) table = table.map((cells, index) => [...cells, index ? 'fine' : 'remark']);
  if (format === 'grid') {
    const [users, items] = [0, 1].map((side) => shuffle([...new Set(ratings.map((row) => row[side]))]));
    const cells = new Map(ratings.map(([user, item, rating]) => [`${user}\0${item}`, formatNumber(rating)]));
    table = [
      [pick(['', 'user']), ...items],
      ...users.map((user) => [user, ...items.map((item) => cells.get(`${user}\0${item}`) ?? '')]),
    ];
  }
  if (format === 'workbook')
    return { hasTimes, bytes: createWorkbook({ sheet: table.map((row) => row.slice(0, 26)) }) };

  const lineEnd = pick(['\n', '\r\n', '\r']);
  let text;
  if (format === 'json' || format === 'lines') {
    const records = table
      .slice(1)
      .map((cells) => Object.fromEntries(cells.map((cell, index) => [table[0][index], cell])));
    text =
      format === 'json'
        ? JSON.stringify(records, null, pick([0, 2]))
        : records.map((record) => JSON.stringify(record)).join('\n');
  } else {
    const alwaysQuotes = chance(0.2);
    const formatCell = (cell) =>
      alwaysQuotes || /["\n]/.test(cell) || cell.includes(delimiter[0]) ? quoteCell(cell) : cell;
    const lines = table.flatMap((cells) => [
      cells.map(formatCell).join(delimiter),
      ...(chance(0.03) ? [pick(['', delimiter, '# note'])] : []),
    ]);
    text = [...pick([[], [], ['Ratings', ''], ['# saved today']]), ...lines, ...pick([[], ['']])].join(
      lineEnd,
    );
  }
  const bytes = new Uint8Array(pick(Object.values(ENCODINGS))(text));
  return {
    hasTimes,
    text,
    bytes: pick([
      () => bytes,
      () => bytes,
      () => gzipSync(bytes),
      () => createZip({ 'data/a.txt': bytes }),
    ])(),
  };
}

test('random ratings in a random format, split into chunks at any byte, read back as the same matrix', () =>
  checkWithSeeds(300, async (random) => {
    const ratings = generateRatings(random);
    const { bytes, hasTimes, text } = generateFile(random, ratings);
    const { rows, summary } = await readFiles(bytes, {}, (content) =>
      random.cut(content, random.pick([9, 5000])),
    ).catch((error) => {
      throw new Error(`${error.message}\n${text?.slice(0, 500)}`);
    });
    expect(rows, text?.slice(0, 500)).toEqual(ratings.map((row) => row.slice(0, hasTimes ? 4 : 3)));
    expect(summary, text?.slice(0, 500)).toMatchObject({ skipped: 0, duplicates: 0, kind: 'ratings' });
  }));

test('truncated and scrambled files give a result or a CovarecError', () =>
  checkWithSeeds(600, async (random) => {
    let { bytes } = generateFile(random, generateRatings(random).slice(0, 60));
    if (random.chance(0.5)) bytes = bytes.slice(0, random.below(bytes.length));
    for (let remaining = random.pick([0, 1, 5, 50]); remaining > 0; remaining--)
      bytes[random.below(bytes.length)] = random.pick([random.below(256), ...toBytes('",\n{]-0')]);
    const result = await readFiles(bytes).catch((error) => error);
    if (result instanceof Error) return void expect(result, result.stack).toBeInstanceOf(CovarecError);
    const { min, max, ratings } = result.summary;
    expect(result.rows).toHaveLength(ratings);
    expect([min, max, ...result.rows.flatMap((row) => row.slice(2))].every(Number.isFinite)).toBe(true);
  }));

test('text decodes identically in blocks of any size', () =>
  checkWithSeeds(100, async ({ pick, below }) => {
    const [name, encode] = pick(Object.entries(ENCODINGS));
    const letters = [...'a,\n\ré€', ...(name === 'windows' ? [] : '😀ਊĊ字')];
    const text = Array.from({ length: 200 }, () => pick(letters) + (name === 'windows' ? ' ' : '')).join('');
    let decoded = '';
    for await (const chunk of splitTextChunks('', splitIntoBlocks([encode(text)], 3 + below(20))))
      decoded += decodeChunk(chunk);
    expect(decoded).toBe(text);
  }));

function splitRows(chunks, delimiter) {
  const rows = [];
  const splitter = new RowSplitter('', delimiter, {
    addRow: (cells, line) => rows.push([[...cells], line]),
    rejectRow: (line, reason) => rows.push([reason, line]),
  });
  for (const chunk of chunks) splitter.push(chunk);
  splitter.end();
  return rows;
}

test('rows split identically for any chunk sizes and any quotes', () =>
  checkWithSeeds(500, async ({ pick, cut }) => {
    const delimiter = pick([',', '::', ' ']);
    const text = Array.from({ length: 60 }, () =>
      pick(['a', '1', delimiter, delimiter, '"', '\n', '\r\n', '\r', ' ']),
    ).join('');
    expect(splitRows(cut(text, 6), delimiter), JSON.stringify(text)).toEqual(splitRows([text], delimiter));
  }));

test('rows of any width and line ending split as d3-dsv parses them', () =>
  checkWithSeeds(300, ({ below, pick, chance }) => {
    const generateCell = () => (chance(0.05) ? '"a,b"' : pick(['', ' ', 'a', '12']));
    const generateLine = () =>
      Array.from({ length: below(6) }, generateCell).join() + pick(['\n', '\r\n', '\r']);
    const text = Array.from({ length: 1 + below(12) }, generateLine).join('');
    const expected = csvParseRows(text, (cells, index) => [cells, index + 1]);
    expect(splitRows([text], ','), JSON.stringify(text)).toEqual(expected);
  }));

test('numbers parse as Number parses them', () => {
  const text = fc.stringMatching(/^-?\d{1,12}(\.\d{0,9})?(e-?\d)?$/);
  fc.assert(
    fc.property(text, (cell) => parseNumber(cell) === Number(cell)),
    { seed: 1, numRuns: 3000 },
  );
});
