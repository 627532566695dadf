import { expect, test } from 'vitest';
import { SharedHeap } from '../../src/runtime/heap.ts';
import { Pool } from '../../src/runtime/pool.ts';
import { tabulateDense } from '../../src/linalg/dense64.ts';
import { WEIGHTING } from '../../src/models/shared/least-squares/scorer.ts';
import {
  computeScoreGrid,
  explainScore,
  fitCells,
  simulateGroupedCells,
  openTestScorer,
  sumNumbers,
  createTestVisitor,
} from '../support/fitting.ts';
import {
  computeMaxError,
  computeDot,
  transposeGrid,
  checkForShapes,
  createGrid,
  kernels,
  toGrid,
  createRandomDense,
  createTestRandom,
  solveLinearSystem,
  multiplyGrids,
  runInJob,
} from '../support/job.ts';

/** The x that minimizes Σ weight (target − x·y)² + ridge ‖x‖² over every y. */
function solveLeastSquares(y, weights, targets, ridge) {
  const weighted = transposeGrid(y.map((vector, i) => vector.map((value) => value * weights[i])));
  const matrix = multiplyGrids(weighted, y).map((row, k) => row.with(k, row[k] + ridge));
  return solveLinearSystem(
    matrix,
    weighted.map((row) => computeDot(row, targets)),
  );
}

test.each([
  ['ratings', () => 1],
  ['counts', (count) => Math.log2(1 + count / 10)],
])('on %s, each side ends at the minimum of the loss given the other', (kind, getWeight) =>
  runInJob(async (job) => {
    const random = createTestRandom(1);
    const cells = simulateGroupedCells(random, 40, 30, () => [1, 10, 10, 300][Math.floor(4 * random())]);
    const options = { rank: 5, confidence: 3, regularization: 2, iterations: 300 };
    const { fitted } = await fitCells(job, 'wrmf', cells, options, kind);
    const [x, y] = [toGrid(fitted.perUser.factors), toGrid(fitted.perItem.factors)];
    const solveSide = (rows, fixed) =>
      rows.map((row) =>
        solveLeastSquares(
          fixed,
          row.map((cell) => (cell ? 1 + 3 * getWeight(cell) : 1)),
          row.map(Math.sign),
          2,
        ),
      );
    expect(computeMaxError(x, solveSide(cells, y))).toBeLessThan(1e-4);
    expect(computeMaxError(y, solveSide(transposeGrid(cells), x))).toBeLessThan(5e-3);
    expect(Math.max(...x.flat())).toBeGreaterThan(0.1);
  }),
);

test('fold-in of the counts of a user gives the scores of that user, and the contributions sum to them', () =>
  runInJob(async (job) => {
    const random = createTestRandom(2);
    const cells = simulateGroupedCells(random, 60, 50, () => Math.ceil(random() ** -3));
    const { scorer, ratings } = await fitCells(job, 'wrmf', cells, { rank: 12 }, 'counts');
    const userScores = await computeScoreGrid(job, scorer, { history: ratings.byUser, firstUser: 0 });
    for (const user of [0, 7, 59]) {
      const query = createTestVisitor(job, cells[user]);
      expect(computeMaxError(await computeScoreGrid(job, scorer, query), userScores[user])).toBeLessThan(
        1e-4,
      );
      expect(sumNumbers(await explainScore(job, scorer, query, 3))).toBeCloseTo(userScores[user][3], 4);
    }
  }));

test("the format serves Spark MLlib's objective, even after items are dropped", () =>
  checkForShapes({ items: [2, 60], rank: [1, 20] }, async (job, random, { items, rank }) => {
    const y = toGrid(createRandomDense(job, random, items, rank));
    const retainedCount = Math.ceil(items / 2);
    const cells = y.map((_, i) => (i === 0 ? 2 : i < retainedCount && random() < 0.5 ? 6 * random() - 1 : 0));
    const gram = multiplyGrids(transposeGrid(y), y);
    const fitted = {
      format: 'leastSquares',
      numbers: { confidence: 4, weighting: WEIGHTING.linear, typicalCount: 1, ridge: 0, ridgePerEntry: 0.3 },
      shared: { gram: tabulateDense(job, rank, rank, (i, j) => gram[i][j]) },
      perItem: { factors: tabulateDense(job, retainedCount, rank, (i, j) => y[i][j]) },
    };
    const targets = cells.map((cell) => Number(cell > 0));
    const weights = cells.map((cell) => 1 + 4 * Math.abs(cell));
    const x = solveLeastSquares(y, weights, targets, 0.3 * sumNumbers(targets));
    const expected = y.slice(0, retainedCount).map((vector) => computeDot(x, vector));
    const [scorer, query] = [
      openTestScorer(job, fitted, retainedCount),
      createTestVisitor(job, cells.slice(0, retainedCount)),
    ];
    expect(computeMaxError(await computeScoreGrid(job, scorer, query), expected)).toBeLessThan(1e-3);
    expect(sumNumbers(await explainScore(job, scorer, query, retainedCount - 1))).toBeCloseTo(
      expected[retainedCount - 1],
      3,
    );
  }));

test('defaults follow the users and items that have ratings', () =>
  runInJob(async (job) => {
    const cells = createGrid(20, 30, (user, item) => Number(user < 8 && item < 8 && (user + item) % 4 === 0));
    const { chosen, notes } = await fitCells(job, 'wrmf', cells);
    expect(chosen).toEqual({ rank: 8, confidence: 0.9, regularization: expect.closeTo(0.43 * 1.9 * 2) });
    expect(notes).toEqual([]);
  }));

test('adds a note when the rank is lowered, and when the regularization shrinks every score to 0', () =>
  runInJob(async (job) => {
    const cells = simulateGroupedCells(createTestRandom(3), 20, 12);
    const { notes } = await fitCells(job, 'wrmf', cells, { rank: 256, regularization: 1e6 });
    expect(notes).toEqual([expect.stringContaining('from 256 to 12'), expect.stringContaining('Lower it')]);
  }));

test('a fit with too little memory is rejected, and names the option', () =>
  runInJob(
    async (job) => {
      const cells = createGrid(2000, 256, (user, item) => Number(user % 256 === item));
      await expect(fitCells(job, 'wrmf', cells, { rank: 256 })).rejects.toMatchObject({
        code: 'OUT_OF_MEMORY',
        message: expect.stringMatching(/wrmf at rank 256 needs about 5 MB.*Lower that setting/),
      });
    },
    new Pool(kernels, new SharedHeap(kernels, 48)),
  ));
