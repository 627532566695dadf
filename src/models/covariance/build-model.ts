/** Builds each formulation's stored model from the solutions. */
import { computeGram } from '../../linalg/cross-product.ts';
import { toDense, transposeDense } from '../../linalg/dense64.ts';
import type { Dense, DualSparse } from '../../linalg/matrix.ts';
import { multiplyDense } from '../../linalg/products.ts';
import type { Job } from '../../runtime/job.ts';
import type { FitReport } from '../../types/model.ts';
import type { CovarianceConfig } from './defaults.ts';
import type { CovarianceItemModel } from './item-scorer.ts';
import type { Neighbors } from './neighbors.ts';
import { projectPopularity, type Reduction } from './reduction.ts';
import type { CovarianceUserModel } from './user-scorer.ts';

/** The result of step 3, in the coordinates z where b = Tz. */
export interface ColumnSolutions {
  transform: Dense;
  center: Dense;
  /** ΦT. */
  basis: Dense;
  solutions: Dense;
  neighbors?: Neighbors;
}

export interface CovarianceFit {
  fitted: CovarianceUserModel | CovarianceItemModel;
  rank: number;
  alpha: number;
  report: FitReport;
  reduceMs: number;
}

export async function buildModel(
  job: Job,
  matrix: DualSparse,
  config: CovarianceConfig,
  reduction: Reduction,
  { transform, basis, center, solutions, neighbors }: ColumnSolutions,
): Promise<CovarianceFit['fitted']> {
  const { offsets, coordinates } = reduction;
  const nonNegative = Number(reduction.nonNegative);
  if (config.formulation === 'item') {
    const offsetPerItem = config.center && !nonNegative ? 1 / coordinates.rows : 0;
    return {
      format: 'covarianceItem',
      numbers: { offsetPerItem, nonNegative },
      shared: { gram: toDense(job, await computeGram(job, coordinates)) },
      perItem: {
        coordinates,
        solutions: await multiplyDense(job, solutions, transposeDense(job, transform)),
      },
      perUser: { basis: reduction.basis },
    };
  }
  return {
    format: 'covarianceUser',
    numbers: { knownWeight: 1 - config.unknownWeight, neighbors: config.neighbors, nonNegative },
    shared: {
      center,
      popularity: await projectPopularity(job, matrix, basis, offsets),
      reducedGram: neighbors && toDense(job, await computeGram(job, reduction.basis)),
    },
    perItem: { basis, offsets, reduced: neighbors || nonNegative ? reduction.basis : undefined },
    perUser: { solutions, ...neighbors },
  };
}
