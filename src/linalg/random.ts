import type { Job } from '../runtime/job.ts';
import type { Dense } from './matrix.ts';

/** Fills `out` with uniform numbers in [low, high). Different streams of one seed are independent. */
export async function fillUniform(
  job: Job,
  out: Dense,
  low: number,
  high: number,
  seed: number,
  stream: number,
): Promise<Dense> {
  const workload = { count: out.rows, work: 30 * out.rows * out.columns };
  await job.run('fillUniform', workload, out.data, out.stride, out.columns, low, high, seed, stream);
  return out;
}
