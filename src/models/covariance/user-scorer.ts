/**
 * The user formulation, in the coordinates z where the shared terms are ‖z − z₀‖². A query's scores are o + Φz, where z
 * solves Eq. 13 for its history, so fold-in is the same solve as training. It also serves the closed form of either
 * formulation.
 */
import { normalizeRows } from '../../linalg/cosine.ts';
import { getRow, type Dense, type Sparse } from '../../linalg/matrix.ts';
import { addProduct, multiplyDense } from '../../linalg/products.ts';
import { appendColumns, copyDense, repeatRow } from '../../linalg/rows.ts';
import { VectorIndex } from '../../linalg/scores/vector-index.ts';
import type { Job } from '../../runtime/job.ts';
import { lazy } from '../../runtime/lazy.ts';
import type { OpenScorer, QueryBatch } from '../contract.ts';
import type { Fitted } from '../fitted.ts';
import { createFactorScorer } from '../shared/factor-scorer.ts';
import { getUserRows } from '../shared/queries.ts';
import { averageNeighbors, fitCoordinates, solveObserved } from './coordinates.ts';
import { scaleHistory, unscaleItems, unscaleQueries } from './scaling.ts';
import { combineTerms, createPopularityTerm } from './terms.ts';

export interface CovarianceUserModel extends Fitted {
  format: 'covarianceUser';
  numbers: { knownWeight: number; neighbors: number; nonNegative: number; userScaling?: number };
  shared: {
    /** z₀ without neighbors, as a row. */
    center: Dense;
    /** μᵀΦ and μ·o, as a row. The item formulation has no Eq. 18. */
    popularity?: Dense;
    /** The Gram matrix of `reduced`. */
    reducedGram?: Dense;
    /** A published model's neighbors: as in `perUser`, but each row is the mean of a group of users. */
    coordinates?: Dense;
    neighborCenters?: Dense;
  };
  /** `reduced` is the reduction's Φ before the change to z. It locates a query's neighbors, and holds NMF's components. */
  perItem: { basis: Dense; offsets: Float32Array; reduced?: Dense; scales?: Float32Array };
  perUser?: {
    /** Omitted if they are as fast to compute as to read. */
    solutions?: Dense;
    /** With neighbors: each user's uncentered coordinates, the z₀ that it contributes as a neighbor, and its own z₀. */
    coordinates?: Dense;
    neighborCenters?: Dense;
    centers?: Dense;
  };
}

export const openCovarianceUser: OpenScorer<CovarianceUserModel> = (fitted, context) => {
  const { numbers, shared, perUser } = fitted;
  const { basis, offsets, reduced } = fitted.perItem;
  const weight = numbers.knownWeight;
  // Nonzero offsets are one more column of the product.
  const hasOffsets = offsets.some(Boolean);
  const toItemVectors = async (job: Job, basis: Dense): Promise<Dense> =>
    unscaleItems(job, await appendColumns(job, basis, ...(hasOffsets ? [offsets] : [])), fitted);
  const toQueryVectors = async (job: Job, solutions: Dense, { history }: QueryBatch): Promise<Dense> =>
    unscaleQueries(job, await appendColumns(job, solutions, ...(hasOffsets ? [1] : [])), history, fitted);
  const { coordinates, neighborCenters } = perUser ?? shared;
  const neighborhood = coordinates &&
    neighborCenters && {
      directions: new VectorIndex(context.scope, neighborCenters.rows, (job) =>
        normalizeRows(job, coordinates),
      ),
      values: neighborCenters,
      count: numbers.neighbors,
    };

  /** Each query's z₀, as a new matrix. */
  async function computeCenters(job: Job, queries: QueryBatch, observed: Sparse): Promise<Dense> {
    const storedCenters = getUserRows(queries, perUser?.centers);
    if (storedCenters) return copyDense(job, storedCenters);
    if (!neighborhood || !reduced || !shared.reducedGram) return repeatRow(job, shared.center, observed.rows);
    const located = await fitCoordinates(job, observed, reduced, shared.reducedGram, numbers.nonNegative > 0);
    return averageNeighbors(job, located, neighborhood);
  }

  /** Eq. 13. */
  async function solve(job: Job, queries: QueryBatch): Promise<Dense> {
    const observed = await scaleHistory(job, queries, fitted);
    return solveObserved(job, await computeCenters(job, queries, observed), observed, {
      basis,
      offsets,
      weight,
    });
  }

  /** The coordinates in which the shared terms, with Eq. 18's popularity penalty, are again ‖z − z₀‖². */
  const getPenalizedBasis = lazy(context.scope, async (job) => {
    const identityTerm = { matrix: (i: number, j: number) => Number(i === j), vector: () => 0 };
    const terms = [identityTerm, createPopularityTerm(getRow(shared.popularity!, 0))];
    const { transform, center } = await combineTerms(job, basis.columns, terms);
    return { transform, center, basis: await multiplyDense(job, basis, transform) };
  });
  const penalizedScorer = createFactorScorer(context, {
    async computeQueryVectors(job, queries) {
      const { transform, center, basis } = await getPenalizedBasis(job);
      const observed = await scaleHistory(job, queries, fitted);
      const centers = await repeatRow(job, center, observed.rows);
      await addProduct(job, centers, await computeCenters(job, queries, observed), transform);
      await solveObserved(job, centers, observed, { basis, offsets, weight });
      return toQueryVectors(job, centers, queries);
    },
    computeItemVectors: async (job) => toItemVectors(job, (await getPenalizedBasis(job)).basis),
  });

  const scorer = createFactorScorer(context, {
    computeQueryVectors: async (job, queries) =>
      toQueryVectors(job, getUserRows(queries, perUser?.solutions) ?? (await solve(job, queries)), queries),
    computeItemVectors: (job) => toItemVectors(job, basis),
    computeSimilarityVectors: () => basis,
  });
  return { ...scorer, computePenalizedScores: shared.popularity && penalizedScorer.computeScores };
};
