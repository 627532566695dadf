import { computeCrossProduct } from '../../linalg/cross-product.ts';
import { toDense } from '../../linalg/dense64.ts';
import type { Dense, DualSparse, Sparse } from '../../linalg/matrix.ts';
import { appendColumns, createColumn } from '../../linalg/rows.ts';
import { sumRows } from '../../linalg/sparse-rows.ts';
import type { Job } from '../../runtime/job.ts';
import type { FitReport } from '../../types/model.ts';
import { mapVector } from '../shared/vectors.ts';

/** Column j of M ≈ o + Φbⱼ. It may have fewer components than requested. */
export interface Reduction {
  /** Φ, with columns of length 1. */
  basis: Dense;
  /** o. */
  offsets: Float32Array;
  /** bⱼ as rows. */
  coordinates: Dense;
  /** NMF, where o = 0; otherwise PCA. */
  nonNegative: boolean;
  report: FitReport;
}

/** The mean column of M. */
export async function computeMeanColumn(job: Job, byRow: Sparse): Promise<Float32Array> {
  return mapVector(job, await sumRows(job, byRow), (sum) => sum / byRow.columns);
}

/** μᵀΦ and μ·o as a row, where μ is the mean history (Eq. 18). */
export async function projectPopularity(
  job: Job,
  { byRow }: DualSparse,
  basis: Dense,
  offsets: Float32Array,
): Promise<Dense> {
  const mean = await computeMeanColumn(job, byRow);
  const products = await computeCrossProduct(job, createColumn(job, basis.rows, mean), basis);
  const constant = mean.reduce((sum, value, item) => sum + value * offsets[item], 0);
  return appendColumns(job, toDense(job, products), constant);
}
