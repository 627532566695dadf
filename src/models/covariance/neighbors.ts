/** Regularizes each column towards the mean of its nearest neighbors instead of the global mean. */
import { createRange, sampleEvenly } from '../../data/ranges.ts';
import { normalizeRows } from '../../linalg/cosine.ts';
import { tabulateDense } from '../../linalg/dense64.ts';
import {
  getRow,
  getRowLength,
  sliceRows,
  createOneHotRows,
  sliceSparse,
  type Dense,
  type DualSparse,
} from '../../linalg/matrix.ts';
import { addProduct, multiplySparse } from '../../linalg/products.ts';
import { copyDense, gatherRows, repeatRow } from '../../linalg/rows.ts';
import { VectorIndex } from '../../linalg/scores/vector-index.ts';
import { transpose } from '../../linalg/transpose.ts';
import type { Job } from '../../runtime/job.ts';
import { averageNeighbors } from './coordinates.ts';
import type { Reduction } from './reduction.ts';

/** The neighbor search samples at most this many columns, so that its time is linear in the column count. */
const MAX_SEARCHED_COLUMNS = 20_000;

export function getNeighborNotes(requestedCount: number, columns: number): string[] {
  if (requestedCount >= columns) return [`Only ${columns - 1} of the ${requestedCount} neighbors exist.`];
  return columns > MAX_SEARCHED_COLUMNS
    ? [`Neighbors were sought in an even sample of ${MAX_SEARCHED_COLUMNS} of the ${columns}.`]
    : [];
}

/** For each column: its uncentered coordinates, the z₀ that it contributes as a neighbor, and its own z₀. */
export interface Neighbors {
  coordinates: Dense;
  neighborCenters: Dense;
  centers: Dense;
}

/** Eq. 14. z₀ is linear in p, so a column's z₀ is the mean of those that its neighbors' own bⱼ would give. */
export async function computeNeighborCenters(
  job: Job,
  matrix: DualSparse,
  reduction: Reduction & { mean: number[] },
  count: number,
  center: Dense,
  priorTransform: Dense,
): Promise<Neighbors> {
  const { rows } = reduction.coordinates;
  const mean = tabulateDense(job, 1, priorTransform.rows, (_, k) => reduction.mean[k]);
  const origin = await addProduct(job, await copyDense(job, center), mean, priorTransform, -1);
  const neighborCenters = await repeatRow(job, origin, rows);
  await addProduct(job, neighborCenters, reduction.coordinates, priorTransform);
  const uncentered = reduction.nonNegative
    ? reduction.coordinates
    : await multiplySparse(job, matrix.byColumn, reduction.basis);
  const searched = sampleEvenly(createRange(0, rows), MAX_SEARCHED_COLUMNS);
  const neighborhood = {
    directions: new VectorIndex(job, searched.length, async (job) =>
      normalizeRows(job, await gatherRows(job, uncentered, searched)),
    ),
    values: await gatherRows(job, neighborCenters, searched),
    count,
  };
  const centers = await repeatRow(job, center, rows);
  const selfMatches = await transpose(job, createOneHotRows(job, rows, searched));
  for (let start = 0, batchSize = Math.ceil(2e5 / count); start < rows; start += batchSize) {
    const end = Math.min(rows, start + batchSize);
    const excluded = sliceSparse(selfMatches, start, end);
    const means = await averageNeighbors(job, sliceRows(uncentered, start, end), neighborhood, excluded);
    // An empty column has no direction, and keeps the global mean.
    for (let j = start; j < end; j++)
      if (getRowLength(matrix.byColumn, j) > 0) getRow(centers, j).set(getRow(means, j - start));
    job.release(means);
    job.reportProgress('Finding neighbors', end / rows);
  }
  return { coordinates: uncentered, neighborCenters, centers };
}
