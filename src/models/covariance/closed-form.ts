/**
 * The model in closed form. With PCA, no neighbors and equal weights on all cells, Σ is diagonal and the solve only
 * shrinks each component, by f = s / (s + α) where s is its variance. With W the components over the items, a
 * history x scores
 *
 *     o + WfWᵀ(x − o)      in the user formulation, where o is the mean history,
 *     mean(x) + WfWᵀx      in the item formulation, where the mean acts as one more component.
 */
import { computeCrossProduct } from '../../linalg/cross-product.ts';
import { getCell, tabulateDense } from '../../linalg/dense64.ts';
import { createDense, type DualSparse } from '../../linalg/matrix.ts';
import { createColumn, appendColumns } from '../../linalg/rows.ts';
import type { Job } from '../../runtime/job.ts';
import type { CovarianceFit } from './build-model.ts';
import type { CovarianceConfig } from './defaults.ts';
import { computePrincipalComponents } from './pca.ts';
import { projectPopularity } from './reduction.ts';
import type { CovarianceUserModel } from './user-scorer.ts';

export const hasClosedForm = ({ reduction, unknownWeight, neighbors }: CovarianceConfig): boolean =>
  reduction === 'pca' && unknownWeight === 1 && neighbors === 0;

const createFilterModel = (
  shared: CovarianceUserModel['shared'],
  perItem: CovarianceUserModel['perItem'],
): CovarianceUserModel => ({
  format: 'covarianceUser',
  numbers: { knownWeight: 0, neighbors: 0, nonNegative: 0 },
  shared,
  perItem,
  perUser: {},
});

export async function fitClosedForm(
  job: Job,
  matrix: DualSparse,
  config: CovarianceConfig,
): Promise<CovarianceFit> {
  const { columns } = matrix.byRow;
  const startTime = performance.now();
  const { offsets, eigenvalues, left, right, report } = await computePrincipalComponents(job, matrix, config);
  const variances = eigenvalues.map((value) => value / Math.max(1, columns - 1));
  const alpha = config.chooseAlpha(variances);
  const shrinkageRoots = variances.map((variance) => Math.sqrt(variance / (variance + alpha)));
  const isByUser = config.formulation === 'user';
  const basis = await (isByUser ? left(shrinkageRoots) : right(shrinkageRoots));
  const result = { rank: shrinkageRoots.length, alpha, report, reduceMs: performance.now() - startTime };

  if (isByUser) {
    const projection = await computeCrossProduct(job, createColumn(job, basis.rows, offsets), basis);
    const center = tabulateDense(job, 1, basis.columns, (_, k) => -getCell(projection, 0, k));
    const popularity = await projectPopularity(job, matrix, basis, offsets);
    return { ...result, fitted: createFilterModel({ center, popularity }, { basis, offsets }) };
  }
  const fullBasis = config.center ? await appendColumns(job, basis, 1 / Math.sqrt(columns)) : basis;
  const perItem = { basis: fullBasis, offsets: job.array(Float32Array, columns) };
  return {
    ...result,
    fitted: createFilterModel({ center: createDense(job, 1, fullBasis.columns) }, perItem),
  };
}
