/** Which entries are positive feedback, and how strong. */
import { forEachChunk } from '../runtime/chunks.ts';
import type { Job } from '../runtime/job.ts';
import { getEntryValue, type RatingMatrix } from './dataset.ts';
import { ENTRIES_PER_STEP } from './matrix-entries.ts';
import { computeValueRange } from './value-encoding.ts';

/** The bottom fraction of the scale, whose ratings are dislikes. */
const DISLIKE_FRACTION = 0.4;
/** A rating scale is discrete. A column with more distinct values may be a measure, such as hours or prices. */
const MAX_SCALE_STEPS = 21;
const SAMPLE_SIZE = 100_000;

/**
 * The lowest rating that is not a dislike, or undefined if the data has no dislikes. The scale starts at 0, or at the
 * lowest rating if that is negative, so that data of only fours and fives has none.
 */
export function findLikeThreshold({ kind, values, unrated }: RatingMatrix): number | undefined {
  if (kind !== 'ratings' || !values) return undefined;
  const size = Math.min(SAMPLE_SIZE, values.data.length);
  const sample = new Float64Array(size)
    .map((_, index) => getEntryValue(values, Math.floor((index * values.data.length) / size)))
    .filter((rating) => rating !== unrated)
    .sort();
  // Quantiles, so that an outlier such as 50 stars does not extend the scale.
  const getQuantile = (fraction: number): number => sample[Math.round(fraction * (sample.length - 1))];
  const [low, median, high] = [0.005, 0.5, 0.995].map(getQuantile);
  if (!(low < high)) return undefined;
  const min = Math.min(0, low);
  const maxDislike = min + DISLIKE_FRACTION * (high - min) + 1e-6 * (high - min);
  const isMeasure = new Set(sample).size > MAX_SCALE_STEPS && median <= maxDislike;
  if (isMeasure || (values.levels?.find((level) => level !== unrated) ?? sample[0]) > maxDislike)
    return undefined;
  const lowestLike = (values.levels ?? sample).find((rating) => rating > maxDislike)!;
  // A visitor may give a rating between two levels.
  return Math.min(lowestLike, Number((maxDislike + 0.1 * (high - min)).toPrecision(4)));
}

/** Each entry's strength in (0, 1], where some weigh less than a purchase, as views do. Undefined if all are equal. */
export async function computeEntryStrengths(
  job: Job,
  { kind, values }: RatingMatrix,
): Promise<Float32Array | undefined> {
  if (kind !== 'counts' || !values) return undefined;
  const { min, max } = await computeValueRange(job, values);
  const fullValue = Math.min(1, max);
  if (min >= fullValue) return undefined;
  const strengths = job.array(Float32Array, values.data.length);
  const fillStrengths = (start: number, end: number): void => {
    for (let entry = start; entry < end; entry++)
      strengths[entry] = Math.min(1, getEntryValue(values, entry) / fullValue);
  };
  await forEachChunk(job, strengths.length, fillStrengths, ENTRIES_PER_STEP);
  return strengths;
}
