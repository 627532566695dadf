/** The paper's three steps: reduce, regularize and solve. */
import { computeCrossProduct, computeGram, subtractProjection } from '../../linalg/cross-product.ts';
import {
  getCell,
  factorCholesky,
  invertCholesky,
  createDense64,
  tabulateDense,
  type Dense64,
} from '../../linalg/dense64.ts';
import type { Dense, DualSparse } from '../../linalg/matrix.ts';
import { multiplyDense } from '../../linalg/products.ts';
import { createColumn, copyDense, repeatRow } from '../../linalg/rows.ts';
import type { Job } from '../../runtime/job.ts';
import { buildModel, type CovarianceFit, type ColumnSolutions } from './build-model.ts';
import { solveObserved } from './coordinates.ts';
import type { CovarianceConfig } from './defaults.ts';
import { computeNeighborCenters, type Neighbors } from './neighbors.ts';
import { fitPca } from './pca.ts';
import type { Reduction } from './reduction.ts';
import { combineTerms, createMahalanobisTerm, createUnobservedTerm } from './terms.ts';

interface Regularizer {
  /** The mean of the bⱼ, or zero without centering. */
  mean: number[];
  /** The Cholesky factor of their covariance Σ. Components that make Σ singular have a zero pivot. */
  factor: Dense64;
}

/** Step 2: the regularizer. */
async function computeRegularizer(job: Job, coordinates: Dense, center: boolean): Promise<Regularizer> {
  const { rows: n, columns: rank } = coordinates;
  const ones = createColumn(job, n, Number(center));
  const sums = await computeCrossProduct(job, ones, coordinates);
  const mean = Array.from({ length: rank }, (_, k) => getCell(sums, 0, k) / n);
  const centered = await copyDense(job, coordinates);
  await subtractProjection(job, centered, ones, centered, 1 / n);
  const scatter = await computeGram(job, centered);
  const covariance = createDense64(job, rank, rank, (i, j) => getCell(scatter, i, j) / Math.max(1, n - 1));
  const minPivots = mean.map((value, k) => 1e-5 * (getCell(covariance, k, k) + value ** 2));
  return { mean, factor: await factorCholesky(job, covariance, minPivots) };
}

/** Steps 1 and 2, at the highest rank up to `config.rank` at which Σ is nonsingular. */
async function reduceDimensions(
  job: Job,
  matrix: DualSparse,
  config: CovarianceConfig,
): Promise<Reduction & Regularizer> {
  for (let { rank } = config; ;) {
    // At rank 0, only PCA's mean column carries information.
    const reduction = await job.withChildScope(async (job) =>
      config.reduction === 'nmf' && rank > 0
        ? (await import('./nmf.ts')).fitNmf(job, matrix, rank, config.iterations!, config.seed)
        : fitPca(job, matrix, { ...config, rank }),
    );
    const regularizer = await job.withChildScope((job) =>
      computeRegularizer(job, reduction.coordinates, config.center),
    );
    rank = regularizer.mean.filter((_, k) => getCell(regularizer.factor, k, k) > 0).length;
    if (rank === regularizer.mean.length) return { ...reduction, ...regularizer };
    job.release([reduction, regularizer]);
  }
}

/** Step 3 for every column (Eq. 13 and 16), in the coordinates z of `combineTerms`. */
async function solveColumns(
  job: Job,
  matrix: DualSparse,
  reduction: Reduction & Regularizer,
  alpha: number,
  { unknownWeight, neighbors: count }: CovarianceConfig,
): Promise<ColumnSolutions> {
  const { rows: columns, columns: rank } = reduction.coordinates;
  const prior = createMahalanobisTerm(alpha, await invertCholesky(job, reduction.factor), reduction.mean);
  const unobserved = unknownWeight > 0 ? [await createUnobservedTerm(job, unknownWeight, reduction)] : [];
  const { transform, center } = await combineTerms(job, rank, [prior, ...unobserved]);
  const basis = await multiplyDense(job, reduction.basis, transform);
  const priorTransform = await multiplyDense(job, tabulateDense(job, rank, rank, prior.matrix), transform);
  const findNeighbors = (job: Job): Promise<Neighbors> =>
    computeNeighborCenters(job, matrix, reduction, count, center, priorTransform);
  const neighbors = count > 0 ? await job.withChildScope(findNeighbors, 0, 0.9) : undefined;
  const solutions = await (neighbors ? copyDense(job, neighbors.centers) : repeatRow(job, center, columns));
  job.reportProgress('Solving', neighbors ? 0.9 : 0);
  const problem = { basis, offsets: reduction.offsets, weight: 1 - unknownWeight };
  await solveObserved(job, solutions, matrix.byColumn, problem);
  return { transform, center, basis, solutions, neighbors };
}

export async function fitInSteps(
  job: Job,
  matrix: DualSparse,
  config: CovarianceConfig,
): Promise<CovarianceFit> {
  const progress = config.neighbors > 0 ? 0.3 : 0.8;
  const startTime = performance.now();
  const reduction = await job.withChildScope((job) => reduceDimensions(job, matrix, config), 0, progress);
  const reduceMs = performance.now() - startTime;
  // A squared pivot is the variance of a component that those before it do not explain.
  const alpha = config.chooseAlpha(reduction.mean.map((_, k) => getCell(reduction.factor, k, k) ** 2));
  const solve = (job: Job): Promise<ColumnSolutions> => solveColumns(job, matrix, reduction, alpha, config);
  const solved = await job.withChildScope(solve, progress, 1);
  const fitted = await buildModel(job, matrix, config, reduction, solved);
  return { fitted, rank: reduction.basis.columns, alpha, report: reduction.report, reduceMs };
}
