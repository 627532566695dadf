/** Elementwise arithmetic on flat arrays, such as one value per rating. */
import type { Job } from '../runtime/job.ts';

export interface LinearCombination {
  a?: number;
  b?: number;
  y?: Float32Array;
  c?: number;
  low?: number;
  high?: number;
}

/** out = a x + b y + c, clamped to [low, high]. `a` and `b` default to 1, and `out` to `x`. */
export async function combineArrays(
  job: Job,
  x: Float32Array,
  { a = 1, b = 1, y, c = 0, low = -Infinity, high = Infinity }: LinearCombination,
  out = x,
): Promise<Float32Array> {
  await job.run('combine', { count: x.length, work: 20 * x.length }, out, a, x, b, y, c, low, high);
  return out;
}

export interface Moments {
  low: number;
  high: number;
  mean: number;
  /** The standard deviation. */
  spread: number;
}

export async function computeMoments(job: Job, x: Float32Array): Promise<Moments> {
  const totals = job.copy(Float64Array, [Infinity, -Infinity, 0, 0]);
  await job.run('moments', { count: x.length, work: 20 * x.length, serial: true }, totals, x, x[0]);
  const [low, high, sum, squares] = totals;
  job.release(totals);
  const shift = sum / x.length;
  return { low, high, mean: x[0] + shift, spread: Math.sqrt(Math.max(0, squares / x.length - shift ** 2)) };
}
