/**
 * The scorer that all explicit-feedback models share. A query is a vector p, and its affinity for an item is
 * x = p·q + o. The formats differ in the fold-in that gives p, and in the link function from x to a rating.
 */
import { getCell, tabulateDense } from '../../../linalg/dense64.ts';
import type { Dense, Sparse } from '../../../linalg/matrix.ts';
import { multiplyDense } from '../../../linalg/products.ts';
import { appendColumns, scaleRows } from '../../../linalg/rows.ts';
import type { Job } from '../../../runtime/job.ts';
import type { QueryBatch, ScorerDefinition, ServingContext } from '../../contract.ts';
import type { Fitted } from '../../fitted.ts';
import { createFactorScorer } from '../factor-scorer.ts';
import { compactRows, getUserRows } from '../queries.ts';

export type SparseRatings = Sparse & { values: Float32Array };

export type RatingScalars = {
  /** The bounds of the rating scale. */
  low: number;
  high: number;
  /** origin + unit × x is on the rating scale. `unit` is the standard deviation of the ratings. */
  origin: number;
  unit: number;
  /** The number of leading components that are latent factors. The others are biases. */
  factorCount: number;
  /** 1 (the default) ranks by a lower confidence bound; 0 ranks by the estimate itself, as Spark does. */
  useLowerBound?: number;
};

export interface RatingModel extends Fitted {
  numbers: RatingScalars;
  /** q followed by o, for an item without ratings. */
  shared: { coldItem: Dense };
  perItem: { basis: Dense; offsets: Float32Array };
  perUser?: { vectors: Dense };
}

export interface FoldIn<UserParameters = { vectors: Dense }> {
  /** Fits a row of each `perUser` tensor to each row of a result of `standardizeHistory`. */
  foldIn(job: Job, ratings: SparseRatings): Promise<UserParameters>;
  /** The stored rows of the queries' users, or a visitor's fold-in. */
  getUserParameters(job: Job, queries: QueryBatch): Promise<UserParameters>;
}

/** `history` with offsets from 0 and the values (rating − origin) ÷ unit. An entry without a rating counts as `high`. */
export function standardizeHistory(
  job: Job,
  { numbers, perItem }: RatingModel,
  history: Sparse,
): SparseRatings {
  const { low, high, origin, unit } = numbers;
  const ratings = compactRows(job, history);
  const values = Array.from(ratings.indices, (_, entry) => {
    const rating = ratings.values?.[entry] ?? NaN;
    return ((rating < high ? Math.max(low, rating) : high) - origin) / unit;
  });
  return { ...ratings, columns: perItem.basis.rows, values: job.copy(Float32Array, values) };
}

/**
 * Lists rank by a lower confidence bound, this many standard deviations below the estimate. Otherwise they fill with
 * items that have a few high ratings by chance. The second term matters for the smallest counts.
 */
const computeConfidenceMargin = (raterCount: number): number =>
  2 / Math.sqrt(raterCount + 1) + 10 / (raterCount + 1) ** 2;

/** Each item's bias in a ranking score, on the rating scale. */
export function computeItemBiases({ numbers, perItem }: RatingModel, raterCounts: Uint32Array): Float32Array {
  const { origin, unit, useLowerBound = 1 } = numbers;
  return perItem.offsets.map(
    (offset, item) => origin + unit * (offset - useLowerBound * computeConfidenceMargin(raterCounts[item])),
  );
}

/** The first `factorCount` columns of `vectors`, minus those of the row `center`. */
export async function centerFactors(
  job: Job,
  vectors: Dense,
  center: Dense,
  factorCount: number,
): Promise<Dense> {
  const affineMap = tabulateDense(job, vectors.columns + 1, factorCount, (i, j) =>
    i < vectors.columns ? Number(i === j) : -getCell(center, 0, j),
  );
  return multiplyDense(job, await appendColumns(job, vectors, 1), affineMap);
}

export function createExplicitScorer<UserParameters extends { vectors: Dense }>(
  fitted: RatingModel & { perUser?: Record<string, Dense> },
  context: ServingContext,
  foldIn: FoldIn<UserParameters>['foldIn'],
): ScorerDefinition & FoldIn<UserParameters> {
  const { shared, perItem, perUser } = fitted;
  const { unit, factorCount } = fitted.numbers;
  const { basis } = perItem;

  async function getUserParameters(job: Job, queries: QueryBatch): Promise<UserParameters> {
    if (queries.firstUser === undefined || !perUser)
      return foldIn(job, standardizeHistory(job, fitted, queries.history));
    const tensors = Object.entries<Dense>(perUser).map(([name, tensor]) => [
      name,
      getUserRows(queries, tensor),
    ]);
    return Object.fromEntries(tensors);
  }

  const scorer = createFactorScorer(context, {
    computeQueryVectors: async (job, queries) =>
      appendColumns(job, (await getUserParameters(job, queries)).vectors, 1),
    computeItemVectors: async (job) =>
      appendColumns(job, await scaleRows(job, basis, unit), computeItemBiases(fitted, context.raterCounts)),
    computeSimilarityVectors: (job) => centerFactors(job, basis, shared.coldItem, factorCount),
  });

  return { ...scorer, predictsRatings: true, foldIn, getUserParameters };
}
