/**
 * Many leading eigenvectors of a positive semidefinite operator, roughly, by subspace iteration with Chebyshev's
 * shifts. The first come out well. The last are mixed with their neighbors in the spectrum, which hardly changes a
 * list. At a high rank this is much quicker than Lanczos, which orthogonalizes each new vector against a larger basis.
 */
import type { Job } from '../runtime/job.ts';
import { multiplyBanded } from './banded.ts';
import { computeCrossProduct, computeGram } from './cross-product.ts';
import { computeEigenpairs } from './eigen.ts';
import { combineArrays } from './elementwise.ts';
import type { LinearOperator } from './lanczos.ts';
import { sliceColumns, createDense, roundUp, type Dense } from './matrix.ts';
import { fillUniform } from './random.ts';
import { copyDense } from './rows.ts';
import { getCell, factorCholesky, computeWhitening } from './dense64.ts';

/** The operator takes this many columns at a time, which stay in cache through a whole polynomial. */
const STRIP = 32;
const OVERSAMPLING = 8;

/** out = Π (A − shift) X over the `shifts`, each factor with a shift divided by `scale`. */
async function applyShifted(
  job: Job,
  operator: LinearOperator,
  x: Dense,
  out: Dense,
  shifts: number[],
  scale: number,
): Promise<void> {
  for (let first = 0; first < x.columns; first += STRIP) {
    const last = Math.min(first + STRIP, x.columns);
    await job.withChildScope(async (job) => {
      let strip = await copyDense(job, sliceColumns(x, first, last));
      let image = createDense(job, x.rows, last - first);
      for (const shift of shifts) {
        await operator.apply(job, strip, image);
        if (shift > 0)
          await combineArrays(job, image.data, { a: 1 / scale, b: -shift / scale, y: strip.data });
        [strip, image] = [image, strip];
      }
      await copyDense(job, strip, sliceColumns(out, first, last));
    });
  }
}

/** Cholesky QR, with a shift that keeps every column. Returns the smallest fraction of its squared norm that one kept. */
function orthonormalize(job: Job, x: Dense, out: Dense): Promise<number> {
  return job.withChildScope(async (job) => {
    const products = await computeGram(job, x);
    for (let k = 0; k < x.columns; k++) products.data[k * products.stride + k] *= 1 + 2e-6;
    const factor = await factorCholesky(job, products);
    await multiplyBanded(job, x, await computeWhitening(job, factor), out);
    return Math.min(
      ...Array.from({ length: x.columns }, (_, k) => getCell(factor, k, k) ** 2 / getCell(products, k, k)),
    );
  });
}

/** The mean Rayleigh quotient of the last orthonormal columns: about the largest eigenvalue that is not requested. */
function estimateSpectralEdge(job: Job, operator: LinearOperator, x: Dense): Promise<number> {
  return job.withChildScope(async (job) => {
    const last = await copyDense(job, sliceColumns(x, roundUp(x.columns) - 4, x.columns));
    const image = createDense(job, x.rows, last.columns);
    await operator.apply(job, last, image);
    const products = await computeCrossProduct(job, last, image);
    let sum = 0;
    for (let k = 0; k < last.columns; k++) sum += getCell(products, k, k);
    return sum / last.columns;
  });
}

export async function iterateSubspace(
  job: Job,
  operator: LinearOperator,
  { count, rounds, seed }: { count: number; rounds: number; seed: number },
): Promise<{ values: number[]; vectors: Dense }> {
  const { size } = operator;
  const width = Math.min(size, roundUp(count + OVERSAMPLING, 8));
  let basis = await fillUniform(job, createDense(job, size, width), -1, 1, seed, 0);
  let image = createDense(job, size, width);
  let retained = 1;
  for (let round = 0; round < rounds; round++) {
    // A later round can bear a higher degree, as its columns are nearer to eigenvectors. So can the only
    // one, as the last is orthonormalized until it holds.
    const degree = round > 0 || rounds === 1 ? 2 : 1;
    job.reportProgress('Finding the main patterns', round / (rounds + 1));
    const edge = round > 0 ? await estimateSpectralEdge(job, operator, basis) : 0;
    const shifts = Array.from(
      { length: degree },
      (_, k) => edge * Math.cos((Math.PI * (2 * k + 1)) / (4 * degree)) ** 2,
    );
    await applyShifted(job, operator, basis, image, shifts, edge);
    retained = await orthonormalize(job, image, basis);
  }
  for (let pass = 0; pass < 3 && retained < 0.01; pass++) {
    [basis, image] = [image, basis];
    retained = await orthonormalize(job, image, basis);
  }

  await applyShifted(job, operator, basis, image, [0], 1);
  const projection = await computeCrossProduct(job, basis, image, true);
  const { values, vectors } = await computeEigenpairs(job, projection, count);
  job.release(image);
  return { values, vectors: await multiplyBanded(job, basis, vectors) };
}
