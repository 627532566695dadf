import { readFileSync } from 'node:fs';
import { csvParse } from 'd3-dsv';
import { expect, test } from 'vitest';
import { SharedHeap } from '../../src/runtime/heap.ts';
import { Pool } from '../../src/runtime/pool.ts';
import { resolveFixturePath } from '../support/data.ts';
import {
  computeScoreGrid,
  explainScore,
  fitCells,
  simulateGroupedCells,
  sumNumbers,
  createTestVisitor,
} from '../support/fitting.ts';
import {
  computeMaxError,
  transposeGrid,
  checkForShapes,
  createGrid,
  kernels,
  createTestRandom,
  solveLinearSystem,
  multiplyGrids,
  runInJob,
} from '../support/job.ts';

/** B = I − P/diag P, in float64. */
function computeReferenceWeights(cells, { regularization, userDamping, itemDamping }) {
  const computePowers = (rows, exponent) => {
    const counts = rows.map(sumNumbers);
    const scale = sumNumbers(counts) / sumNumbers(counts.map((count) => count && count ** (1 + exponent)));
    return counts.map((count) => scale * Math.max(1, count) ** exponent);
  };
  const [r, lambda] = [computePowers(cells, -userDamping), computePowers(transposeGrid(cells), itemDamping)];
  const gram = multiplyGrids(
    transposeGrid(cells),
    cells.map((row, user) => row.map((cell) => cell * r[user])),
  );
  for (const [item, row] of gram.entries()) row[item] += regularization * lambda[item];
  const p = gram.map((row, j) =>
    solveLinearSystem(
      gram,
      row.map((_, i) => Number(i === j)),
    ),
  );
  return createGrid(p.length, p.length, (i, j) => (i === j ? 0 : -p[i][j] / p[j][j]));
}

test('in the primal and the dual form, scores, explanations and similar items are those of the closed form', async () => {
  const formats = new Set();
  await checkForShapes(
    { users: [8, 45], items: [8, 45], damped: [0, 1] },
    async (job, random, { users, items, damped }) => {
      const cells = simulateGroupedCells(random, users, items);
      const options = { regularization: 3, userDamping: 0.5 * damped, itemDamping: 0.3 * damped };
      const { scorer, ratings, fitted } = await fitCells(job, 'ease', cells, options);
      formats.add(fitted.format);
      const weights = computeReferenceWeights(cells, options);
      const userScores = await computeScoreGrid(job, scorer, { history: ratings.byUser, firstUser: 0 });
      expect(computeMaxError(userScores, multiplyGrids(cells, weights))).toBeLessThan(1e-4);

      const [history] = simulateGroupedCells(random, 1, items, () => 4);
      const seenItems = [...history.keys()].filter((item) => history[item]);
      const query = createTestVisitor(job, history);
      const expected = multiplyGrids([history.map(Math.sign)], weights);
      expect(computeMaxError(await computeScoreGrid(job, scorer, query), expected)).toBeLessThan(1e-4);
      expect(
        computeMaxError(
          await explainScore(job, scorer, query, 5),
          seenItems.map((item) => weights[item][5]),
        ),
      ).toBeLessThan(1e-5);
      const similar = { computeScores: (job) => scorer.computeItemSimilarities(job, 2, 7) };
      expect(
        computeMaxError(await computeScoreGrid(job, similar, undefined), weights.slice(2, 7)),
      ).toBeLessThan(1e-5);
    },
    25,
  );
  expect([...formats].sort()).toEqual(['easeItems', 'easeUsers']);
});

test.each(['easeItems', 'easeUsers'])('%s matches the reference scores', (format) =>
  runInJob(async (job) => {
    const readFixture = (name) => readFileSync(resolveFixturePath(`reference/${name}`), 'utf8');
    const { train, scores } = JSON.parse(readFixture('scores.json')).find(
      ({ train }) => train.method === 'ease',
    );
    const rows = csvParse(readFixture('ratings.csv'));
    const [users, items] = ['user', 'item'].map((role) => [...new Set(rows.map((row) => row[role]))]);
    // Extra users who share no item with the others change no other weight, but decide which side is smaller.
    const [extraUsers, extraItems] = format === 'easeUsers' ? [1, users.length] : [items.length, 0];
    const cells = createGrid(users.length + extraUsers, items.length + extraItems, (i, j) =>
      Number(i >= users.length && j >= items.length),
    );
    for (const { user, item } of rows) cells[users.indexOf(user)][items.indexOf(item)] = 1;
    const { scorer, ratings, fitted } = await fitCells(job, 'ease', cells, {
      regularization: train.regularization,
    });
    expect(fitted.format).toBe(format);
    const actual = await computeScoreGrid(job, scorer, { history: ratings.byUser, firstUser: 0 });
    const errors = users.flatMap((user, i) =>
      Object.keys(scores[user]).map((item) => Math.abs(scores[user][item] - actual[i][items.indexOf(item)])),
    );
    expect(errors.length).toBeGreaterThan(500);
    expect(Math.max(...errors)).toBeLessThan(0.001);
  }),
);

test('above maxItems there is a note, and a history of only tail items still gets items of its group', () =>
  runInJob(async (job) => {
    const random = createTestRandom(3);
    const cells = simulateGroupedCells(random, 200, 80).map((row) =>
      row.map((cell, item) => (item < 40 || random() < 0.3 ? cell : 0)),
    );
    const { scorer, notes } = await fitCells(job, 'ease', cells, { maxItems: 40 });
    expect(notes?.[0]).toMatch(/40 most rated of 80 items/);
    const query = createTestVisitor(
      job,
      createGrid(1, 80, (_, item) => Number(item === 41 || item === 45))[0],
    );
    const [scores] = await computeScoreGrid(job, scorer, query);
    const topItems = [...scores.keys()].sort((a, b) => scores[b] - scores[a]).slice(0, 8);
    expect(topItems.map((item) => item % 4)).toEqual(Array(8).fill(1));
    expect(sumNumbers(await explainScore(job, scorer, query, 1))).toBeCloseTo(scores[1], 5);
  }));

test('a fit with too little memory is rejected, and names the option', () =>
  runInJob(
    async (job) => {
      const cells = createGrid(1000, 1000, (user, item) => Number((user + item) % 250 === 0));
      await expect(fitCells(job, 'ease', cells)).rejects.toMatchObject({
        code: 'OUT_OF_MEMORY',
        message: expect.stringMatching(/maxItems.*Lower that setting/),
      });
      expect((await fitCells(job, 'ease', cells, { maxItems: 300 })).notes).toHaveLength(1);
    },
    new Pool(kernels, new SharedHeap(kernels, 64)),
  ));

test('a regularization that float32 cannot hold is an error', () =>
  runInJob(async (job) => {
    const cells = createGrid(70_000, 3, () => 1);
    await expect(fitCells(job, 'ease', cells, { regularization: 0.001 })).rejects.toMatchObject({
      code: 'DIVERGED',
    });
  }));
