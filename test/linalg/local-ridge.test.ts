import { expect, test } from 'vitest';
import { solveLocalRidge } from '../../src/linalg/local-ridge.ts';
import { capRowLengths } from '../../src/linalg/pairs.ts';
import { SharedHeap } from '../../src/runtime/heap.ts';
import { Job } from '../../src/runtime/job.ts';
import { Pool } from '../../src/runtime/pool.ts';
import {
  computeMaxError,
  computeDot,
  transposeGrid,
  checkForShapes,
  createGrid,
  kernels,
  createTestRandom,
  solveLinearSystem,
  gridToSparse,
  runInJob,
  runOnThreads,
} from '../support/job.ts';

const twoWay = (job, cells, withValues) => ({
  byRow: gridToSparse(job, cells, withValues),
  byColumn: gridToSparse(job, transposeGrid(cells), withValues),
});

/** Later columns are rarer, so that only some rows of G are kept. */
const skewed = (random, rows, columns, withValues) =>
  createGrid(rows, columns, (_, j) =>
    random() < 1.5 / (2 + ((j * 7) % columns)) ? (withValues ? Math.fround(2 * random() - 0.3) : 1) : 0,
  );

function toGrid({ rows, columns, rowOffsets, indices, values }) {
  const cells = createGrid(rows, columns, () => 0);
  for (let row = 0; row < rows; row++) {
    const rowIndices = [...indices.subarray(rowOffsets[row], rowOffsets[row + 1])];
    expect(rowIndices).toEqual([...new Set(rowIndices)].sort((a, b) => a - b));
    rowIndices.forEach((column, k) => (cells[row][column] = values?.[rowOffsets[row] + k] ?? 1));
  }
  return cells;
}

function plainRidge(x, y, { rowWeights, neighbors, ridges, minSupport, only }) {
  const [inputs, targets] = [transposeGrid(x), transposeGrid(y ?? x)];
  const weighted = inputs.map((input) => input.map((value, row) => value * rowWeights[row]));
  const g = weighted.map((a) => inputs.map((b) => computeDot(a, b)));
  return ridges.map((ridge) => {
    const weights = createGrid(inputs.length, targets.length, () => 0);
    for (const j of only ?? targets.keys()) {
      const c = weighted.map((input) => computeDot(input, targets[j]));
      const score = (i) => c[i] / Math.sqrt(g[i][i] + ridges[0][i]);
      const support = (i) => inputs[i].filter((value, row) => value && targets[j][row]).length;
      const near = [...inputs.keys()]
        .filter((i) => (y || i !== j) && c[i] > 0 && support(i) >= minSupport)
        .sort((a, b) => score(b) - score(a))
        .slice(0, neighbors);
      const system = near.map((a) => near.map((b) => g[a][b] + (a === b ? (ridge[a] ?? ridge) : 0)));
      solveLinearSystem(
        system,
        near.map((i) => c[i]),
      ).forEach((weight, k) => (weights[near[k]][j] = weight));
    }
    return weights;
  });
}

test('localRidge solves each target on its strongest inputs', () =>
  checkForShapes(
    {
      rows: [1, 60],
      inputs: [1, 130],
      targets: [1, 20],
      neighbors: [1, 40],
      minSupport: [1, 2],
      form: [0, 15],
    },
    async (job, random, { rows, inputs, targets, neighbors, minSupport, form }) => {
      const [xValues, yValues, ownTargets, some] = [1, 2, 4, 8].map((bit) => (form & bit) > 0);
      const x = skewed(random, rows, inputs, xValues);
      const y = ownTargets ? skewed(random, rows, targets, yValues) : undefined;
      const settings = {
        rowWeights: x.map(() => 0.2 + random()),
        neighbors,
        ridges: [x[0].map(() => 0.5 + 3 * random()), 7],
        minSupport,
        only: some ? [...(y ?? x)[0].keys()].filter(() => random() < 0.5).reverse() : undefined,
      };
      const found = await solveLocalRidge(job, {
        ...settings,
        inputs: twoWay(job, x, xValues),
        targets: y && twoWay(job, y, yValues),
      });
      const expected = plainRidge(x, y, settings);
      for (const k of [0, 1]) expect(computeMaxError(toGrid(found[k]), expected[k])).toBeLessThan(2e-5);
    },
    120,
  ));

test('neither threads nor the number of batches change a bit, and nothing else stays allocated', async () => {
  const cells = skewed(createTestRandom(1), 2000, 500, false);
  const solve = async (job) => {
    const inputs = twoWay(job, cells, false);
    const before = job.heap.used;
    const [weights] = await solveLocalRidge(job, { inputs, neighbors: 100, ridges: [5] });
    const bits = [weights.rowOffsets, weights.indices, weights.values].map((array) => array.join());
    job.release(weights);
    expect(job.heap.used).toBe(before);
    return bits;
  };
  const expected = await runInJob(solve);
  expect(await runInJob(solve, new Pool(kernels, new SharedHeap(kernels, 64)))).toEqual(expected);
  expect(await runOnThreads(3, solve)).toEqual(expected);
});

test('localRidge stops when it is canceled, and frees everything', async () => {
  const call = { pool: new Pool(kernels), threads: 1, canceled: false, nextTurn: async () => {} };
  const job = new Job({
    ...call,
    get canceled() {
      return call.canceled;
    },
    onProgress: () => (call.canceled = true),
  });
  const inputs = twoWay(job, skewed(createTestRandom(1), 50, 50, false), false);
  const before = job.heap.used;
  await expect(solveLocalRidge(job, { inputs, neighbors: 9, ridges: [1] })).rejects.toMatchObject({
    code: 'CANCELED',
  });
  expect(job.heap.used).toBe(before);
});

test('boundPairs keeps an even sample of each long row, and all of the others', () =>
  checkForShapes(
    { rows: [1, 20], columns: [1, 40], most: [1, 12] },
    async (job, random, { rows, columns, most }) => {
      const cells = skewed(random, rows, columns, true);
      const expected = cells.map((row) => {
        const had = [...row.keys()].filter((column) => row[column]);
        const kept =
          had.length > most
            ? createGrid(1, most, (_, k) => had[Math.floor((k * had.length) / most)])[0]
            : had;
        return row.map((value, column) => (kept.includes(column) ? value : 0));
      });
      const { byRow, byColumn } = await capRowLengths(job, twoWay(job, cells, true), most);
      expect([toGrid(byRow), toGrid(byColumn)]).toEqual([expected, transposeGrid(expected)]);
    },
  ));
