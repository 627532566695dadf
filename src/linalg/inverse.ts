/** Large symmetric float32 matrices: built from sparse ones, and inverted in place. */
import type { Job } from '../runtime/job.ts';
import { createDense, sliceRows, type Dense, type Sparse } from './matrix.ts';
import { countPairs } from './pairs.ts';
import { multiplyDense, TILE_BYTES } from './products.ts';
import { packPanels } from './scores/vector-index.ts';
import { getCell, factorCholesky, createDense64, computeWhitening } from './dense64.ts';

/** Columns per step. Wider steps pass over the matrix less often, and spend more on the panel. */
const WIDTH = 96;

/** The lower triangle of S diag(weights) Sᵀ + diag(ridges), for S of ones. `transposed` is Sᵀ. */
export async function computeLowerGram(
  job: Job,
  matrix: Sparse,
  transposed: Sparse,
  weights: Float32Array,
  ridges: Float32Array,
): Promise<Dense> {
  const out = createDense(job, matrix.rows, matrix.rows);
  for (let row = 0; row < out.rows; row++) out.data[row * out.stride + row] = ridges[row];
  const workload = { count: out.rows, work: 40 * countPairs(transposed) };
  const { rowOffsets, indices } = matrix;
  await job.run(
    'lowerGram',
    workload,
    ...[out.data, out.stride],
    ...[rowOffsets, indices, transposed.rowOffsets, transposed.indices, weights],
  );
  return out;
}

/**
 * One step of the sweep. With the pivot square D = UᵀU and its columns C, set W = CU⁻¹ and subtract WWᵀ. Taking −I for
 * the pivot's own rows of C makes that one update also leave CD⁻¹ in those columns and −D⁻¹ in the square.
 */
async function sweepPivotBlock(job: Job, matrix: Dense, first: number, width: number): Promise<boolean> {
  const { rows, stride, data } = matrix;
  const panel = createDense(job, rows, width);
  const copyWorkload = { count: rows, work: 40 * rows * width, align: 16 };
  await job.run('takeColumns', copyWorkload, panel.data, panel.stride, data, stride, first, width);
  const pivot = sliceRows(panel, first, first + width);
  const factor = await factorCholesky(
    job,
    createDense64(job, width, width, (i, j) => getCell(pivot, j, i)),
  );
  pivot.data.fill(0);
  for (let k = 0; k < width; k++) {
    if (!(getCell(factor, k, k) > 0)) return false;
    pivot.data[k * pivot.stride + k] = -1;
  }
  const w = await multiplyDense(job, panel, await computeWhitening(job, factor));
  const workload = { count: rows, work: rows * rows * width, align: 32, scratch: TILE_BYTES };
  await job.run('subtractSquare', workload, data, stride, w.data, w.stride, width, await packPanels(job, w));
  return true;
}

/**
 * Replaces A, given by its lower triangle, with all of −A⁻¹: the three stages of a Cholesky inverse in one pass of n³
 * operations. False, with the matrix overwritten, if A is not positive definite in float32.
 */
export async function invertNegated(job: Job, matrix: Dense): Promise<boolean> {
  const { rows, stride, data } = matrix;
  for (let first = 0; first < rows; first += WIDTH) {
    job.reportProgress('Inverting', first / rows);
    if (
      !(await job.withChildScope((job) => sweepPivotBlock(job, matrix, first, Math.min(WIDTH, rows - first))))
    )
      return false;
  }
  await job.run('mirrorLower', { count: rows, work: 40 * rows * rows, align: 16 }, data, stride, rows);
  return true;
}

/** xᵀAx for each row x of a sparse matrix of ones. */
export async function computeQuadraticForms(job: Job, pattern: Sparse, matrix: Dense): Promise<Float32Array> {
  const out = job.array(Float32Array, pattern.rows);
  const workload = { count: pattern.rows, work: 100 * countPairs(pattern) };
  const { rowOffsets, indices } = pattern;
  await job.run('quadraticForms', workload, out, rowOffsets, indices, matrix.data, matrix.stride);
  return out;
}
