import { combineArrays } from './elementwise.ts';
import type { Job } from '../runtime/job.ts';
import { createDense, countEntries, roundUp, type Dense, type Sparse } from './matrix.ts';

export const TILE_BYTES = 128;
/** A band of X stays in the cache. Bands pay only if there are several, with many of each row's entries in each. */
const [BAND_BYTES, MIN_BANDS, MIN_RUN] = [3 << 20, 4, 64];

/** For each row, its first entry in a column from `limit` on, or else its end. */
export async function findColumnOffsets(
  job: Job,
  { rows, rowOffsets, indices }: Sparse,
  limit: number,
  out = job.array(Uint32Array, rows),
): Promise<Uint32Array> {
  await job.run('cutRows', { count: rows, work: 1000 * rows }, out, rowOffsets, indices, limit);
  return out;
}

/** out = S X. `x` has a row for each column of `matrix`. */
export async function multiplySparse(
  job: Job,
  matrix: Sparse,
  x: Dense,
  out = createDense(job, matrix.rows, x.columns),
): Promise<Dense> {
  const { rows, rowOffsets, indices, values } = matrix;
  const columns = roundUp(x.columns);
  const entries = countEntries(matrix);
  const gather = (into: Dense, from: Uint32Array, to: Uint32Array, fraction: number): Promise<void> => {
    const workload = { count: rows, work: (fraction * entries + 4 * rows) * (2 * columns + 8) };
    return job.run(
      'sparseProduct',
      workload,
      ...[into.data, into.stride, columns],
      ...[from, to, indices, values, x.data, x.stride],
    );
  };
  const bands = Math.floor(Math.min(x.data.byteLength / BAND_BYTES, entries / rows / MIN_RUN));
  if (!(bands >= MIN_BANDS) || out.stride !== columns) {
    await gather(out, rowOffsets, rowOffsets.subarray(1), 1);
    return out;
  }

  // X is far larger than the cache, so all rows take one band of it before any takes the next.
  await job.withChildScope(async (job) => {
    const partial = createDense(job, rows, x.columns);
    let [from, to] = [job.copy(Uint32Array, rowOffsets), job.array(Uint32Array, rows)];
    for (let band = 1; band <= bands; band++, [from, to] = [to, from]) {
      await findColumnOffsets(job, matrix, Math.ceil((x.rows * band) / bands), to);
      await gather(band === 1 ? out : partial, from, to, 1 / bands);
      if (band > 1) await combineArrays(job, out.data.subarray(0, partial.data.length), { y: partial.data });
    }
  });
  return out;
}

/** The right-hand side of a product, as the kernel addresses it. */
export interface Operand {
  data: Float32Array;
  rowBytes: number;
  panelBytes: number;
}

export async function multiplyInto(
  job: Job,
  out: Dense,
  a: Dense,
  b: Operand,
  scale: number,
  add: boolean,
): Promise<Dense> {
  const columns = roundUp(out.columns);
  const workload = {
    count: a.rows,
    work: 2 * a.rows * (a.columns + 4) * columns,
    align: 4,
    scratch: TILE_BYTES,
  };
  await job.run(
    'denseProduct',
    workload,
    ...[out.data, out.stride, columns],
    ...[a.data, a.stride, a.columns, b.data, b.rowBytes, b.panelBytes, scale, add],
  );
  return out;
}

const toRowMajorOperand = (b: Dense): Operand => ({ data: b.data, rowBytes: 4 * b.stride, panelBytes: 32 });

/** out = A B. `out` is neither of them. */
export function multiplyDense(
  job: Job,
  a: Dense,
  b: Dense,
  out = createDense(job, a.rows, b.columns),
): Promise<Dense> {
  return multiplyInto(job, out, a, toRowMajorOperand(b), 1, false);
}

/** out += scale × A B. */
export function addProduct(job: Job, out: Dense, a: Dense, b: Dense, scale = 1): Promise<Dense> {
  return multiplyInto(job, out, a, toRowMajorOperand(b), scale, true);
}

/** x[r] · y[i] for each entry (r, i) of `pattern`, at the entry's position. `x` and `y` have one stride. */
export async function dotEntries(
  job: Job,
  pattern: Sparse,
  x: Dense,
  y: Dense,
  out: Float32Array = job.array(Float32Array, pattern.indices.length),
): Promise<Float32Array> {
  const workload = { count: pattern.rows, work: countEntries(pattern) * (4 * x.stride + 20) };
  await job.run('entryDots', workload, out, pattern.rowOffsets, pattern.indices, x.data, y.data, x.stride);
  return out;
}
