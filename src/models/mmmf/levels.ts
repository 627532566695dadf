/** The ordered levels of a scale: its own values if they are few, and else bins of about equal size. */
import { tabulateDense } from '../../linalg/dense64.ts';
import type { Dense } from '../../linalg/matrix.ts';
import type { Job } from '../../runtime/job.ts';

const MAX_LEVELS = 13;
const SAMPLE_SIZE = 20_000;

export interface Levels {
  minLevel: number;
  /** Two rows: the cuts between neighboring levels, and the gaps. A bin's level is its mean. */
  levels: Dense;
  /** The fraction of the ratings below each cut. */
  cumulativeFractions: number[];
}

/** `bounds` are the minimum and the maximum rating, which a sample might miss. */
export function computeLevels(job: Job, ratings: Float32Array, bounds: number[]): Levels {
  const count = Math.min(ratings.length, SAMPLE_SIZE);
  const sample = Array.from({ length: count }, (_, k) => ratings[Math.floor((k * ratings.length) / count)]);
  const sorted = Float32Array.from([...sample, ...bounds]).sort();
  // Where each level but the lowest starts. `bounds` may be rounded differently from the ratings.
  const levelStarts = [...sorted.keys()].filter((k) => sorted[k] - sorted[k - 1] > 1e-5);
  const findNearestStart = (position: number): number =>
    levelStarts.reduce((best, start) =>
      Math.abs(start - position) < Math.abs(best - position) ? start : best,
    );
  const quantiles = Array.from({ length: MAX_LEVELS - 1 }, (_, k) => ((k + 1) * sorted.length) / MAX_LEVELS);
  const edges = levelStarts.length < MAX_LEVELS ? levelStarts : [...new Set(quantiles.map(findNearestStart))];
  const means = [0, ...edges].map((start, level) => {
    const bin = sorted.subarray(start, edges[level]);
    return bin.reduce((sum, rating) => sum + rating, 0) / bin.length;
  });
  return {
    minLevel: means[0],
    levels: tabulateDense(job, 2, edges.length, (row, k) =>
      row === 0 ? (sorted[edges[k] - 1] + sorted[edges[k]]) / 2 : means[k + 1] - means[k],
    ),
    cumulativeFractions: edges.map((edge) => edge / sorted.length),
  };
}
