/**
 * Ratings as a product of non-negative factors. A query's p minimizes Σ D(y ‖ p·q) + shrinkage × D(center ‖ p), where
 * D is the KL divergence and y a rating on a scale that is shifted above zero.
 */
import { tabulateDense } from '../../linalg/dense64.ts';
import { countEntries, type Dense } from '../../linalg/matrix.ts';
import type { Job } from '../../runtime/job.ts';
import type { OpenScorer } from '../contract.ts';
import { createExplicitScorer } from '../shared/explicit/scorer.ts';
import type { RatingModel, RatingScalars, SparseRatings } from '../shared/explicit/scorer.ts';

type Shrinkage = { center: number; shrinkage: number };

export interface NonNegativeRatingsModel extends RatingModel {
  format: 'nonNegativeRatings';
  numbers: RatingScalars & Shrinkage;
}

/** `last` is the latest iterate, and `ahead` the extrapolated point that the next update starts from. */
export interface Iterates {
  ahead: Dense;
  last: Dense;
}

const FOLD_IN_STEPS = 80;

/** Runs multiplicative update number `step` on every row, with Nesterov momentum. */
export function runDivergenceStep(
  job: Job,
  { ahead, last }: Iterates,
  ratings: SparseRatings,
  { columns, stride, data }: Dense,
  { center, shrinkage }: Shrinkage,
  step: number,
): Promise<void> {
  const work = (countEntries(ratings) + ratings.rows) * (10 * stride + 40);
  const momentum = Math.min(step / (step + 3), 0.9);
  return job.run(
    'divergenceStep',
    { count: ratings.rows, work, scratch: 8 * stride },
    ...[ahead.data, last.data, columns],
    ...[ratings.rowOffsets, ratings.indices, ratings.values, data],
    ...[center, shrinkage, momentum],
  );
}

export const openNonNegativeRatings: OpenScorer<NonNegativeRatingsModel> = (fitted, context) =>
  createExplicitScorer(fitted, context, async (job, ratings) => {
    const { numbers, perItem } = fitted;
    const [ahead, last] = [0, 1].map(() =>
      tabulateDense(job, ratings.rows, perItem.basis.columns, () => numbers.center),
    );
    for (let step = 0; step < FOLD_IN_STEPS; step++)
      await runDivergenceStep(job, { ahead, last }, ratings, perItem.basis, numbers, step);
    return { vectors: last };
  });
