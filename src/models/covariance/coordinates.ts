/** Steps of the covariance model that fitting and serving share. */
import { normalizeRows } from '../../linalg/cosine.ts';
import { combineArrays } from '../../linalg/elementwise.ts';
import { runHals } from '../../linalg/hals.ts';
import { createDense, createUniformOffsets, type Dense, type Sparse } from '../../linalg/matrix.ts';
import { multiplySparse } from '../../linalg/products.ts';
import { scaleRows } from '../../linalg/rows.ts';
import { createProductScores, selectTopK } from '../../linalg/scores/scores.ts';
import type { VectorIndex } from '../../linalg/scores/vector-index.ts';
import { solveRows } from '../../linalg/solve-rows.ts';
import type { Job } from '../../runtime/job.ts';

/**
 * Eq. 13 and 16, in place. Each row z₀ of `centers` becomes (I + a Σ φᵢφᵢᵀ)⁻¹(z₀ + Σ (mᵢ − a oᵢ)φᵢ) over that row's
 * `observed` cells m, where a is their `weight` in excess of the unobserved cells'. At a = 0 no solve is needed.
 */
export function solveObserved(
  job: Job,
  centers: Dense,
  observed: Sparse,
  problem: { basis: Dense; offsets: Float32Array; weight: number },
): Promise<Dense> {
  return job.withChildScope(async (job) => {
    if (problem.weight > 0)
      return solveRows(job, centers, observed, { ...problem, targets: observed.values });
    await combineArrays(job, centers.data, { y: (await multiplySparse(job, observed, problem.basis)).data });
    return centers;
  });
}

/** For each history m, the x that minimizes ‖m − Yx‖², given `gram` = YᵀY. */
export async function fitCoordinates(
  job: Job,
  history: Sparse,
  y: Dense,
  gram: Dense,
  nonNegative: boolean,
): Promise<Dense> {
  const x = createDense(job, history.rows, y.columns);
  const settings = { maxSweeps: 300, tolerance: 1e-5, nonNegative };
  await runHals(job, x, await multiplySparse(job, history, y), gram, settings);
  return x;
}

export interface Neighborhood {
  /** The coordinates of every possible neighbor, scaled to length 1. */
  directions: VectorIndex;
  /** The values to average, with one row per possible neighbor. */
  values: Dense;
  count: number;
}

/** For each row of `coordinates`, the mean value of its `count` nearest by cosine, except those in `excluded` (Eq. 14). */
export function averageNeighbors(
  job: Job,
  coordinates: Dense,
  { directions, values, count }: Neighborhood,
  excluded?: Sparse,
): Promise<Dense> {
  return job.withChildScope(async (job) => {
    const { rows } = coordinates;
    const cosines = createProductScores(await normalizeRows(job, coordinates), directions);
    const nearest = await selectTopK(job, cosines, count, { excluded });
    const rowOffsets = createUniformOffsets(job, rows, count);
    const indices = job.copy(Uint32Array, nearest.indices);
    const sums = await multiplySparse(job, { rows, columns: values.rows, rowOffsets, indices }, values);
    return scaleRows(job, sums, 1 / count, sums);
  });
}
