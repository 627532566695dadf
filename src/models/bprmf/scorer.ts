/**
 * Factors trained with a pairwise loss. A query scores x·y + b for an item's factors y and bias b. Fold-in runs BPR's
 * gradient steps on x with the item factors fixed.
 */
import {
  countEntries,
  createDense,
  getRow,
  sliceColumns,
  type Dense,
  type Sparse,
} from '../../linalg/matrix.ts';
import { appendColumns, copyDense } from '../../linalg/rows.ts';
import type { Job } from '../../runtime/job.ts';
import type { OpenScorer } from '../contract.ts';
import type { Fitted } from '../fitted.ts';
import { createFactorScorer } from '../shared/factor-scorer.ts';
import { getUserRows } from '../shared/queries.ts';

export interface PairwiseModel extends Fitted {
  format: 'pairwise';
  /** `items` is the number of training items. Fold-in makes `passes` over a history, or enough for `steps` updates. */
  numbers: { learningRate: number; decay: number; passes: number; steps: number; items: number };
  /** y, zero-padded to a multiple of 4, followed by b. */
  perItem: { factors: Dense };
  perUser?: { factors: Dense };
}

/** Returns each history's x. With `explanation`, also writes each entry's contribution to x·y for that item. */
export async function foldIn(
  job: Job,
  { numbers, perItem: { factors } }: PairwiseModel,
  history: Sparse,
  explanation?: { item: number; contributions: Float32Array },
): Promise<Dense> {
  const { learningRate, decay, passes, steps, items } = numbers;
  const vectors = createDense(job, history.rows, factors.columns - 1);
  const entryCount = countEntries(history);
  const work = Math.min(passes * entryCount, steps * history.rows + entryCount) * (8 * vectors.stride + 200);
  // Items that publishing removed are rare and score low, so a pair with one would hardly have changed x.
  const effectiveRate = (learningRate * factors.rows) / items;
  await job.run(
    'bprPeople',
    { count: history.rows, work, scratch: 4 * factors.rows },
    ...[vectors.data, vectors.stride, history.rowOffsets, history.indices, factors.data, factors.rows],
    ...[effectiveRate, decay, Math.log(decay), passes, steps],
    ...[explanation && getRow(factors, explanation.item), explanation?.contributions],
  );
  return vectors;
}

export const openPairwise: OpenScorer<PairwiseModel> = (fitted, context) => {
  const { factors } = fitted.perItem;
  return createFactorScorer(context, {
    async computeQueryVectors(job, queries) {
      const storedVectors = getUserRows(queries, fitted.perUser?.factors);
      return appendColumns(job, storedVectors ?? (await foldIn(job, fitted, queries.history)), 1);
    },
    computeItemVectors: () => factors,
    computeSimilarityVectors: (job) => copyDense(job, sliceColumns(factors, 0, factors.columns - 1)),
  });
};
