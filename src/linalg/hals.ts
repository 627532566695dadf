import type { Job } from '../runtime/job.ts';
import type { Dense } from './matrix.ts';

export interface HalsOptions {
  maxSweeps: number;
  /** Stop once a sweep changes less than this fraction of what the first did. */
  tolerance: number;
  nonNegative: boolean;
}

/** Lowers ‖M − XYᵀ‖² over X, in place, by coordinate descent, given `products` = MY and `gram` = YᵀY. */
export function runHals(
  job: Job,
  x: Dense,
  products: Dense,
  gram: Dense,
  { maxSweeps, tolerance, nonNegative }: HalsOptions,
): Promise<void> {
  const work = 2 * x.rows * x.stride * (x.stride + 8) * Math.min(maxSweeps, 4);
  const workload = { count: x.rows, work, align: 16, scratch: 128 * x.stride };
  const floor = nonNegative ? 0 : -Infinity;
  return job.run('hals', workload, x.data, products.data, gram.data, x.columns, maxSweeps, tolerance, floor);
}
