import type { Job } from '../../runtime/job.ts';
import { lazy, type Lazy } from '../../runtime/lazy.ts';
import type { Scope } from '../../runtime/scope.ts';
import { roundUp, type Dense } from '../matrix.ts';

/** Interleaves `vectors` in panels of eight, in their own order or in `order`. */
export async function packPanels(job: Job, vectors: Dense, order?: Uint32Array): Promise<Float32Array> {
  const { rows, columns, stride, data } = vectors;
  const panels = job.array(Float32Array, roundUp(rows, 8) * columns);
  const workload = { count: rows, work: 20 * rows * columns, align: 8 };
  await job.run('packPanels', workload, panels, data, stride, columns, order);
  return panels;
}

/** The column vectors of a product of scores, with a cache of their memory layouts that lives as long as `scope`. */
export class VectorIndex {
  private readonly layouts = new Map<unknown, Lazy<unknown>>();

  constructor(
    private readonly scope: Scope,
    readonly count: number,
    readonly computeVectors: (job: Job) => Dense | Promise<Dense>,
  ) {}

  /** The result of `build`, which runs on first use only. The function is the cache key. */
  getLayout<T>(job: Job, build: (job: Job, vectors: Dense) => Promise<T>): Promise<T> {
    const layout =
      this.layouts.get(build) ?? lazy(this.scope, async (job) => build(job, await this.computeVectors(job)));
    this.layouts.set(build, layout);
    return layout(job) as Promise<T>;
  }
}
