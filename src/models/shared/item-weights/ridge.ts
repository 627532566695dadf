/** Sparse item-to-item weights by ridge regression: each item is predicted from the items that co-occur with it most. */
import type { RatingMatrix } from '../../../data/dataset.ts';
import { computeEntryStrengths } from '../../../data/feedback.ts';
import { solveLocalRidge, type LocalRidgeProblem } from '../../../linalg/local-ridge.ts';
import { countEntries, type Sparse } from '../../../linalg/matrix.ts';
import { getRowLengths } from '../../../linalg/sparse-rows.ts';
import { transpose } from '../../../linalg/transpose.ts';
import type { Job } from '../../../runtime/job.ts';
import type { FitContext } from '../../contract.ts';
import { mapRowLengths } from '../vectors.ts';
import { createItemWeightsModel, type ItemWeightsModel } from './scorer.ts';

/** Each row's length to a power, scaled so that the average over all entries is `mean`. */
export function computeLengthPowers(job: Job, matrix: Sparse, exponent: number, mean: number): Float32Array {
  const counts = getRowLengths(matrix);
  const scale =
    (mean * countEntries(matrix)) /
    counts.reduce((sum, count) => sum + (count && count ** (1 + exponent)), 0);
  return mapRowLengths(job, matrix, (length) => scale * Math.max(1, length) ** exponent);
}

/** A trial fits only the most rated items, which cover this fraction of the ratings. The others are seldom recommended. */
const TRIAL_COVERAGE = 0.9;

/** The solver options that follow from a `FitContext`. */
export function getSolverLimits(
  { byItem }: RatingMatrix,
  { privacy, isTrial }: FitContext,
): Pick<LocalRidgeProblem, 'minSupport' | 'only'> {
  if (!isTrial) return { minSupport: privacy?.minSupport };
  const counts = getRowLengths(byItem);
  let remaining = (1 - TRIAL_COVERAGE) * countEntries(byItem);
  const minCount = counts.toSorted().find((count) => (remaining -= count) < 0) ?? 0;
  return { only: counts.map((_, item) => item).filter((item) => counts[item] >= minCount) };
}

export interface RidgeSettings {
  neighbors: number;
  userDamping: number;
  /** One model is fitted for each, from one Gram matrix. */
  penalties: { regularization: number; itemDamping: number }[];
}

export async function fitRidgeWeights(
  job: Job,
  matrix: RatingMatrix,
  { neighbors, userDamping, penalties }: RidgeSettings,
  context: FitContext,
): Promise<ItemWeightsModel[]> {
  const values = await computeEntryStrengths(job, matrix);
  const byRow = { ...matrix.byUser, values };
  const weights = await solveLocalRidge(job, {
    inputs: { byRow, byColumn: values ? await transpose(job, byRow) : matrix.byItem },
    rowWeights: computeLengthPowers(job, byRow, -userDamping, 1),
    neighbors,
    ridges: penalties.map(({ regularization, itemDamping }) =>
      computeLengthPowers(job, matrix.byItem, itemDamping, regularization),
    ),
    // Counting each pair's support is slow, and publishing drops the few weights below `minSupport`.
    ...(neighbors > (context.privacy?.minPartnerCount ?? 0) && getSolverLimits(matrix, context)),
  });
  return weights.map(createItemWeightsModel);
}
