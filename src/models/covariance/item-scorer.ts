/**
 * The item formulation. A user is a row (o, φ) of the reduction, and scores o + φ·b for an item's solution b. Fold-in
 * fits that row to the reduction's coordinates B.
 */
import type { Dense } from '../../linalg/matrix.ts';
import { appendColumns } from '../../linalg/rows.ts';
import { sumRows } from '../../linalg/sparse-rows.ts';
import type { OpenScorer } from '../contract.ts';
import type { Fitted } from '../fitted.ts';
import { createFactorScorer } from '../shared/factor-scorer.ts';
import { getUserRows } from '../shared/queries.ts';
import { fitCoordinates } from './coordinates.ts';
import { scaleHistory, unscaleItems, unscaleQueries } from './scaling.ts';

export interface CovarianceItemModel extends Fitted {
  format: 'covarianceItem';
  /** o is `offsetPerItem` times the sum of the history. `offsetPerItem` is 1 / items for centered PCA, and otherwise 0. */
  numbers: { offsetPerItem: number; nonNegative: number; userScaling?: number };
  /** BBᵀ. */
  shared: { gram: Dense };
  perItem: { coordinates: Dense; solutions: Dense; scales?: Float32Array };
  perUser?: { basis: Dense };
}

export const openCovarianceItem: OpenScorer<CovarianceItemModel> = (fitted, context) => {
  const { numbers, shared, perUser } = fitted;
  const { coordinates, solutions } = fitted.perItem;
  return createFactorScorer(context, {
    async computeQueryVectors(job, queries) {
      const observed = await scaleHistory(job, queries, fitted);
      const basisRows =
        getUserRows(queries, perUser?.basis) ??
        (await fitCoordinates(job, observed, coordinates, shared.gram, numbers.nonNegative > 0));
      const offsets = Float32Array.from(await sumRows(job, observed), (sum) => sum * numbers.offsetPerItem);
      return unscaleQueries(job, await appendColumns(job, basisRows, offsets), queries.history, fitted);
    },
    computeItemVectors: async (job) => unscaleItems(job, await appendColumns(job, solutions, 1), fitted),
    computeSimilarityVectors: () => coordinates,
  });
};
