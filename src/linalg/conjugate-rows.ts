import type { Job } from '../runtime/job.ts';
import { countEntries, type Dense, type Sparse } from './matrix.ts';

/** What a row costs beside its entries, in entries. */
const ROW_COST = 8;

export interface ConjugateGradientProblem {
  /** yᵢ, one row for each column of the pattern. */
  basis: Dense;
  /** D, positive. */
  diagonal: ArrayLike<number>;
  /** aₑ is this times the entry's value. */
  weight: number;
  /** A guess at the diagonal of aₑyᵢyᵢᵀ. It only preconditions. */
  typical: ArrayLike<number>;
  steps: number;
  /** A row takes one last step once its error is about this fraction of it. */
  tolerance: number;
}

/**
 * Moves each row x of `vectors`, in place, towards the solution of (D + Σ aₑyᵢyᵢᵀ)x = Σ (1 + aₑ)yᵢ over that row's
 * entries in `pattern`, by conjugate gradient. A step costs entries × rank, where `solveRows` costs entries × rank².
 */
export function runConjugateGradient(
  job: Job,
  vectors: Dense,
  pattern: Sparse,
  { basis, diagonal, weight, typical, steps, tolerance }: ConjugateGradientProblem,
): Promise<void> {
  return job.withChildScope((job) => {
    const { stride } = vectors;
    const padWithOnes = (values: ArrayLike<number>): Float32Array =>
      job.copy(
        Float32Array,
        Array.from({ length: stride }, (_, k) => values[k] ?? 1),
      );
    const count = countEntries(pattern) + ROW_COST * pattern.rows;
    return job.run(
      'conjugateRows',
      { count, work: count * (4 * stride + 40) * (Math.min(steps, 8) + 1), scratch: 20 * stride },
      ...[vectors.data, stride, pattern.rows, ROW_COST],
      ...[pattern.rowOffsets, pattern.indices, weight, pattern.values],
      ...[basis.data, padWithOnes(diagonal), padWithOnes(typical), steps, tolerance],
    );
  });
}
