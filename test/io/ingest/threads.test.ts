import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { availableParallelism } from 'node:os';
import { describe, expect, test } from 'vitest';
import { engineStatus, readRatings, train } from '../../../src/index.ts';
import { resolveFixturePath } from '../../support/data.ts';
import {
  toBytes,
  createRandomTools,
  ENCODINGS,
  checkWithSeeds,
  quoteCell,
  createWorkbook,
} from '../support.ts';

const countTasks = async (step) => {
  // A thread that is still starting receives no tasks.
  await expect.poll(async () => (await engineStatus()).threads).toBeGreaterThan(1);
  const before = (await engineStatus()).tasks;
  await step();
  return (await engineStatus()).tasks - before;
};

/** Every observable result of a read. A model file with its users holds every id, title, pair and event type. */
async function readObservables(bytes, options) {
  const ratings = await readRatings(bytes, options);
  const users = await ratings.findUsers('', { count: 60 });
  const histories = await Promise.all(users.map(({ user }) => ratings.history(user)));
  const model = await train(ratings, { method: 'popular' });
  const file = Buffer.from(await model.save({ includeUsers: true })).toString('latin1');
  const results = {
    summary: ratings.summary,
    files: ratings.files,
    profile: await ratings.profile(),
    histories,
  };
  for (const handle of [model, ratings]) handle.dispose();
  return { results, file };
}

async function expectSameAsSingleThread(bytes, options = {}) {
  let expected, actual;
  expect(
    await countTasks(async () => (expected = await readObservables(bytes, { ...options, threads: 1 }))),
  ).toBe(0);
  expect(await countTasks(async () => (actual = await readObservables(bytes, options)))).toBeGreaterThan(1);
  expect(actual.results).toEqual(expected.results);
  expect(actual.file === expected.file).toBe(true);
  return actual.results.summary;
}

const generateLines = (count, createLine) =>
  Array.from({ length: count }, (_, index) => createLine(index)).join('\n');
const CLEAN_FILE = toBytes(
  `user,item,rating\n${generateLines(250_000, (index) => `${index % 997},${index % 1009},${1 + (index % 5)}`)}`,
);

