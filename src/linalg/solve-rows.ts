import type { Job } from '../runtime/job.ts';
import { countEntries, type Dense, type Sparse } from './matrix.ts';
import { TILE_BYTES } from './products.ts';

/** For an entry e: aₑ = weight × weights[e] and tₑ = target × targets[e]. For a row: ρ = ridge + ridgePerEntry × entries. */
export interface RowProblem {
  /** φᵢ, one row for each column of the pattern. */
  basis: Dense;
  /** oᵢ, likewise. Default 0. */
  offsets?: Float32Array;
  weight?: number;
  weights?: Float32Array;
  target?: number;
  targets?: Float32Array;
  ridge?: number;
  ridgePerEntry?: number;
}

/**
 * The batched small solve, in place: each row x of `vectors` becomes (ρI + Σ aₑφᵢφᵢᵀ)⁻¹(x + Σ (tₑ − aₑoᵢ)φᵢ) over
 * that row's entries in `pattern`. Every number defaults to 1, but `ridgePerEntry` to 0; ρ must be positive.
 * A shared matrix S in place of ρI is handled by whitening the basis first.
 */
export async function solveRows(
  job: Job,
  vectors: Dense,
  pattern: Sparse,
  problem: RowProblem,
): Promise<Dense> {
  const { basis, offsets, weight = 1, weights, target = 1, targets, ridge = 1, ridgePerEntry = 0 } = problem;
  const { columns: size, stride } = basis;
  const entries = countEntries(pattern);
  const workload = {
    count: pattern.rows,
    work: 3 * entries * (stride + 8) ** 2 + 500 * pattern.rows,
    scratch: TILE_BYTES + 8 * stride * (stride + 1) + 4 * Math.max(128, stride) * (stride + 1),
  };
  await job.run(
    'solveRows',
    workload,
    ...[vectors.data, size, pattern.rowOffsets, pattern.indices],
    ...[basis.data, offsets, weight, weights, target, targets, ridge, ridgePerEntry],
  );
  return vectors;
}
