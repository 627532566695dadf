/** One side of the Gibbs sampler: the users or the items. */
import { computeGram } from '../../linalg/cross-product.ts';
import { transposeDense } from '../../linalg/dense64.ts';
import { combineArrays } from '../../linalg/elementwise.ts';
import { createDense, countEntries, type Dense } from '../../linalg/matrix.ts';
import { addProduct, multiplyDense } from '../../linalg/products.ts';
import { solveRows } from '../../linalg/solve-rows.ts';
import type { Job } from '../../runtime/job.ts';
import { countNonEmptyRows } from '../shared/data-shape.ts';
import { updateDesignMatrix, type Factors } from '../shared/explicit/factors.ts';
import type { SparseRatings } from '../shared/explicit/scorer.ts';
import { computeImplicitFeatures } from './implicit-features.ts';
import { samplePrior } from './prior.ts';

/** Ratings that the factors fit exactly would drive the precision up without bound. */
const MAX_PRECISION = 1000;

/** What the two chains share. */
export interface Sampler {
  seed: number;
  random: () => number;
  /** Scratch arrays with one number per rating. */
  weights: Float32Array;
  targets: Float32Array;
}

export interface Chain {
  /** The current sample, whose `constant` is 1. */
  factors: Factors;
  /** Each row's noise precision, and the mean of their prior. */
  precisions: Float32Array;
  precision: number;
  implicit: Dense;
  /** The means of the rows, of B and of Σ. */
  mean: { vectors: Dense; slopes: Dense; covariance: Dense };
  /** Draws the prior, the precisions and the rows, given the other side. The draw has `sampleWeight` in the mean. */
  step(job: Job, other: Chain, stream: number, sampleWeight: number): Promise<void>;
  /** Moves the precisions' prior to their mean. One side does so; the other's stays at 1. */
  learnPrecision(): void;
}

export async function createChain(
  job: Job,
  factors: Factors,
  ratings: SparseRatings,
  transposed: SparseRatings,
  shape: number,
  { seed, random, weights, targets }: Sampler,
): Promise<Chain> {
  const { vectors } = factors;
  const { rows, columns: size, stride } = vectors;
  const { implicit, features } = await computeImplicitFeatures(job, ratings, transposed, seed);
  const featureGram = await computeGram(job, features);
  const evidence = { vectors, features, featureGram, count: countNonEmptyRows(ratings) };
  const precisions = job.array(Float32Array, rows).fill(1);
  const mean = {
    vectors: createDense(job, rows, size),
    slopes: createDense(job, features.columns, size),
    covariance: createDense(job, size, size),
  };
  let slopePrecision = 1;

  // In coordinates where the prior is N(center, I), a solve with a perturbed center and targets is a posterior draw.
  async function step(job: Job, other: Chain, stream: number, sampleWeight: number): Promise<void> {
    const prior = await samplePrior(job, evidence, slopePrecision, random);
    const { root, slopes } = prior;
    ({ slopePrecision } = prior);
    const z = await multiplyDense(job, features, slopes);
    const { basis, offsets } = other.factors.side;
    await job.run(
      'perturbRows',
      { count: rows, work: countEntries(ratings) * (4 * stride + 100) + 60 * rows * stride },
      ...[precisions, weights, targets, z.data, size, stride],
      ...[ratings.rowOffsets, ratings.indices, ratings.values],
      ...[vectors.data, basis.data, offsets, other.precisions],
      ...[shape, shape / chain.precision, seed, stream],
    );
    const rootTranspose = transposeDense(job, root);
    const whitenedBasis = await multiplyDense(job, basis, rootTranspose);
    await solveRows(job, z, ratings, { basis: whitenedBasis, offsets, weights, targets });
    await multiplyDense(job, z, root, vectors);
    await updateDesignMatrix(job, factors);
    if (sampleWeight === 0) return;
    await combineArrays(job, mean.vectors.data, { y: vectors.data, b: sampleWeight });
    await addProduct(job, mean.slopes, slopes, root, sampleWeight);
    await addProduct(job, mean.covariance, rootTranspose, root, sampleWeight);
  }

  const chain: Chain = {
    factors,
    precisions,
    precision: 1,
    implicit,
    mean,
    step: (job, ...rest) => job.withChildScope((job) => step(job, ...rest)),
    learnPrecision() {
      // Rows without ratings keep their 1.
      const sum = precisions.reduce((sum, precision) => sum + precision, evidence.count - rows);
      chain.precision = Math.min(sum / evidence.count, MAX_PRECISION);
    },
  };
  return chain;
}
