import { computeCrossProduct, computeGram } from '../../linalg/cross-product.ts';
import {
  getCell,
  factorCholesky,
  createDense64,
  tabulateDense,
  computeWhitening,
  type Dense64,
} from '../../linalg/dense64.ts';
import type { Dense } from '../../linalg/matrix.ts';
import { multiplyDense } from '../../linalg/products.ts';
import { createColumn } from '../../linalg/rows.ts';
import type { Job } from '../../runtime/job.ts';
import type { Reduction } from './reduction.ts';

/** A least-squares term that every column shares, as bᵀSb − 2 v·b: it only adds to a small matrix and a vector. */
export interface Term {
  matrix(i: number, j: number): number;
  vector(i: number): number;
}

/**
 * The sum of the terms, after the substitution b = Tz that turns it into ‖z − z₀‖² and a constant. Returns T, and z₀
 * as a row.
 */
export async function combineTerms(
  job: Job,
  size: number,
  terms: Term[],
): Promise<{ transform: Dense; center: Dense }> {
  const sumTerms = (getValue: (term: Term) => number): number =>
    terms.reduce((sum, term) => sum + getValue(term), 0);
  const matrix = createDense64(job, size, size, (i, j) => sumTerms((term) => term.matrix(i, j)));
  const vector = tabulateDense(job, 1, size, (_, i) => sumTerms((term) => term.vector(i)));
  const transform = await computeWhitening(job, await factorCholesky(job, matrix));
  return { transform, center: await multiplyDense(job, vector, transform) };
}

/** α‖Lᵀ(b − p)‖², where Σ⁻¹ = LLᵀ (Eq. 12). */
export function createMahalanobisTerm(alpha: number, precision: Dense64, p: number[]): Term {
  return {
    matrix: (i, j) => alpha * getCell(precision, i, j),
    vector: (i) => alpha * p.reduce((sum, value, j) => sum + getCell(precision, i, j) * value, 0),
  };
}

/** w‖o + Φb‖², over all cells. The solve then gives the observed cells the remaining weight, 1 − w. */
export async function createUnobservedTerm(
  job: Job,
  weight: number,
  { basis, offsets }: Reduction,
): Promise<Term> {
  const gram = await computeGram(job, basis);
  const projection = await computeCrossProduct(job, basis, createColumn(job, basis.rows, offsets));
  return {
    matrix: (i, j) => weight * getCell(gram, i, j),
    vector: (i) => -weight * getCell(projection, i, 0),
  };
}

/** (μ·x)² with x = o + Φb (Eq. 18), given μᵀΦ followed by μ·o. */
export function createPopularityTerm(projected: Float32Array): Term {
  const constant = projected[projected.length - 1];
  return { matrix: (i, j) => projected[i] * projected[j], vector: (i) => -constant * projected[i] };
}
