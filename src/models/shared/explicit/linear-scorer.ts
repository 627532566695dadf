/**
 * Least-squares fold-in for ratings: p minimizes ρ‖p − m‖² + Σ a (y − o − p·q)² over the query's ratings y. The prior
 * mean m is 0 and each item's precision a is 1, unless the model has learned them.
 */
import { tabulateDense } from '../../../linalg/dense64.ts';
import { createDense, getRowLength, type Dense } from '../../../linalg/matrix.ts';
import { addProduct, multiplySparse } from '../../../linalg/products.ts';
import { solveRows, type RowProblem } from '../../../linalg/solve-rows.ts';
import type { Job } from '../../../runtime/job.ts';
import type { OpenScorer } from '../../contract.ts';
import { createExplicitScorer, type RatingModel, type RatingScalars, type SparseRatings } from './scorer.ts';

export interface LinearRatingsModel extends RatingModel {
  format: 'linearRatings';
  /** For n ratings, ρ = ridge + ridgePerEntry × n. */
  numbers: RatingScalars & { ridge: number; ridgePerEntry: number };
  /** For n ratings, ρm = (log n, 1) × `priorSlopes` + Σ `implicitFactors` ÷ √n. */
  shared: { coldItem: Dense; priorSlopes?: Dense };
  perItem: { basis: Dense; offsets: Float32Array; implicitFactors?: Dense; precisions?: Float32Array };
}

export type FoldInProblem = RowProblem & { offsets: Float32Array; targets: Float32Array };

export function buildFoldInProblem(
  job: Job,
  fitted: LinearRatingsModel,
  ratings: SparseRatings,
): FoldInProblem {
  const { ridge, ridgePerEntry } = fitted.numbers;
  const { basis, offsets, precisions } = fitted.perItem;
  const [weights, targets] = [0, 1].map(() => job.array(Float32Array, ratings.values.length));
  for (const [entry, item] of ratings.indices.entries()) {
    weights[entry] = precisions?.[item] ?? 1;
    targets[entry] = weights[entry] * ratings.values[entry];
  }
  return { basis, offsets, ridge, ridgePerEntry, weights, targets };
}

/** ρm, with a row for each query. */
async function computePriorTerm(
  job: Job,
  fitted: LinearRatingsModel,
  ratings: SparseRatings,
): Promise<Dense> {
  const { basis, implicitFactors } = fitted.perItem;
  const { priorSlopes } = fitted.shared;
  const { rows, rowOffsets } = ratings;
  if (!implicitFactors || !priorSlopes) return createDense(job, rows, basis.columns);
  const getCount = (row: number): number => getRowLength(ratings, row) || 1;
  const values = job.array(Float32Array, ratings.values.length);
  for (let row = 0; row < rows; row++)
    values.fill(getCount(row) ** -0.5, rowOffsets[row], rowOffsets[row + 1]);
  const implicitSum = await multiplySparse(job, { ...ratings, values }, implicitFactors);
  const countFeatures = tabulateDense(job, rows, 2, (row, k) => (k ? 1 : Math.log(getCount(row))));
  return addProduct(job, implicitSum, countFeatures, priorSlopes);
}

export const openLinearRatings: OpenScorer<LinearRatingsModel> = (fitted, context) =>
  createExplicitScorer(fitted, context, async (job, ratings) => {
    const priorTerm = await computePriorTerm(job, fitted, ratings);
    return { vectors: await solveRows(job, priorTerm, ratings, buildFoldInProblem(job, fitted, ratings)) };
  });
