/** Fits and serves a method in the test's own thread, from a grid of cells. */
import { transpose } from '../../src/linalg/transpose.ts';
import { createDense, createSparseRow } from '../../src/linalg/matrix.ts';
import { getInspector } from '../../src/models/inspection.ts';
import { openScorer } from '../../src/models/open-scorer.ts';
import { fitMethod } from '../../src/training/fit.ts';
import { methods } from '../../src/training/methods.ts';
import { createGrid, toGrid, gridToSparse } from './job.ts';

/** Users and items fall into four groups, and users mostly have the items of their own. */
export const simulateGroupedCells = (random, users, items, value = () => 1) =>
  createGrid(users, items, (user, item) => (random() < (user % 4 === item % 4 ? 0.5 : 0.03) ? value() : 0));

export async function fitCells(job, method, cells, options = {}, kind = 'ratings') {
  const { values, ...byUser } = gridToSparse(job, cells, true);
  const ratings = { kind, byUser, byItem: await transpose(job, byUser), values: { data: values } };
  const fit = await fitMethod(job, methods[method], { matrix: ratings }, options, { seed: 1 });
  return { ...fit, ratings, scorer: openTestScorer(job, fit.fitted, cells[0].length) };
}

export const openTestScorer = (job, fitted, items) =>
  openScorer(job, fitted, new Uint32Array(items).fill(10));

/** A visitor with the nonzero cells of one row. */
export function createTestVisitor(job, cells) {
  const items = [...cells.keys()].filter((item) => cells[item] !== 0);
  const values = items.map((item) => cells[item]);
  return { history: createSparseRow(job, cells.length, items, values) };
}

export async function computeScoreGrid(job, scorer, queries) {
  const scores = await scorer.computeScores(job, queries);
  const out = createDense(job, scores.rows, scores.columns);
  await scores.addTo(job, out, 0, 1);
  return toGrid(out);
}

/** A CSR pattern with the items of each row in the given order. */
export function toCandidates(job, rows, columns) {
  const rowOffsets = job.array(Uint32Array, rows.length + 1);
  for (const [row, { length }] of rows.entries()) rowOffsets[row + 1] = rowOffsets[row] + length;
  return { rows: rows.length, columns, rowOffsets, indices: job.copy(Uint32Array, rows.flat()) };
}

/** The largest difference between `scorePairs` and `computeScores` on `candidateRows`, relative to the largest score. */
export async function measurePairError(job, scorer, queries, candidateRows) {
  const scores = await computeScoreGrid(job, scorer, queries);
  const expected = candidateRows.flatMap((items, row) => items.map((item) => scores[row][item]));
  const actual = await scorer.scorePairs(job, queries, toCandidates(job, candidateRows, scores[0].length));
  const errors = expected.map((score, entry) => Math.abs(score - actual[entry]));
  return Math.max(...errors) / Math.max(...expected.map(Math.abs));
}

export const explainScore = (job, scorer, query, item) =>
  getInspector(job, scorer).explainScore(job, query, item);

export const sumNumbers = (values) => values.reduce((sum, value) => sum + value, 0);
