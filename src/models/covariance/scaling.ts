/**
 * Popularity normalization. The model is fitted to cᵤrᵢ instead of each 1, where c and r are negative powers of the
 * user's and the item's rating count, and its scores are divided by cᵤrᵢ again.
 */
import type { RatingMatrix } from '../../data/dataset.ts';
import { countEntries, getRowLength, toBinary, type Dense, type Sparse } from '../../linalg/matrix.ts';
import { scaleRows } from '../../linalg/rows.ts';
import { scaleEntries, sumSquares } from '../../linalg/sparse-rows.ts';
import type { Job } from '../../runtime/job.ts';
import type { QueryBatch } from '../contract.ts';
import { mapVector, raiseRowLengths } from '../shared/vectors.ts';

/** `scales` are the rᵢ. A model without them is not scaled. */
interface ScaledModel {
  numbers: { userScaling?: number };
  perItem: { scales?: Float32Array };
}

/** The scaled matrix and its transpose. Its entries have a mean square of 1, so α is comparable across scalings. */
export async function scaleRatings(
  job: Job,
  { byUser, byItem }: RatingMatrix,
  { userScaling, itemScaling }: { userScaling: number; itemScaling: number },
): Promise<{ byUser: Sparse; byItem: Sparse; scales?: Float32Array }> {
  if (userScaling === 0 && itemScaling === 0) return { byUser, byItem };
  const userScales = raiseRowLengths(job, byUser, -userScaling);
  const scales = raiseRowLengths(job, byItem, -itemScaling);
  const squaredNorm = await job.withChildScope(async (job) =>
    sumSquares(job, await scaleEntries(job, byUser, userScales, scales)),
  );
  const normalizer = squaredNorm > 0 ? Math.sqrt(countEntries(byUser) / squaredNorm) : 1;
  for (let item = 0; item < scales.length; item++) scales[item] *= normalizer;
  return {
    byUser: await scaleEntries(job, byUser, userScales, scales),
    byItem: await scaleEntries(job, byItem, scales, userScales),
    scales,
  };
}

/** The histories of `queries`, scaled as the training matrix was. */
export async function scaleHistory(job: Job, queries: QueryBatch, model: ScaledModel): Promise<Sparse> {
  const { history, weightedHistory = toBinary(history) } = queries;
  if (!model.perItem.scales) return weightedHistory;
  const userScales = raiseRowLengths(job, history, -(model.numbers.userScaling ?? 0));
  return scaleEntries(job, weightedHistory, userScales, model.perItem.scales);
}

/** Divides each query's vector by its c, in place. */
export async function unscaleQueries(
  job: Job,
  vectors: Dense,
  history: Sparse,
  { numbers }: ScaledModel,
): Promise<Dense> {
  if (!numbers.userScaling) return vectors;
  return scaleRows(job, vectors, raiseRowLengths(job, history, numbers.userScaling), vectors);
}

/** Divides each item's vector by its r, in place. */
export async function unscaleItems(job: Job, vectors: Dense, { perItem }: ScaledModel): Promise<Dense> {
  const inverses = perItem.scales && mapVector(job, perItem.scales, (scale) => 1 / scale);
  return inverses ? scaleRows(job, vectors, inverses, vectors) : vectors;
}

/** cᵤrᵢ for row 0 of `history` and one item. */
export const getPairScale = (history: Sparse, item: number, { numbers, perItem }: ScaledModel): number =>
  Math.max(1, getRowLength(history, 0)) ** -(numbers.userScaling ?? 0) * (perItem.scales?.[item] ?? 1);
