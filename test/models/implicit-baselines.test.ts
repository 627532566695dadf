/** Tests of the three baselines of the covariance paper: wrmf, bprmf and bprslim. */
import { expect, test } from 'vitest';
import { evaluate, readRatings } from '../../src/index.ts';
import '../support/single-thread.ts';
import { CIAO, FILMTRUST, REAL_DATA } from '../support/data.ts';
import {
  computeScoreGrid,
  fitCells,
  simulateGroupedCells,
  sumNumbers,
  createTestVisitor,
} from '../support/fitting.ts';
import { createTestRandom, runInJob } from '../support/job.ts';

test.each([
  ['wrmf', { rank: 1 }],
  ['wrmf', { rank: 7 }],
  ['wrmf', { rank: 256, iterations: 2 }],
  ['wrmf', { rank: 30, confidence: 10_000, regularization: 0.0001 }],
  ['wrmf', { rank: 30, confidence: 0 }],
  ['bprmf', { rank: 1, iterations: 20 }],
  ['bprmf', { rank: 7, iterations: 20 }],
  ['bprmf', { rank: 256, iterations: 10 }],
  ['bprslim', { neighbors: 1 }],
  ['bprslim', { neighbors: 10_000, iterations: 2 }],
])('%s %j takes empty rows and columns, and users who have nearly all or all', (name, options) =>
  runInJob(async (job) => {
    const cells = simulateGroupedCells(createTestRandom(1), 270, 270);
    cells[0].fill(0);
    cells[1].fill(1, 2);
    cells[2].fill(1);
    for (const row of cells) row[0] = 0;
    const { scorer, ratings } = await fitCells(job, name, cells, options);
    const scores = await computeScoreGrid(job, scorer, { history: ratings.byUser, firstUser: 0 });
    const foldInScores = [];
    for (const row of [...cells.slice(0, 4), cells[0].map(() => 1)])
      foldInScores.push(...(await computeScoreGrid(job, scorer, createTestVisitor(job, row))));
    expect([...scores, ...foldInScores].flat().every(Number.isFinite)).toBe(true);
    const computeMeanScore = (cellValue) => {
      const selected = scores.flatMap((row, user) =>
        row.filter((_, item) => cells[user][item] === cellValue),
      );
      return sumNumbers(selected) / selected.length;
    };
    expect(computeMeanScore(1)).toBeGreaterThan(computeMeanScore(0));
  }),
);

test.each([
  ['wrmf', 'FilmTrust', FILMTRUST, 67.3],
  ['bprmf', 'FilmTrust', FILMTRUST, 63],
  ['bprslim', 'FilmTrust', FILMTRUST, 65.15],
  ['bprslim', 'Ciao', CIAO, 19.23],
])('%s reaches its NDCG on %s with default options', REAL_DATA, async (method, _, path, target) => {
  const { ndcgFull } = await evaluate(await readRatings(path), { method, minRating: 0 });
  expect(100 * ndcgFull).toBeGreaterThan(target);
});
