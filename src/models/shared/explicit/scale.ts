/** Every rating model works on standardized ratings, so that one set of defaults suits any scale. */
import type { RatingMatrix } from '../../../data/dataset.ts';
import { decodeMatrix } from '../../../data/matrix-entries.ts';
import { CovarecError } from '../../../errors.ts';
import { combineArrays, computeMoments, type Moments } from '../../../linalg/elementwise.ts';
import { transpose } from '../../../linalg/transpose.ts';
import type { Job } from '../../../runtime/job.ts';
import type { SparseRatings, RatingScalars } from './scorer.ts';

export interface StandardizedRatings {
  byUser: SparseRatings;
  byItem: SparseRatings;
}

/** Scores are squared in float32, which must not overflow. */
const MAX_RATING = 1e12;

const createUnsuitableDataError = (reason: string): CovarecError =>
  new CovarecError(
    'UNSUITABLE_DATA',
    `This method predicts ratings, but ${reason}. Use a method that ranks, such as auto.`,
  );

/** The moments of the ratings. Rejects implicit feedback and constant ratings. */
export function computeRatingMoments(job: Job, ratings: RatingMatrix): Promise<Moments> {
  if (ratings.kind === 'events') throw createUnsuitableDataError('this data holds only events');
  if (ratings.kind === 'counts')
    throw createUnsuitableDataError('this data holds counts, which say how often, not how good');
  return job.withChildScope(async (job) => {
    const scale = await computeMoments(job, ((await decodeMatrix(job, ratings)) as SparseRatings).values);
    if (Math.max(-scale.low, scale.high) > MAX_RATING)
      throw createUnsuitableDataError('the numbers here pass a trillion, so they may be ids or times');
    if (scale.low < scale.high) return scale;
    throw createUnsuitableDataError(`every rating here is ${Number(scale.low.toPrecision(7))}`);
  });
}

export const getRatingScale = ({ low, high, mean, spread }: Moments): Omit<RatingScalars, 'factorCount'> => ({
  low,
  high,
  origin: mean,
  unit: spread,
});

/** (rating − origin) ÷ unit, by user and by item. */
export async function standardizeRatings(
  job: Job,
  ratings: RatingMatrix,
  { origin, unit }: Pick<RatingScalars, 'origin' | 'unit'>,
): Promise<StandardizedRatings> {
  const decoded = (await decodeMatrix(job, ratings)) as SparseRatings;
  // Decoded ratings are a copy already.
  const values = ratings.values?.levels ? decoded.values : job.array(Float32Array, decoded.values.length);
  await combineArrays(job, decoded.values, { a: 1 / unit, c: -origin / unit }, values);
  const byUser = { ...decoded, values };
  return { byUser, byItem: (await transpose(job, byUser)) as SparseRatings };
}
