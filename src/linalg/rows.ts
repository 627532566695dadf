import type { Job } from '../runtime/job.ts';
import { createDense, countEntries, roundUp, createOneHotRows, type Dense, type Sparse } from './matrix.ts';
import { multiplySparse } from './products.ts';
import { tabulateDense } from './dense64.ts';

/** Each row of `x` times one factor, or times its own. `out` may be `x`, or wider than it. */
export async function scaleRows(
  job: Job,
  x: Dense,
  scale: number | Float32Array,
  out = createDense(job, x.rows, x.columns),
): Promise<Dense> {
  const [factor, factors] = typeof scale === 'number' ? [scale, undefined] : [1, scale];
  const { rows, columns, data, stride } = x;
  const workload = { count: rows, work: 6 * rows * columns };
  await job.run('scaleRows', workload, out.data, out.stride, data, stride, roundUp(columns), factor, factors);
  return out;
}

/** The first columns of `x`, each times its factor. */
export async function scaleColumns(
  job: Job,
  x: Dense,
  factors: number[],
  out = createDense(job, x.rows, factors.length),
): Promise<Dense> {
  const { data, stride } = tabulateDense(job, 1, factors.length, (_, k) => factors[k]);
  const workload = { count: x.rows, work: 6 * x.rows * stride };
  await job.run('scaleColumns', workload, out.data, out.stride, x.data, x.stride, stride, data);
  return out;
}

export const copyDense = (job: Job, x: Dense, out?: Dense): Promise<Dense> => scaleRows(job, x, 1, out);

/** x[r] · y[r] for each row. Both have one stride, and are not column ranges. */
export async function dotRows(job: Job, x: Dense, y: Dense): Promise<Float32Array> {
  const out = job.array(Float32Array, x.rows);
  await job.run('rowDots', { count: x.rows, work: 6 * x.rows * x.stride }, out, x.data, y.data, x.stride);
  return out;
}

/** `x` with more columns on its right: each a constant, or one number per row. This is how offsets join a product. */
export async function appendColumns(
  job: Job,
  x: Dense,
  ...columns: (number | Float32Array)[]
): Promise<Dense> {
  const out = await copyDense(job, x, createDense(job, x.rows, x.columns + columns.length));
  for (const [offset, column] of columns.entries()) setColumn(out, x.columns + offset, column);
  return out;
}

export function setColumn(x: Dense, column: number, values: number | Float32Array): void {
  for (let row = 0; row < x.rows; row++) {
    x.data[row * x.stride + column] = typeof values === 'number' ? values : values[row];
  }
}

/** A matrix of one column: a constant, or one number per row. */
export function createColumn(job: Job, rows: number, values: number | Float32Array): Dense {
  const out = createDense(job, rows, 1);
  setColumn(out, 0, values);
  return out;
}

/** The rows of `x` at `rowIndices`, in that order. */
export function gatherRows(job: Job, x: Dense, rowIndices: ArrayLike<number>): Promise<Dense> {
  return job.withChildScope((job) => multiplySparse(job, createOneHotRows(job, x.rows, rowIndices), x));
}

/** `rows` copies of the first row of `x`. */
export const repeatRow = (job: Job, x: Dense, rows: number): Promise<Dense> =>
  gatherRows(job, x, new Uint32Array(rows));

/** For each sparse row, the mean of `counts` over its columns. */
export async function computeRowMeans(job: Job, pattern: Sparse, counts: Uint32Array): Promise<Float64Array> {
  const out = job.array(Float64Array, pattern.rows);
  const workload = { count: pattern.rows, work: 10 * countEntries(pattern) };
  await job.run('rowMeans', workload, out, pattern.rowOffsets, pattern.indices, counts);
  return out;
}
