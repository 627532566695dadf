/** A factor for each item's score, from its trend and its popularity. */
import type { RatingMatrix } from '../../data/dataset.ts';
import { getRowLengths } from '../../linalg/sparse-rows.ts';
import type { PrivacyConstraints } from '../../models/contract.ts';
import { computeDecayedCounts } from '../../models/shared/trend.ts';
import type { Job } from '../../runtime/job.ts';
import type { Tuning } from '../../types/model.ts';

export type Powers = Pick<Tuning, 'trendPower' | 'popularityPower'>;

/** The logarithms of (recent buyers + 0.3)/(buyers + 5), and of buyers + 5. */
export interface ItemStats {
  raterCounts: Uint32Array;
  trend: Float32Array;
  popularity: Float32Array;
}

export async function computeItemStats(
  job: Job,
  matrix: RatingMatrix,
  halfLife?: number,
  privacy?: PrivacyConstraints,
): Promise<ItemStats> {
  const raterCounts = job.copy(Uint32Array, getRowLengths(matrix.byItem));
  const recent = halfLife
    ? await computeDecayedCounts(job, matrix, halfLife, privacy?.minSupport)
    : undefined;
  return {
    raterCounts,
    trend: Float32Array.from(raterCounts, (count, item) =>
      recent ? Math.log((recent[item] + 0.3) / (count + 5)) : 0,
    ),
    popularity: Float32Array.from(raterCounts, (count) => Math.log(count + 5)),
  };
}

/** The average over all purchases is 1. */
export function computeItemScales(
  { raterCounts, trend, popularity }: ItemStats,
  { trendPower, popularityPower }: Powers,
): Float32Array {
  const scales = trend.map((own, item) => Math.exp(trendPower * own + popularityPower * popularity[item]));
  let [sum, count] = [0, 0];
  for (let item = 0; item < raterCounts.length; item++) {
    sum += raterCounts[item] * scales[item];
    count += raterCounts[item];
  }
  return scales.map((scale) => scale * (count / sum || 1));
}
