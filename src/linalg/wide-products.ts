/** Sparse products whose rows are as long as the catalog. */
import type { Job } from '../runtime/job.ts';
import { countEntries, createDense, createUniformOffsets, getCsrArrays, getRowLength } from './matrix.ts';
import type { Dense, Sparse } from './matrix.ts';

/** S X, for few rows and many columns. */
export async function multiplyWide(job: Job, matrix: Sparse, x: Dense): Promise<Dense> {
  const { rows } = matrix;
  const out = createDense(job, rows, x.columns);
  const workload = { count: out.stride, work: 3 * (countEntries(matrix) + rows) * out.stride, align: 32 };
  await job.run(
    'wideProduct',
    workload,
    out.data,
    out.stride,
    rows,
    ...getCsrArrays(matrix),
    x.data,
    x.stride,
  );
  return out;
}

/** out += weight × S T, for a sparse T. A dense S should be mostly zeros. */
export function addSparseProduct(
  job: Job,
  out: Dense,
  left: Sparse | Dense,
  right: Sparse,
  weight: number,
): Promise<void> {
  const { rows } = left;
  const [rowOffsets, indices, values] =
    'data' in left
      ? [createUniformOffsets(job, rows, left.stride), undefined, left.data]
      : getCsrArrays(left);
  // The work is estimated from a sample of a sparse S's entries.
  let terms = indices ? 0 : rows * countEntries(right);
  const step = Math.ceil((rowOffsets[rows] - rowOffsets[0]) / 256);
  for (let entry = rowOffsets[0]; indices && entry < rowOffsets[rows]; entry += step)
    terms += step * getRowLength(right, indices[entry]);
  return job.run(
    'scatterProduct',
    { count: rows, work: 20 * terms },
    ...[out.data, out.stride, weight, rowOffsets, indices, values],
    ...getCsrArrays(right),
  );
}

/** out += weight × X Tᵀ, for a sparse T with values. It is what `addSparseProduct` gives, and sooner for many full rows. */
export function addGatheredProduct(
  job: Job,
  out: Dense,
  x: Dense,
  right: Sparse,
  weight: number,
): Promise<void> {
  const work = x.rows * (2 * countEntries(right) + 8 * right.rows);
  return job.run(
    'gatherProduct',
    { count: x.rows, work, align: 16, scratch: 64 * (64 + x.stride) },
    ...[out.data, out.stride, weight, x.data, x.stride],
    ...[right.rows, right.rowOffsets, right.indices, right.values!],
  );
}
