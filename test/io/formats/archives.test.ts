// @module-tag slow
import { Zip, ZipDeflate, ZipPassThrough, gzipSync, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { toBytes, createRandomTools, readFiles, createWorkbook, createZip } from '../support.ts';

const { below, cut } = createRandomTools(1);
// Even a few rows must share users and items, or the reader reports an ambiguity.
const generateRows = (count) =>
  Array.from({ length: count }, () => [
    `u${below(Math.min(40, count / 3))}`,
    `i${below(Math.min(90, count / 2))}`,
    `${below(5)}`,
  ]);
const generateCsv = (count) => [['user', 'item', 'rating'], ...generateRows(count)].join('\n');
const [FIRST, SECOND, LARGE] = [generateCsv(12), generateCsv(12), generateCsv(30_000)];

/** A zip as a program writes it to a pipe: each entry's size and checksum follow its data. */
function createStreamedZip(files, Entry = ZipPassThrough) {
  const chunks = [];
  const archive = new Zip((_, chunk) => chunks.push(chunk));
  for (const [name, content] of Object.entries(files)) {
    const entry = new Entry(name);
    archive.add(entry);
    entry.push(toBytes(content), true);
  }
  archive.end();
  return Buffer.concat(chunks);
}

describe('a flipped bit is rejected or has no effect', () => {
  const twoFiles = { 'a.csv': FIRST, 'b.csv': SECOND };
  // Each byte has one bit flipped, unless a number of trials is given. With MORE set, every bit is tried.
  test.each([
    ['a .gz', gzipSync(toBytes(FIRST))],
    ['a .gz of two members', Buffer.concat([FIRST, '\nu,i,1'].map((text) => gzipSync(toBytes(text))))],
    ['a .zip', createZip(twoFiles)],
    ['a streamed .zip', createStreamedZip(twoFiles, ZipDeflate)],
    ['a stored .zip', zipSync({ 'a.csv': toBytes(generateCsv(300)) }, { level: 0 }), 80],
    ['a workbook', createWorkbook({ sheet: [['user', 'item', 'rating'], ...generateRows(12)] }), 200],
    ['a large .gz', gzipSync(toBytes(LARGE)), 10],
    ['a large file and a small one', createZip({ 'a.csv': FIRST, 'b.csv': LARGE }), 10],
  ])('in %s', async (_, archive, trialCount = archive.length) => {
    const { text } = await readFiles(archive);
    const isExhaustive = process.env.MORE && archive.length < 5000;
    let rejectedCount = 0;
    for (let trial = 0; trial < (isExhaustive ? 8 * archive.length : trialCount); trial++) {
      const offset = isExhaustive
        ? trial >> 3
        : trialCount === archive.length || trial < 4
          ? trial
          : below(archive.length);
      const flipped = Uint8Array.from(archive);
      flipped[offset] ^= 1 << (isExhaustive ? trial & 7 : below(8));
      const result = await readFiles(flipped).catch((error) => error);
      if (result.code) rejectedCount++;
      if (result.code) expect(result.code, `byte ${offset}`).toMatch(/UNREADABLE|NOT_RATINGS|LIMIT/);
      else expect(result.text === text, `byte ${offset}`).toBe(true);
    }
    expect(rejectedCount).toBeGreaterThan(trialCount / 3);
  });

  test('even if the corrupt file has the signature of another format', async () => {
    const archive = Buffer.from(zipSync({ 'a.csv': toBytes(FIRST), 'b.csv': toBytes(LARGE) }, { level: 0 }));
    archive.write('%PDF-', archive.lastIndexOf('user,item'));
    await expect(readFiles(archive)).rejects.toMatchObject({ code: 'UNREADABLE_FILE' });
  });
});

describe('valid archives', () => {
  const members = cut(toBytes(LARGE), 90_000).map((chunk) => gzipSync(chunk));
  test.each([
    ['a zip in a streamed zip', createStreamedZip({ 'inner.zip': createZip({ 'a.csv': LARGE }) })],
    [
      'a zero-padded zip with a directory',
      Buffer.concat([createZip({ 'd/': '', 'd/a.csv': LARGE }), Buffer.alloc(512)]),
    ],
    ['a .gz padded with zeros', Buffer.concat([gzipSync(toBytes(LARGE)), Buffer.alloc(100_000)])],
    ['a .gz of many members', Buffer.concat(members)],
    [
      'a .gz of many zero-padded members',
      Buffer.concat(members.flatMap((member) => [member, Buffer.alloc(7)])),
    ],
  ])('%s', async (_, archive) => {
    expect((await readFiles(archive)).text).toBe((await readFiles(LARGE)).text);
  });
});

describe('workbooks', () => {
  const SHEET = 'xl/worksheets/s0.xml';
  const createEdit = (path, pattern, replacement) => (chunks) => ({
    ...chunks,
    [path]: chunks[path].replace(pattern, replacement),
  });

  test('a number is one id in any number format', async () => {
    const formats = ['12345678', '1.2345678E7', '12345678.0', '1.2345678e+007'];
    const sheets = {
      ratings: [
        ['user', 'item', 'rating'],
        ...formats.map((number, user) => [`${user}`, { number }, { number: '4.0999999999999996' }]),
      ],
    };
    const { items, summary } = await readFiles({
      'a.xlsx': createWorkbook(sheets),
      'b.csv': 'item,title\n12345678,Fog',
    });
    expect(items).toEqual([{ item: '12345678', title: 'Fog' }]);
    expect(summary.max).toBeCloseTo(4.1);
  });

  test.each([
    ['date1904="1"', 1462],
    ['date1904="true"', 1462],
    ["date1904='true'", 1462],
    ['date1904="false"', 0],
    ['date1904="0"', 0],
  ])('%s moves dates by %d days', async (attribute, days) => {
    const sheet = [
      ['user', 'item', 'date'],
      ['a', 'x', { day: 25_570 }],
    ];
    const edit = createEdit('xl/workbook.xml', '<sheets>', `<workbookPr ${attribute}/><sheets>`);
    expect((await readFiles(createWorkbook({ sheet }, edit))).text).toBe(`a x 1 ${86_400 * (1 + days)}`);
  });

  test.each(['chartsheet', 'dialogsheet', 'xlMacrosheet'])('a %s is ignored', async (kind) => {
    const edit = createEdit('xl/_rels/workbook.xml.rels', '/worksheet"', `/${kind}"`);
    const sheet = [
      ['user', 'item'],
      ['a', 'x'],
    ];
    expect((await readFiles(createWorkbook({ Chart: [], sheet }, edit))).text).toBe('a x 1');
    await expect(readFiles(createWorkbook({ Chart: [] }, edit))).rejects.toThrow('no worksheet');
  });

  test('rows and cells need no references', async () => {
    const sheet = ['user,,item', 'a,,x', 'b,,y'].map((row) => row.split(','));
    for (const reference of [/ r="\w+"/g, / r="[AB]\d"/g])
      expect((await readFiles(createWorkbook({ sheet }, createEdit(SHEET, reference, '')))).text).toBe(
        'a x 1; b y 1',
      );
  });

  test('a merged cell belongs to each of its rows', async () => {
    const sheet = ['Ratings,,', 'user,item,rating', 'a,x,1', ',y,2', ',z,3', 'b,x,4', ',y,', ',z,5'];
    const ranges = ['A1:C1', 'A3:A5', 'A6:A7', 'C6:C7'].map((range) => `<mergeCell ref="${range}"/>`);
    const edit = createEdit(SHEET, '</worksheet>', `<mergeCells>${ranges.join('')}</mergeCells></worksheet>`);
    const { text, summary } = await readFiles(
      createWorkbook({ sheet: sheet.map((row) => row.split(',')) }, edit),
    );
    expect([text, summary.skipped]).toEqual(['a x 1; a y 2; a z 3; b x 4; b y 4', 1]);
  });
});
