import { readFileSync } from 'node:fs';
import { parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { expect, test } from 'vitest';
import { openParquet } from '../../../src/io/formats/parquet.ts';
import { createRecordTable } from '../../../src/io/formats/records.ts';
import { readDataset } from '../../../src/io/read-dataset.ts';
import { resolveFixturePath } from '../../support/data.ts';
import { runInJob } from '../../support/job.ts';
import { checkWithSeeds, loadPlainResult, readFiles } from '../support.ts';

const readFixture = (name) => new Uint8Array(readFileSync(resolveFixturePath(`parquet/${name}.parquet`)));

// Each has many pages in two row groups, nulls, all-null pages, a required column and a dictionary that overflows.
test.each(['pages.v1', 'pages.v2'])("the column batches of %s equal hyparquet's records", (name) =>
  runInJob(async (job) => {
    const bytes = readFixture(name);
    const table = await openParquet(job, { name, chunks: [bytes] });
    const rows = [];
    for await (const { columns, rowCount } of table.readBatches([...table.names.keys()]))
      for (let row = 0; row < rowCount; row++) rows.push(columns.map((column) => column[row]));
    const records = await parquetReadObjects({ file: bytes.buffer, compressors });
    expect(rows).toHaveLength(600);
    expect(rows).toEqual(records.map((record) => Object.values(record)));
  }),
);

test('columns give the same data in several batches as in one', () =>
  checkWithSeeds(60, async ({ below, pick, chance }) => {
    const [nullRate, levelCount] = [pick([0, 0, 0.003]), pick([5, 400])];
    const time = pick([() => 1e9 + below(1e6), () => 1e9 + below(99) / 4, () => '2024-01-02', () => null]);
    const generators = {
      user: () => `u${below(40)}`,
      item: () => below(50),
      ...(chance(0.8) && { rating: () => below(levelCount) / 10 }),
      ...(chance(0.6) && { time }),
    };
    const columns = {};
    for (const [name, generate] of Object.entries(generators))
      columns[name] = Array.from({ length: 900 }, () => (chance(nullRate) ? null : generate()));
    const table = createRecordTable({ columns, hasDeclaredRoles: true });
    const readBatches = (indices) =>
      [0, 300, 600].map((start) => ({
        columns: indices.map((index) => Object.values(columns)[index].slice(start, start + 300)),
        rowCount: 300,
        progress: 1,
      }));
    const readTable = (source) => loadPlainResult((job) => readDataset(job, [source]));
    expect(await readTable({ ...table, readBatches })).toEqual(await readTable(table));
  }));

test.each(['ratings.snappy', 'ratings.zstd'])(
  '%s gives the same data as the equivalent CSV',
  async (name) => {
    const lines = Array.from({ length: 60 }, (_, row) =>
      [
        row === 5 ? '' : row % 11,
        100 + (row % 7),
        row === 9 ? '' : 0.1 + (row % 5),
        1_704_067_200 + 3600 * row,
      ].join(),
    );
    const [actual, expected] = [await readFiles(readFixture(name)), await readFiles(lines.join('\n'))];
    expect([actual.rows, actual.files[0].problems]).toEqual([expected.rows, expected.files[0].problems]);
  },
);

test('64-bit ids, orders, guests and titles are preserved', async () => {
  const { text, items, summary } = await readFiles(readFixture('orders'));
  const [mug, tray] = [1n, 2n].map((offset) => 2n ** 62n + offset);
  expect(text).toBe(`a ${mug} 1; a ${tray} 2; b ${mug} 3`);
  expect([items.map(({ title }) => title), summary.guestOrders]).toEqual([['Mug', 'Tray'], 1]);
});

test("an order's nested lines are unnested into rows", async () =>
  expect((await readFiles(readFixture('nested'))).text).toBe('a x 2; a y 2; b x 2'));

test('a truncated file is rejected', () =>
  expect(readFiles(readFixture('orders').subarray(0, 300))).rejects.toMatchObject({
    code: 'UNREADABLE_FILE',
  }));
