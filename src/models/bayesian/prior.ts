/** The learned prior of one side: a row's factors and bias are normal around features × B, with covariance Σ. */
import { randomGamma, randomNormal } from 'd3-random';
import { computeCrossProduct, computeGram } from '../../linalg/cross-product.ts';
import {
  getCell,
  factorCholesky,
  createDense64,
  tabulateDense,
  toDense,
  transposeDense,
  computeWhitening,
  type Dense64,
} from '../../linalg/dense64.ts';
import type { Dense } from '../../linalg/matrix.ts';
import { addProduct, multiplyDense } from '../../linalg/products.ts';
import type { Job } from '../../runtime/job.ts';

/** The Wishart prior's scatter, for each component. It keeps weak components from collapsing to 0. */
const SCATTER = 3;

export interface Prior {
  /** R, with Σ = RᵀR. */
  root: Dense;
  /** BR⁻¹. In the coordinates z of a row zR, the prior is normal around features × `slopes`, with covariance I. */
  slopes: Dense;
  /** β: the precision of the entries of `slopes`, except for those of the last two features, whose precision is 1. */
  slopePrecision: number;
}

export interface Evidence {
  /** The current sample of every row. */
  vectors: Dense;
  features: Dense;
  /** The Gram matrix of `features`. */
  featureGram: Dense64;
  /** The rows that have ratings. The others are zero. */
  count: number;
}

export const getUpperTriangle = (job: Job, factor: Dense64): Dense =>
  tabulateDense(job, factor.rows, factor.rows, (i, j) => (j < i ? 0 : getCell(factor, i, j)));

/** Draws Σ from its inverse Wishart posterior, then B from its matrix normal one, then β from its gamma one. */
export function samplePrior(
  job: Job,
  { vectors, features, featureGram, count }: Evidence,
  slopePrecision: number,
  random: () => number,
): Promise<Prior> {
  return job.withChildScope(async (job) => {
    const [normal, gamma] = [randomNormal.source(random)(), randomGamma.source(random)];
    const [size, featureCount, implicitRank] = [vectors.columns, features.columns, features.columns - 2];

    // With FᵀF + β = (TTᵀ)⁻¹ and E = TᵀFᵀW, the mean of B is TE and the scatter around it is WᵀW − EᵀE.
    const regularizedGram = createDense64(job, featureCount, featureCount, (i, j) => {
      const priorPrecision = i < implicitRank ? slopePrecision : 1;
      return getCell(featureGram, i, j) + (i === j ? priorPrecision : 0);
    });
    const t = await computeWhitening(job, await factorCholesky(job, regularizedGram));
    const crossProduct = toDense(job, await computeCrossProduct(job, features, vectors));
    const e = await multiplyDense(job, transposeDense(job, t), crossProduct);
    const [total, explained] = [await computeGram(job, vectors), await computeGram(job, e)];
    const scatter = createDense64(job, size, size, (i, j) => {
      const priorScatter = i === j ? SCATTER + 1e-5 * getCell(total, i, i) : 0;
      return getCell(total, i, j) - getCell(explained, i, j) + priorScatter;
    });
    const c = await factorCholesky(job, scatter);

    // Bartlett: with the scatter CᵀC, Σ⁻¹ = C⁻¹AAᵀC⁻ᵀ for a random upper triangle A, so R = A⁻¹C.
    const a = createDense64(job, size, size, (i, j) =>
      j < i ? 0 : j > i ? normal() : Math.sqrt(gamma((count + 2 + i) / 2, 2)()),
    );
    const root = await multiplyDense(job, await computeWhitening(job, a), getUpperTriangle(job, c));
    const rootInverse = await multiplyDense(job, await computeWhitening(job, c), toDense(job, a));
    const noise = tabulateDense(job, featureCount, size, () => normal());
    const slopes = await multiplyDense(job, t, await addProduct(job, noise, e, rootInverse));

    const implicitSlopes = slopes.data.subarray(0, implicitRank * slopes.stride);
    const rate = 1 + implicitSlopes.reduce((sum, value) => sum + value * value, 0) / 2;
    return { root, slopes, slopePrecision: gamma(1 + (implicitRank * size) / 2, 1 / rate)() };
  });
}
