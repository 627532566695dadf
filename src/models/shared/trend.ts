/** Trends: each item's buyer count with exponential time decay. */
import type { RatingMatrix } from '../../data/dataset.ts';
import { SECONDS_PER_DAY } from '../../data/events/timeline.ts';
import { sampleEvenly } from '../../data/ranges.ts';
import { forEachChunk } from '../../runtime/chunks.ts';
import type { Job } from '../../runtime/job.ts';
import { tabulateVector } from './vectors.ts';

type TimestampedMatrix = Pick<RatingMatrix, 'byUser' | 'times'>;

const SAMPLE_SIZE = 60_000;
/** The weight of all-time counts in a trend. It orders the items that have no recent event. */
const ALL_TIME_WEIGHT = 0.05;
/** Half-lives are compared on this fraction of the events, the latest. */
const VALIDATION_FRACTION = 0.06;
/** A half-life must beat all-time counts on the validation events by this many nats per event. */
const MIN_GAIN = 0.02;

const getQuantile = (sorted: Uint32Array, fraction: number): number =>
  sorted[Math.floor(fraction * (sorted.length - 1))];

/** Statistics of an array of timestamps. They are cached, because training, carts and publishing all need them. */
interface TimeStats {
  /** A sample of the nonzero timestamps. */
  sorted: Uint32Array;
  /** The latest timestamp that no gap above `maxGap` separates from the bulk, so that an outlier is not "now". */
  now: number;
  maxGap: number;
}

const timeStatsCache = new WeakMap<Uint32Array, TimeStats>();

function getTimeStats(times: Uint32Array): TimeStats {
  if (timeStatsCache.has(times)) return timeStatsCache.get(times)!;
  const sample = sampleEvenly(times, SAMPLE_SIZE).toSorted();
  const sorted = sample.subarray(sample.lastIndexOf(0) + 1);
  const maxGap = Math.max(
    7 * SECONDS_PER_DAY,
    0.05 * (getQuantile(sorted, 0.95) - getQuantile(sorted, 0.05)),
  );
  let index = Math.floor(0.95 * (sorted.length - 1));
  while (sorted[index + 1] - sorted[index] <= maxGap) index++;
  return timeStatsCache.set(times, { sorted, now: sorted[index], maxGap }).get(times)!;
}

/** The half-life in days that best predicts the latest events from the earlier ones, if any beats all-time counts. */
export function selectHalfLife({ byUser, times: allTimes }: TimestampedMatrix): number | undefined {
  if (!allTimes) return undefined;
  const [items, times] = [sampleEvenly(byUser.indices, SAMPLE_SIZE), sampleEvenly(allTimes, SAMPLE_SIZE)];
  const { sorted, now } = getTimeStats(allTimes);
  const cutoff = getQuantile(sorted, 1 - VALIDATION_FRACTION);
  const heldOut = items.filter((_, index) => times[index] > cutoff && times[index] <= now);
  if (heldOut.length < 30) return undefined;

  const span = cutoff - getQuantile(sorted, 0.05);
  const weights = new Float64Array(times.length);
  /** Each item's fraction of the weighted events before `cutoff`. */
  const computeFractions = (): Float64Array => {
    const counts = new Float64Array(byUser.columns);
    for (let index = 0; index < items.length; index++) counts[items[index]] += weights[index];
    const total = counts.reduce((sum, count) => sum + count);
    return counts.map((count) => count / total);
  };
  for (let index = 0; index < times.length; index++)
    weights[index] = Number(times[index] > 0 && times[index] <= cutoff);
  const baseline = computeFractions().map((fraction) => 0.9 * fraction + 0.1 / byUser.columns);
  for (let index = 0; index < times.length; index++)
    weights[index] &&= Math.exp((Math.LN2 * (times[index] - cutoff)) / span);
  let best: { halfLife?: number; gain: number } = { gain: MIN_GAIN };
  for (let halfLife = span / 2; halfLife > span / 200; halfLife /= 2) {
    // Halving the half-life squares each weight.
    for (let index = 0; index < weights.length; index++) weights[index] *= weights[index];
    const fractions = computeFractions();
    const gains = Float64Array.from(heldOut, (item) =>
      Math.log(0.25 + (0.75 * fractions[item]) / baseline[item]),
    );
    const mean = gains.reduce((sum, gain) => sum + gain) / gains.length;
    const standardError = Math.sqrt(gains.reduce((sum, gain) => sum + (gain - mean) ** 2, 0)) / gains.length;
    const gain = mean - 3 * standardError;
    if (gain > best.gain) best = { halfLife: Number((halfLife / SECONDS_PER_DAY).toPrecision(2)), gain };
  }
  return best.halfLife;
}

/** The decay weight of a timestamp, relative to the latest of `times`. NaN for a missing timestamp or an outlier. */
export function createTimeDecay(times: Uint32Array, halfLife: number): (time: number) => number {
  const { now, maxGap } = getTimeStats(times);
  return (time) =>
    time === 0 || time > now + maxGap
      ? NaN
      : Math.exp((Math.LN2 * Math.min(0, time - now)) / (halfLife * SECONDS_PER_DAY));
}

/**
 * Each item's time-decayed buyer count. Without `halfLife`, every buyer counts 1. A buyer with a missing or outlying
 * timestamp gets the mean weight. A count below `minSupport` is replaced by an estimate from the all-time count.
 */
export async function computeDecayedCounts(
  job: Job,
  { byUser: { indices, columns }, times }: TimestampedMatrix,
  halfLife: number | undefined,
  minSupport = 0,
): Promise<Float32Array> {
  const [decayedSums, untimedCounts, totalCounts] = [0, 1, 2].map(() => new Float64Array(columns));
  const decay = halfLife && times && createTimeDecay(times, halfLife);
  let [sum, timedCount] = [0, 0];
  await forEachChunk(job, indices.length, (start, end) => {
    for (let entry = start; entry < end; entry++) {
      const item = indices[entry];
      const weight = decay ? decay(times[entry]) : NaN;
      totalCounts[item]++;
      if (Number.isNaN(weight)) untimedCounts[item]++;
      else {
        decayedSums[item] += weight;
        sum += weight;
        timedCount++;
      }
    }
  });
  const mean = timedCount ? sum / timedCount : 1;
  return tabulateVector(job, columns, (item) => {
    const decayedCount = decayedSums[item] + mean * untimedCounts[item];
    const isUnsupported = timedCount > 0 && decayedCount < minSupport;
    const publicCount = isUnsupported ? Math.min(minSupport / 2, mean * totalCounts[item]) : decayedCount;
    return (1 - ALL_TIME_WEIGHT) * publicCount + ALL_TIME_WEIGHT * mean * totalCounts[item];
  });
}

/** `computeDecayedCounts` at the best half-life, or undefined if decay does not improve on all-time counts. */
export async function computeTrend(
  job: Job,
  matrix: TimestampedMatrix,
  minSupport?: number,
): Promise<Float32Array | undefined> {
  const halfLife = selectHalfLife(matrix);
  return halfLife ? computeDecayedCounts(job, matrix, halfLife, minSupport) : undefined;
}
