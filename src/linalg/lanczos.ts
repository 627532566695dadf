/** The leading eigenvectors of a large positive semidefinite operator, by block Lanczos with thick restarts. */
import { computeCrossProduct, computeGram, subtractProjection } from './cross-product.ts';
import { computeEigenvalues, computeEigenpairs } from './eigen.ts';
import type { Job } from '../runtime/job.ts';
import { sliceColumns, createDense, roundUp, type Dense } from './matrix.ts';
import { addProduct, multiplyDense } from './products.ts';
import { fillUniform } from './random.ts';
import { copyDense } from './rows.ts';
import {
  getCell,
  factorCholesky,
  createDense64,
  tabulateDense,
  toDense,
  computeWhitening,
  type Dense64,
} from './dense64.ts';

export interface LinearOperator {
  size: number;
  /** out = A X. */
  apply(job: Job, x: Dense, out: Dense): Promise<void>;
  /** Roughly how many operations one column of X costs. */
  work: number;
}

export interface LanczosSettings {
  count: number;
  /** Stop when the sum of the `count` eigenvalues seems within this fraction of its limit. */
  tolerance: number;
  seed: number;
}

/** A vector is lost to rounding if orthogonalization leaves less than this fraction of its squared norm. */
const DEFLATION_THRESHOLD = 1e-9;
/** The basis always grows this far, so that small problems are solved exactly. */
const MIN_BASIS = 64;
const MAX_STEPS = 400;

const getDiagonal = (matrix: Dense64): number[] =>
  Array.from({ length: matrix.rows }, (_, i) => getCell(matrix, i, i));

/**
 * Cholesky QR in place: orthonormal columns, except that one which is lost against `before`, its squared norm
 * before it was orthogonalized, becomes zero. Returns the fraction of `before` that each column kept.
 */
function normalize(job: Job, block: Dense, before: number[]): Promise<number[]> {
  return job.withChildScope(async (job) => {
    const products = await computeGram(job, block);
    // A float32 Gram matrix cannot see a smaller part of a column than a millionth.
    const limits = before.map((square, i) =>
      Math.max(DEFLATION_THRESHOLD * square, 1e-6 * getCell(products, i, i)),
    );
    const factor = await factorCholesky(job, products, limits);
    await copyDense(job, await multiplyDense(job, block, await computeWhitening(job, factor)), block);
    return getDiagonal(factor).map((pivot, i) => (pivot > 0 ? pivot ** 2 / before[i] : 0));
  });
}

/** Repeats Gram-Schmidt of unit columns against `basis` until a pass removes little. Returns what the last kept. */
async function reorthogonalize(job: Job, block: Dense, basis: Dense): Promise<number[]> {
  const ones = new Array<number>(block.columns).fill(1);
  let retained = ones;
  for (
    let pass = 0;
    pass === 0 || (pass < 3 && retained.some((fraction) => fraction > 0 && fraction < 0.5));
    pass++
  ) {
    await subtractProjection(job, block, basis, block);
    retained = await normalize(job, block, ones);
  }
  return retained;
}

/** Puts random directions in the lost columns. Returns how many columns are left, which is 0 once the space is spanned. */
async function refill(
  job: Job,
  block: Dense,
  basis: Dense,
  retained: number[],
  seed: number,
  step: number,
): Promise<number> {
  const bound = Math.sqrt(3 / block.rows);
  const noise = createDense(job, block.rows, block.columns);
  await fillUniform(job, noise, -bound, bound, seed, step);
  const choice = tabulateDense(job, block.columns, block.columns, (i, j) =>
    Number(i === j && retained[i] === 0),
  );
  await addProduct(job, block, noise, choice);
  return (await reorthogonalize(job, block, basis)).filter((fraction) => fraction > 0).length;
}

