import type { Job } from '../runtime/job.ts';
import { roundUp, type Dense } from './matrix.ts';
import { addProduct, TILE_BYTES } from './products.ts';
import { getCell, createDense64, toDense, type Dense64 } from './dense64.ts';

/** The chunks' sums take at most 64 MB. */
const MAX_PARTIALS = 1 << 23;

/**
 * AᵀB in float64. The rows are summed in chunks that depend on the shapes alone. Only half of a `symmetric` result is
 * computed.
 */
export async function computeCrossProduct(
  job: Job,
  a: Dense,
  b: Dense,
  symmetric = a === b,
): Promise<Dense64> {
  const out = createDense64(job, a.columns, b.columns);
  const [left, right] = [roundUp(a.columns), roundUp(b.columns)];
  const work = 2 * a.rows * left * right;
  const chunks = Math.max(
    1,
    Math.min(
      256,
      Math.ceil(MAX_PARTIALS / (left * right)),
      Math.ceil(a.rows / 128),
      Math.max(Math.min(8, Math.floor(work / 1e5)), Math.ceil(work / 2e7)),
    ),
  );
  const partials = chunks > 1 ? job.array(Float64Array, chunks * out.data.length) : out.data;
  const workload = { count: chunks, work, scratch: TILE_BYTES };
  const chunkRows = Math.ceil(a.rows / chunks);
  await job.run(
    'crossProduct',
    workload,
    ...[partials, chunkRows, a.rows],
    ...[a.data, a.stride, left, b.data, b.stride, right, symmetric],
  );
  if (chunks > 1) {
    const { length } = out.data;
    const sumWorkload = { count: length, work: 4 * partials.length };
    await job.run('sumPartials', sumWorkload, out.data, partials, chunks, length);
    job.release(partials);
  }
  if (symmetric)
    for (let i = 0; i < left; i++) for (let j = 0; j < i; j++) out.data[i * right + j] = getCell(out, j, i);
  return out;
}

/** XᵀX in float64. */
export const computeGram = (job: Job, x: Dense): Promise<Dense64> => computeCrossProduct(job, x, x);

/** out −= scale × U (UᵀX). With orthonormal U and X = out, this removes U's directions. */
export function subtractProjection(job: Job, out: Dense, u: Dense, x: Dense, scale = 1): Promise<void> {
  return job.withChildScope(async (job) => {
    await addProduct(job, out, u, toDense(job, await computeCrossProduct(job, u, x)), -scale);
  });
}
