import { expect, test } from 'vitest';
import { createDense, sliceSparse } from '../../src/linalg/matrix.ts';
import { scorePairs } from '../../src/linalg/scores/score-pairs.ts';
import { boostScores, scaleScores, sumScores } from '../../src/linalg/scores/scores.ts';
import { Job } from '../../src/runtime/job.ts';
import { checkForShapes, computeMaxError, pool, toGrid } from '../support/job.ts';
import { createRandomMix, createRandomProduct, recordKernels, toOpaque } from './support.ts';

/** A random expression over products of any rank. */
function createExpression(job, random, rows, columns, depth, allowsOpaque) {
  const createOperand = () => createExpression(job, random, rows, columns, depth - 1, allowsOpaque);
  const drawFactors = () =>
    job.copy(
      Float32Array,
      Array.from({ length: columns }, () => 0.2 + 2 * random()),
    );
  if (depth === 0) return createRandomProduct(job, random, rows, columns, Math.ceil(120 * random()));
  return [
    () => sumScores([createOperand(), createOperand()], [2 * random(), 2 * random() - 1]),
    () => scaleScores(job, createOperand(), drawFactors()),
    () => boostScores(job, createOperand(), drawFactors()),
    () => toOpaque(createOperand()),
  ][Math.floor((allowsOpaque ? 4 : 3) * random())]();
}

/** Rows that may be empty, unsorted or hold duplicates, sliced so that their first offset is not 0. */
function createPairs(job, random, { rows, columns }) {
  const rowOffsets = job.array(Uint32Array, rows + 2).fill(3, 1);
  for (let row = 1; row <= rows; row++) rowOffsets[row + 1] = rowOffsets[row] + Math.floor(6 * random());
  const indices = job.copy(
    Uint32Array,
    Array.from({ length: rowOffsets.at(-1) }, () => columns * random()),
  );
  return sliceSparse({ rows: rows + 1, columns, rowOffsets, indices }, 1, rows + 1);
}

async function expectFullScores(job, scores, { rowOffsets, indices }, actual) {
  const full = createDense(job, scores.rows, scores.columns);
  await scores.addTo(job, full, 0, 1);
  const expected = toGrid(full).flatMap((rowScores, row) =>
    Array.from(indices.subarray(rowOffsets[row], rowOffsets[row + 1]), (column) => rowScores[column]),
  );
  const magnitude = Math.max(1, ...expected.map(Math.abs));
  expect(computeMaxError(actual.subarray(rowOffsets[0]), expected)).toBeLessThan(1e-5 * magnitude);
}

const SHAPES = { rows: [1, 20], columns: [1, 200], depth: [0, 3] };

test('the pairs of any expression, mixed or not, equal its full scores', () =>
  checkForShapes(
    { ...SHAPES, isMixed: [0, 1] },
    async (job, random, { rows, columns, depth, isMixed }) => {
      const expression = createExpression(job, random, rows, columns, depth, true);
      const scores = isMixed ? await createRandomMix(job, random, expression, 30) : expression;
      const pairs = createPairs(job, random, scores);
      await expectFullScores(job, scores, pairs, await scorePairs(job, scores, pairs));
    },
    100,
  ));

test('an expression of products computes only the dot products of its pairs', () =>
  checkForShapes(SHAPES, async (job, random, { rows, columns, depth }) => {
    const scores = createExpression(job, random, rows, columns, depth, false);
    const pairs = createPairs(job, random, scores);
    const [actual, kernels] = await recordKernels(() => scorePairs(job, scores, pairs));
    expect(kernels.filter((kernel) => kernel !== 'entryDots')).toEqual([]);
    await expectFullScores(job, scores, pairs, actual);
  }));

test('a build without optimizations gives the same pairs', () =>
  checkForShapes(SHAPES, async (job, random, { rows, columns, depth }) => {
    const generalJob = new Job({ pool, engine: {}, threads: 1, canceled: false, nextTurn: async () => {} });
    const scores = createExpression(job, random, rows, columns, depth, false);
    const pairs = createPairs(job, random, scores);
    const [actual, kernels] = await recordKernels(() => scorePairs(generalJob, scores, pairs));
    expect(kernels).not.toContain('entryDots');
    await expectFullScores(job, scores, pairs, actual);
    generalJob.close();
  }));

test('pairs are gathered across batches', () =>
  checkForShapes(
    { rows: [33, 40] },
    async (job, random, { rows }) => {
      const scores = toOpaque(createRandomProduct(job, random, rows, 17_000, 1));
      const pairs = createPairs(job, random, scores);
      const [actual, kernels] = await recordKernels(() => scorePairs(job, scores, pairs));
      expect(kernels.filter((kernel) => kernel === 'denseProduct')).toHaveLength(3);
      await expectFullScores(job, scores, pairs, actual);
    },
    1,
  ));