export async function runLanczos(
  job: Job,
  operator: LinearOperator,
  { count, tolerance, seed }: LanczosSettings,
): Promise<{ values: number[]; vectors: Dense }> {
  const { size } = operator;
  // Narrow blocks converge with a smaller basis; wide ones use each pass over the data better.
  const width = count <= 48 ? 8 : count <= 128 ? 16 : 32;
  const restartSize = roundUp(count + width, width);
  // An odd number of blocks keeps the rows of the basis out of each other's cache sets.
  const capacity = width * (Math.ceil((3 * count + MIN_BASIS) / width) | 1);
  const storage = createDense(job, size, capacity);
  const projection = createDense64(job, capacity, capacity);
  let block = createDense(job, size, width);
  let image = createDense(job, size, width);
  let used = 0;
  const basis = (): Dense => sliceColumns(storage, 0, used);
  const projected = (): Dense64 => ({ ...projection, rows: used, columns: used });

  await job.withChildScope((job) => refill(job, block, basis(), new Array<number>(width).fill(0), seed, 0));
  let [coupled, total, lastGain, checkedAt, convergedChecks, requiredChecks] = [0, 0, 0, 0, 0, 1];
  for (let step = 1; step <= MAX_STEPS; step++) {
    const shouldContinue = await job.withChildScope(async (job) => {
      // Extend the basis V by the block Q, and VᵀAV by VᵀAQ, which is zero before the column `coupled`.
      await copyDense(job, block, sliceColumns(storage, used, used + width));
      used += width;
      await operator.apply(job, block, image);
      const recent = sliceColumns(storage, coupled, used);
      const overlap = await computeCrossProduct(job, recent, image);
      for (let i = coupled; i < used; i++) {
        for (let j = 0; j < width; j++) {
          const column = used - width + j;
          const value = getCell(overlap, i - coupled, j);
          projection.data[i * capacity + column] = projection.data[column * capacity + i] = value;
        }
      }

      // A check costs used³, so a large basis is checked only every few steps.
      const workSinceCheck = (step - checkedAt) * width * (operator.work + 8 * size * used);
      if (used >= count + width && 20 * workSinceCheck >= used ** 3) {
        const sum = (await computeEigenvalues(job, projected())).slice(0, count).reduce((a, b) => a + b, 0);
        // Gains fall about geometrically, which tells how much is still to come.
        const gain = sum - total;
        const remainingGain = gain < lastGain ? Math.max(gain / 10, gain ** 2 / (lastGain - gain)) : gain;
        convergedChecks = remainingGain <= tolerance * sum ? convergedChecks + 1 : 0;
        [total, lastGain, checkedAt] = [sum, total > 0 ? gain : 0, step];
        if (convergedChecks >= requiredChecks && step * width >= MIN_BASIS) return false;
      }

      // The next block is the part of AQ that lies outside the basis.
      const before = getDiagonal(await computeGram(job, image));
      await addProduct(job, image, recent, toDense(job, overlap), -1);
      await normalize(job, image, before);
      const retained = await reorthogonalize(job, image, basis());
      [block, image] = [image, block];
      if (retained.includes(0)) {
        // A repeated eigenvalue shows one block at a time, and a random block needs a few steps to show it.
        requiredChecks = 4;
        if ((await refill(job, block, basis(), retained, seed, step)) === 0) return false;
      }

      // Q touches only itself and the block before, unless a refill or a restart broke the recurrence.
      coupled = requiredChecks > 1 || used === capacity ? 0 : used - width;
      if (used === capacity) {
        // Keep the best Ritz vectors, in which the projection is diagonal.
        const { values, vectors } = await computeEigenpairs(job, projected(), restartSize);
        await copyDense(job, await multiplyDense(job, basis(), vectors), storage);
        projection.data.fill(0);
        for (const [i, value] of values.entries()) projection.data[i * capacity + i] = value;
        used = restartSize;
      }
      return true;
    });
    job.reportProgress('Finding the main patterns', 1 - Math.exp((-step * width) / (2 * count + 20)));
    if (!shouldContinue) break;
  }
  const { values, vectors } = await computeEigenpairs(job, projected(), count);
  return { values, vectors: await multiplyDense(job, basis(), vectors) };
}
