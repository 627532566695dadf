import { expect, test } from 'vitest';
import { SharedHeap } from '../../src/runtime/heap.ts';
import { getRowIndices } from '../../src/linalg/matrix.ts';
import { Pool } from '../../src/runtime/pool.ts';
import {
  computeScoreGrid,
  explainScore,
  fitCells,
  simulateGroupedCells,
  sumNumbers,
  createTestVisitor,
} from '../support/fitting.ts';
import { createGrid, kernels, toGrid, createTestRandom, runInJob } from '../support/job.ts';

const cells = simulateGroupedCells(createTestRandom(1), 80, 60);

test.each([
  ['bprmf', 'bprmf', (fitted) => toGrid(fitted.perItem.factors)[3].at(-1)],
  ['bprslim', 'bprslim', () => 0],
])(
  "%s: fold-in of a user's history gives that user's scores, which are the contributions plus a bias",
  (_, method, getBias) =>
    runInJob(async (job) => {
      const { fitted, scorer, ratings } = await fitCells(job, method, cells);
      const userScores = await computeScoreGrid(job, scorer, { history: ratings.byUser, firstUser: 0 });
      for (const user of [0, 7, 79]) {
        const query = createTestVisitor(job, cells[user]);
        expect(await computeScoreGrid(job, scorer, query)).toEqual([userScores[user]]);
        expect(sumNumbers(await explainScore(job, scorer, query, 3)) + getBias(fitted)).toBeCloseTo(
          userScores[user][3],
          4,
        );
      }
      expect(userScores[7][3]).toBeGreaterThan(userScores[0][3] + 0.1);
    }),
);

test('bprmf names the option that made it diverge', () =>
  runInJob((job) =>
    expect(fitCells(job, 'bprmf', cells, { learningRate: 10, regularization: 0 })).rejects.toMatchObject({
      code: 'DIVERGED',
      message: expect.stringContaining('learningRate'),
    }),
  ));

test('bprslim stays finite at the largest learning rate, with weights only from neighbors', () =>
  runInJob(async (job) => {
    const { fitted } = await fitCells(job, 'bprslim', cells, {
      neighbors: 5,
      learningRate: 10,
      regularization: 0,
    });
    const { weights } = fitted.perItem;
    expect(weights.values.every(Number.isFinite)).toBe(true);
    for (const item of cells[0].keys()) {
      expect(weights.indices.filter((target) => target === item)).toHaveLength(5);
      expect(getRowIndices(weights, item)).not.toContain(item);
    }
  }));

test.each([
  ['bprmf', { rank: 256 }, /bprmf at rank 256 needs about 2 MB/],
  ['bprslim', { neighbors: 1000 }, /bprslim with 999 neighbors needs about 17 MB/],
])('a fit that exceeds the free memory reports the memory that it needs: %#', (method, options, message) =>
  runInJob(
    async (job) => {
      const sparseCells = createGrid(500, 1000, (user, item) => Number(item % 500 === user));
      await expect(fitCells(job, method, sparseCells, options)).rejects.toMatchObject({
        code: 'OUT_OF_MEMORY',
        message: expect.stringMatching(message),
      });
    },
    new Pool(kernels, new SharedHeap(kernels, 12)),
  ),
);
