/** Dense matrices whose rows are as long as the catalog. */
import type { Job } from '../runtime/job.ts';
import { roundUp, type Dense } from './matrix.ts';

/** As `createDense`, but every thread helps to zero it. One alone would take a quarter of the time of scoring such rows. */
export async function createWideDense(job: Job, rows: number, columns: number): Promise<Dense> {
  const stride = roundUp(columns);
  const bytes = job.array(Uint8Array, 4 * rows * stride, false);
  await job.run('zero', { count: bytes.length, work: bytes.length, align: 4096 }, bytes);
  return { rows, columns, stride, data: new Float32Array(bytes.buffer, bytes.byteOffset, rows * stride) };
}

export interface AddColumnsOptions {
  /** Take the rows of `x` for its columns. */
  transposed?: boolean;
  /** A factor for each column. */
  scales?: Float32Array;
  /** The column of `out` that each goes to. No two are the same. */
  targetColumns?: Uint32Array;
}

/** out += weight × X. */
export function addColumns(
  job: Job,
  out: Dense,
  x: Dense,
  weight: number,
  { transposed, scales, targetColumns }: AddColumnsOptions,
): Promise<void> {
  const [count, ...steps] = transposed ? [x.rows, 1, x.stride] : [x.columns, x.stride, 1];
  const workload = { count, work: 20 * x.rows * x.columns, align: transposed || targetColumns ? 16 : 512 };
  return job.run(
    'addColumns',
    workload,
    ...[out.data, out.stride, out.rows],
    ...[x.data, ...steps, weight, scales, targetColumns],
  );
}
