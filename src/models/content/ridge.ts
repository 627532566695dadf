/**
 * A user's weights on the features F: the ridge regression w = (FᵀF + λI)⁻¹Fᵀx to their history x. Only frequent
 * features overlap enough to matter, so the inverse is exact among those and diagonal for the rest.
 */
import type { Features } from '../../data/catalog/features.ts';
import { createDense64, factorCholesky, solveCholesky, type Dense64 } from '../../linalg/dense64.ts';
import { createDense, getRow, sliceColumns, type Dense, type Sparse } from '../../linalg/matrix.ts';
import { addProduct } from '../../linalg/products.ts';
import { addSparseProduct } from '../../linalg/wide-products.ts';
import { addColumns } from '../../linalg/wide.ts';
import { forEachChunk } from '../../runtime/chunks.ts';
import type { Job } from '../../runtime/job.ts';
import type { ContentParameters } from '../content-mix.ts';

/** Outside the WebAssembly memory, so that all models of one catalog share it. */
interface Factorization {
  regularization: number;
  /** The Cholesky factor of FᵀF + λI among the frequent features. */
  factor: Dense64;
  /** The rows of its inverse that a query has needed so far. One visitor needs few, which keeps their latency low. */
  inverseRows: Float32Array[];
  /** The diagonal of FᵀF. */
  squaredNorms: Float32Array;
}

interface RidgeSolver extends Factorization {
  /** A row is zero until a query needs it. */
  inverse: Dense;
  /** The diagonal of the inverse for the infrequent features, and 0 for the frequent ones. */
  diagonal: Float32Array;
}

async function factorGram(
  job: Job,
  byItem: Required<Sparse>,
  size: number,
  regularization: number,
): Promise<Factorization> {
  const { rows, columns, rowOffsets, indices, values } = byItem;
  const gram = createDense64(job, size, size);
  const { data, stride } = gram;
  for (let i = 0; i < size; i++) data[i * stride + i] = regularization;
  const squaredNorms = new Float32Array(columns);
  const addItems = (from: number, to: number): void => {
    for (let item = from; item < to; item++) {
      for (let a = rowOffsets[item], end = rowOffsets[item + 1]; a < end; a++) {
        squaredNorms[indices[a]] += values[a] ** 2;
        for (let b = a; b < end && indices[b] < size; b++)
          data[indices[a] * stride + indices[b]] += values[a] * values[b];
      }
    }
  };
  await forEachChunk(job, rows, addItems, 1024);
  const factor = { ...gram, data: (await factorCholesky(job, gram)).data.slice() };
  return { regularization, factor, inverseRows: [], squaredNorms };
}

const factorizations = new WeakMap<Features, Factorization>();

export async function createRidgeSolver(
  job: Job,
  features: Features,
  { regularization, denseFeatureCount }: ContentParameters,
): Promise<RidgeSolver> {
  const size = Math.min(denseFeatureCount, features.byItem.columns);
  let cached = factorizations.get(features);
  if (cached?.regularization !== regularization || cached.factor.rows !== size)
    cached = await job.withChildScope((job) => factorGram(job, features.byItem, size, regularization));
  factorizations.set(features, cached);
  const diagonal = cached.squaredNorms.map((norm, feature) =>
    feature < size ? 0 : 1 / (norm + regularization),
  );
  return {
    ...cached,
    factor: { ...cached.factor, data: job.copy(Float64Array, cached.factor.data) },
    inverse: createDense(job, size, size),
    diagonal: job.copy(Float32Array, diagonal),
  };
}

/** Fills in the inverse's rows for the features in `sums`. Each is solved alone, so the order of queries changes no bit. */
async function fillInverseRows(
  job: Job,
  { factor, inverseRows, inverse }: RidgeSolver,
  sums: Dense,
): Promise<void> {
  const required = [];
  for (let feature = 0; feature < inverse.rows; feature++) {
    let query = inverse.data[feature * (inverse.stride + 1)] ? sums.rows : 0;
    while (query < sums.rows && !sums.data[query * sums.stride + feature]) query++;
    if (query < sums.rows) required.push(feature);
  }
  const missing = required.filter((feature) => !inverseRows[feature]);
  const unitVectors = createDense64(job, missing.length, factor.rows);
  missing.forEach((feature, k) => (unitVectors.data[k * unitVectors.stride + feature] = 1));
  const { data, stride } = await solveCholesky(job, factor, unitVectors);
  for (const [k, feature] of missing.entries())
    inverseRows[feature] = new Float32Array(data.subarray(k * stride, k * stride + factor.rows));
  for (const feature of required) getRow(inverse, feature).set(inverseRows[feature]);
}

/** Returns histories × features. */
export async function solveFeatureWeights(
  job: Job,
  byItem: Sparse,
  solver: RidgeSolver,
  histories: Sparse,
): Promise<Dense> {
  const { inverse, diagonal } = solver;
  const [sums, weights] = [0, 1].map(() => createDense(job, histories.rows, byItem.columns));
  await addSparseProduct(job, sums, histories, byItem, 1);
  await fillInverseRows(job, solver, sums);
  await addColumns(job, weights, sums, 1, { scales: diagonal });
  await addProduct(job, sliceColumns(weights, 0, inverse.rows), sliceColumns(sums, 0, inverse.rows), inverse);
  return weights;
}