/** About 3 MB of rows with repeats. Malformed rows start at a random line after the sample. */
function generateMalformedFile({ below, pick, chance }) {
  const delimiter = pick([',', ',', ';', '\t', '::']);
  const lineEnd = pick(['\n', '\n', '\n', '\r\n', '\r\n', '\r']);
  const [users, items, levels] = [pick([50, 3000]), pick([40, 2000]), pick([5, 300, 5000])];
  const prefix = pick(['', 'é']);
  const formatCell = chance(0.3) ? quoteCell : (cell) => (/["\n]/.test(cell) ? quoteCell(cell) : cell);
  const createTime = pick([
    () => String(1e9 + below(50)),
    (isLate) => `${1 + below(isLate ? 28 : 12)}/${1 + below(12)}/2020`,
    (isLate) => (isLate ? '2021-03-04' : ''),
  ]);
  const [multilineRate, strayQuoteRate] = [pick([0, 0, 0.02, 0.9]), pick([0, 0, 0.0002])];
  const firstMalformedLine = 2000 + below(50_000);
  const lines = [['user', 'item', pick(['rating', 'plays']), 'date', 'title'].join(delimiter)];
  for (let size = 0; size < 3e6; size += lines.at(-1).length) {
    const isLate = lines.length > firstMalformedLine;
    const title =
      isLate && chance(multilineRate) ? `An\nodd${delimiter}one${delimiter}3\nindeed` : `Film ${below(1e4)}`;
    const cells = [
      prefix + below(users),
      prefix + below(items),
      String(below(levels) - 1),
      createTime(isLate),
      title,
    ];
    if (isLate && chance(0.0003)) cells[below(4)] = pick(['', 'NA', '# note']);
    if (isLate && chance(0.0001)) cells.length = below(3);
    lines.push((isLate && chance(strayQuoteRate) ? '"' : '') + cells.map(formatCell).join(delimiter));
  }
  const bytes = pick(Object.values(ENCODINGS))(lines.join(lineEnd) + pick(['', lineEnd]));
  return new Uint8Array(chance(0.2) ? gzipSync(bytes, { level: 1 }) : bytes);
}

describe.skipIf(availableParallelism() < 2)('reading on several threads', { tags: ['slow'] }, () => {
  test('a malformed file gives the same result as on one thread', () =>
    checkWithSeeds(14, async (random) => {
      const options = random.pick([{}, { ignoreItems: [3, 'é3'], missing: 2 }, { kind: 'events' }]);
      await expectSameAsSingleThread(generateMalformedFile(random), options);
    }));

  test('a grid gives the same result', async () => {
    const { below } = createRandomTools(1);
    const formatRow = (label, createCell) =>
      [label, ...Array.from({ length: 300 }, (_, index) => createCell(index))].join();
    const createCell = () => (below(5000) ? ['', '', 1.5, 4.5][below(4)] : 'x');
    const text = `${formatRow('user', (index) => `i${index}`)}\n${generateLines(4000, (index) => formatRow(`u${index}`, createCell))}`;
    expect((await expectSameAsSingleThread(toBytes(text))).skipped).toBeGreaterThan(100);
  });

  test('partly canceled orders give the same result', async () => {
    const getStatus = (index) => (index % 3 ? '' : index % 30 ? 'paid' : 'refunded');
    const createLine = (index) =>
      `${Math.floor(index / 3)},${Math.floor(index / 3) % 997},${index % 1009},${getStatus(index)}`;
    const text = `order_id,customer,sku,order status\n${generateLines(180_000, createLine)}`;
    expect((await expectSameAsSingleThread(toBytes(text))).skipped).toBe(18_000);
  });

  // The types first occur in different partitions. Over 1,000 distinct types are stored without names.
  test.each([12, 1500])('%i event types give the same result', async (typeCount) => {
    const createLine = (index) => {
      const type = Math.floor((index * typeCount) / 150_000);
      return `${index % 997},${index % 1009},${['view', 'purchase', 'wishlist'][index % 3]} ${type}`;
    };
    const text = `user,item,event_type\n${generateLines(150_000, createLine)}`;
    expect((await expectSameAsSingleThread(toBytes(text))).kind).toBe('counts');
  });

  test('Parquet with several row groups gives the same result', async () => {
    const bytes = new Uint8Array(readFileSync(resolveFixturePath('parquet/groups.parquet')));
    expect(await expectSameAsSingleThread(bytes)).toMatchObject({
      users: 4000,
      items: 64,
      ratings: 239_999,
      skipped: 1,
    });
  });

  test('a file with more ids than a reader holds gives the same result', async () => {
    const text = `user,item\n${generateLines(400_000, (index) => `u${index},i${index % 390_000}`)}`;
    expect(await expectSameAsSingleThread(toBytes(text), { columns: { user: 1, item: 2 } })).toMatchObject({
      users: 400_000,
      items: 390_000,
    });
  });

  test('text that is not UTF-8 is detected at any offset', async () => {
    for (const fraction of [0.25, 0.5, 0.75]) {
      const bytes = CLEAN_FILE.with(
        CLEAN_FILE.indexOf(10, Math.floor(fraction * CLEAN_FILE.length)) + 1,
        0xe9,
      );
      expect((await expectSameAsSingleThread(bytes)).notes.join()).toMatch(/Windows-1252/i);
    }
  });

  test('an error in a late partition names its line', async () => {
    const bytes = new Uint8Array([...CLEAN_FILE, 10, ...new Uint8Array(4_200_000).fill(97)]);
    await expect(readRatings(bytes)).rejects.toThrow('Line 250002 ');
  });

  test('concurrent reads are independent, and canceling one does not affect the others', async () => {
    const malformed = generateMalformedFile(createRandomTools(5));
    const expected = [
      await readObservables(CLEAN_FILE, { threads: 1 }),
      await readObservables(malformed, { threads: 1 }),
    ];
    const controller = new AbortController();
    const onProgress = ({ fraction }) => fraction > 0 && controller.abort();
    const canceled = readRatings(CLEAN_FILE, { signal: controller.signal, onProgress }).catch(
      (error) => error.code,
    );
    const actual = await Promise.all([readObservables(CLEAN_FILE), readObservables(malformed)]);
    expect(actual.map(({ results }) => results)).toEqual(expected.map(({ results }) => results));
    expect(await canceled).toBe('CANCELED');
  });

  test('a workbook is parsed on another thread, and a small file stays on one', async () => {
    const workbook = createWorkbook({
      sheet: ['user,item,rating', 'a,x,1', 'b,y,2'].map((row) => row.split(',')),
    });
    const readWorkbook = async () => expect((await readRatings(workbook)).summary.ratings).toBe(2);
    expect(await countTasks(readWorkbook)).toBeGreaterThan(0);
    expect(await countTasks(() => readRatings(CLEAN_FILE.subarray(0, 1e6)))).toBe(0);
  });
});
