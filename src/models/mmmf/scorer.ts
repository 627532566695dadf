/**
 * Ordinal ratings. A user has a threshold for each boundary between two levels, and is fitted under the smoothed hinge
 * loss by iteratively reweighted least squares.
 */
import { countEntries, createDense, type Dense } from '../../linalg/matrix.ts';
import { dotEntries } from '../../linalg/products.ts';
import { repeatRow } from '../../linalg/rows.ts';
import { solveRows } from '../../linalg/solve-rows.ts';
import type { Job } from '../../runtime/job.ts';
import type { OpenScorer } from '../contract.ts';
import { createExplicitScorer } from '../shared/explicit/scorer.ts';
import type { RatingModel, RatingScalars, SparseRatings } from '../shared/explicit/scorer.ts';

export interface OrdinalRatingsModel extends RatingModel {
  format: 'ordinalRatings';
  /** `minLevel` is standardized. */
  numbers: RatingScalars & { ridge: number; ridgePerEntry: number; minLevel: number };
  /** `levels` has two rows: the boundaries between levels, and the gaps. `meanThresholds` averages over users. */
  shared: { coldItem: Dense; levels: Dense; meanThresholds: Dense };
  perUser?: { vectors: Dense; thresholds: Dense };
}

const FOLD_IN_STEPS = 12;
/** The prior that shrinks a user's thresholds to `meanThresholds` has the weight of this many ratings. */
const THRESHOLD_PRIOR_COUNT = 10;

export interface HingeProblem {
  basis: Dense;
  offsets: Float32Array;
  ridge: number;
  ridgePerEntry: number;
  levels: Dense;
  thresholds: Dense;
  /** Set if the rows are users, whose thresholds are then updated too. */
  meanThresholds?: Dense;
  /** Scratch arrays with one number per entry. After a step they hold its least-squares problem. */
  weights: Float32Array;
  targets: Float32Array;
}

/** Runs one descent step on every row of `vectors`, in place. */
export async function runHingeStep(
  job: Job,
  vectors: Dense,
  ratings: SparseRatings,
  problem: HingeProblem,
): Promise<void> {
  const { basis, offsets, levels, thresholds, meanThresholds, weights, targets } = problem;
  const workload = { count: ratings.rows, work: (countEntries(ratings) + ratings.rows) * 25 * levels.stride };
  const entries = [ratings.rowOffsets, ratings.indices, ratings.values, offsets] as const;
  const scale = [levels.data, levels.stride] as const;
  await dotEntries(job, ratings, vectors, basis, targets);
  if (meanThresholds) {
    const prior = [meanThresholds.data, THRESHOLD_PRIOR_COUNT] as const;
    await job.run('stepThresholds', workload, thresholds.data, ...entries, targets, ...scale, ...prior);
  }
  const isByUser = Boolean(meanThresholds);
  await job.run('hingeSquares', workload, weights, targets, ...entries, thresholds.data, ...scale, isByUser);
  vectors.data.fill(0);
  await solveRows(job, vectors, ratings, problem);
}

export const openOrdinalRatings: OpenScorer<OrdinalRatingsModel> = (fitted, context) => {
  const { numbers, shared, perItem } = fitted;

  async function foldIn(job: Job, ratings: SparseRatings): Promise<HingeProblem & { vectors: Dense }> {
    const vectors = createDense(job, ratings.rows, perItem.basis.columns);
    const [weights, targets] = [0, 1].map(() => job.array(Float32Array, ratings.values.length));
    const thresholds = await repeatRow(job, shared.meanThresholds, ratings.rows);
    const problem = { ...numbers, ...shared, ...perItem, weights, targets, thresholds };
    for (let step = 0; step < FOLD_IN_STEPS; step++) await runHingeStep(job, vectors, ratings, problem);
    return { ...problem, vectors };
  }

  return createExplicitScorer(fitted, context, foldIn);
};
