import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { importSpark, loadModel } from '../../src/index.ts';
import { getErrorMessage, runCommand, scratchDirectory, writeScratchFile } from '../cli/support.ts';
import { computeDot, createGrid, createTestRandom, solveLinearSystem } from '../support/job.ts';
import { listArrays, unpackFile } from '../storage/support.ts';

const RANK = 7;
const random = createTestRandom(3);
const factors = createGrid(40, RANK, () => Math.fround(2 * random() - 1));
const SETTINGS = { implicitPrefs: true, nonnegative: false, regParam: 0.2, alpha: 3, lowest: -9, highest: 9 };
const encodeLines = (lines) => new TextEncoder().encode(`${lines.join('\n')}\n`);

/** The lines of an export in which the first `rareCount` items have two raters. */
function createExportLines(settings = {}, rareCount = 10) {
  const all = { ...SETTINGS, ...settings };
  const header = ['item', 'raters', ...Object.keys(all), ...factors[0].map((_, k) => `f${k}`)];
  const rows = factors.map((y, i) => [`i${i}`, i < rareCount ? 2 : 5 + i, ...Object.values(all), ...y]);
  return [header, ...rows].map((cells) => cells.join());
}

/** Sets the gradient of ALS's objective for one user to zero, in float64. `history` is [item, rating] pairs. */
function solveSparkVector(history, { implicitPrefs, regParam, alpha }) {
  const rated = new Map(history);
  // The ten rare items are not in the file.
  const terms = factors.slice(10).map((y, index) => {
    const r = rated.get(10 + index);
    if (!implicitPrefs) return { y, weight: r === undefined ? 0 : 1, target: r ?? 0 };
    return { y, weight: 1 + alpha * Math.abs(r ?? 0), target: Number(r > 0) };
  });
  const n = history.filter(([, r]) => !implicitPrefs || r > 0).length;
  const sum = (value) => terms.reduce((total, term) => total + term.weight * value(term), 0);
  return solveLinearSystem(
    createGrid(RANK, RANK, (j, k) => sum(({ y }) => y[j] * y[k]) + (j === k ? regParam * n : 0)),
    factors[0].map((_, k) => sum(({ y, target }) => target * y[k])),
  );
}

describe.each([true, false])('implicitPrefs %s', (implicitPrefs) => {
  const [header, ...rows] = createExportLines({ implicitPrefs });
  const parts = [rows.slice(25), [], rows.slice(0, 25)].map((part) => encodeLines([header, ...part]));

  test("a visitor's scores are those of Spark's objective, in the saved file too", async () => {
    const imported = await importSpark(parts);
    const loaded = await loadModel(await imported.save());
    for (const size of [1, 3, 12, 20]) {
      const history = Array.from({ length: size }, (_, k) => [39 - k, [4, 1, 2.5, 0, -2][k % 5]]);
      const x = solveSparkVector(history, { ...SETTINGS, implicitPrefs });
      const visitor = history.map(([item, rating]) => ({ item: `i${item}`, rating }));
      const list = await loaded.recommendFor(visitor, { count: 40 });
      expect(list).toHaveLength(30 - size);
      for (const { item, score } of list) expect(score).toBeCloseTo(computeDot(x, factors[item.slice(1)]), 4);
      expect(await imported.recommendFor(visitor, { count: 40 })).toEqual(list);
    }
  });

  test('items with few raters are left out and counted, and titles are joined', async () => {
    const titles = encodeLines(['item,title', ...factors.map((_, i) => `i${i},Title ${i}`)]);
    const model = await importSpark([titles, ...parts]);
    expect(model.info).toMatchObject({ items: 30, itemsLeftOut: 10, predictsRatings: !implicitPrefs });
    expect(JSON.stringify(unpackFile(await model.save()).manifest)).not.toMatch(/"(i|Title )\d"/);
    expect(await model.recommendFor([], { count: 1 })).toMatchObject([{ item: 'i39', title: 'Title 39' }]);
    expect((await importSpark(parts, { minRaters: 0 })).info.items).toBe(40);
  });
});

test('a few items that are left out cannot be recovered from YᵀY', async () => {
  const bytes = await (await importSpark(encodeLines(createExportLines({}, 1)))).save();
  const { view } = listArrays(unpackFile(bytes)).find(({ path }) => path.endsWith('gram'));
  const column = factors.slice(1).map((y) => y[0]);
  expect(view[0]).toBeCloseTo(computeDot(column, column), 4);
});

const lines = createExportLines();
test.each([
  ['no factors', [['user,item', 'a,b']], /No file holds item factors/],
  ['no rows', [[lines[0]]], /No file holds item factors/],
  ['a missing column', [lines.with(0, lines[0].replace('regParam', 'lambda'))], /no column regParam/],
  ['a line cut short', [lines.with(40, lines[40].slice(0, 70))], /Line 41 .* cells/],
  ['a factor that is no number', [lines.with(3, lines[3].replace(/[^,]+$/, 'NaN'))], /Line 4 .* f6/],
  ['an item twice', [lines, lines], /repeats the item "i0"/],
  [
    'parts of two exports',
    [lines.slice(0, 9), createExportLines({ alpha: 4 }).toSpliced(1, 8)],
    /other settings/,
  ],
  ['non-negative factors', [createExportLines({ nonnegative: true })], /nonnegative=True/],
  [
    'a file of something else',
    [lines, ['user,item,rating', 'a,i1,3', 'b,i2,4']],
    /neither factors nor titles/,
  ],
])('%s is rejected', (_, files, message) =>
  expect(importSpark(files.map(encodeLines))).rejects.toThrow(message),
);

test("the command imports Spark's directory, and a failure leaves the earlier file", async () => {
  const [directory, file] = ['factors', 'shop.covarec'].map((name) => join(scratchDirectory, name));
  mkdirSync(directory);
  writeScratchFile('factors/part-0.csv', encodeLines(lines));
  for (const name of ['_SUCCESS', '.part-0.csv.crc']) writeScratchFile(`factors/${name}`, '');
  const { stderr } = await runCommand(['import', directory, '--min-raters', '16', '-o', file]);
  expect(stderr).toMatch(
    /11 of the 40 items that people have had were left out[^]*with 29 of 40 items and no users/,
  );

  const earlier = readFileSync(file);
  writeScratchFile('factors/part-1.csv', encodeLines(lines));
  expect(await getErrorMessage(['import', directory, '-o', file])).toMatch(/repeats the item/);
  expect(readFileSync(file)).toEqual(earlier);
  expect((await loadModel(file)).info).toMatchObject({ method: 'spark', items: 29 });
});
