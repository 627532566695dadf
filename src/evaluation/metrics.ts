import type { TopK } from '../linalg/scores/scores.ts';
import type { Evidence, ListMetrics } from '../types/evaluation.ts';

/** The DCG of a hit at the 0-based `rank`. */
const getDiscount = (rank: number): number => 1 / Math.log2(rank + 2);

const idealDcgs = [0];

/** The DCG of a list that starts with `hitCount` hits. */
export function getIdealDcg(hitCount: number): number {
  while (idealDcgs.length <= hitCount) idealDcgs.push(idealDcgs.at(-1)! + getDiscount(idealDcgs.length - 1));
  return idealDcgs[hitCount];
}

export const getListIndices = ({ indices, count }: TopK, row: number): Int32Array =>
  indices.subarray(row * count, (row + 1) * count);

/** The metrics that are means over queries, in the order of `RankingMetrics.lastScores`. */
export const QUERY_METRICS = ['recall', 'precision', 'ndcg', 'hitRate', 'mrr', 'map'] as const;

/** The NDCG of a full ranking, from the `ranks` of the held-out items in it, with −1 for unranked items. */
export const computeFullNdcg = (ranks: Int32Array): number =>
  ranks.reduce((sum, rank) => (rank < 0 ? sum : sum + getDiscount(rank)), 0) / getIdealDcg(ranks.length);

/** Accumulates the ranking metrics, user by user. */
export class RankingMetrics {
  /** The number of users with a held-out item. */
  userCount = 0;
  /** The `QUERY_METRICS` of the last list that had a held-out item. */
  readonly lastScores = new Float64Array(6);
  private readonly sums = { ndcg: 0, hitRate: 0, mrr: 0, map: 0 };
  private slotCount = 0;
  private popularSlotCount = 0;
  private readonly listedMask: Uint8Array;
  /** Scratch: marks one user's held-out items during `addList`. */
  private heldOutMask = new Uint8Array();
  private readonly hitsByRank: Float64Array;
  private readonly recallByRank: Float64Array;

  /** `popularMask` has a byte for each item of the catalog. Lists and held-out items may have higher indices. */
  constructor(
    private readonly count: number,
    private readonly popularMask: Uint8Array,
  ) {
    this.listedMask = new Uint8Array(popularMask.length);
    this.hitsByRank = new Float64Array(count);
    this.recallByRank = new Float64Array(count);
  }

  /** Adds one user and returns their recall. `list` may be padded with −1. `heldOut` is sorted, and may be empty. */
  addList(list: Int32Array, heldOut: Uint32Array, onHit?: (item: number) => void): number {
    const maxItem = heldOut.length > 0 ? heldOut[heldOut.length - 1] : 0;
    if (maxItem >= this.heldOutMask.length) this.heldOutMask = new Uint8Array(2 * maxItem + 1);
    const { sums, lastScores, popularMask, heldOutMask } = this;
    for (let index = 0; index < heldOut.length; index++) heldOutMask[heldOut[index]] = 1;
    let [hitCount, dcg, precisionSum, reciprocalRank] = [0, 0, 0, 0];
    for (let rank = 0; rank < Math.min(list.length, this.count) && list[rank] >= 0; rank++) {
      const item = list[rank];
      this.slotCount++;
      if (item < popularMask.length) {
        this.listedMask[item] = 1;
        this.popularSlotCount += popularMask[item];
      }
      if (item > maxItem || !heldOutMask[item]) continue;
      onHit?.(item);
      if (hitCount++ === 0) reciprocalRank = 1 / (rank + 1);
      dcg += getDiscount(rank);
      precisionSum += hitCount / (rank + 1);
      this.hitsByRank[rank]++;
      this.recallByRank[rank] += 1 / heldOut.length;
    }
    for (let index = 0; index < heldOut.length; index++) heldOutMask[heldOut[index]] = 0;
    if (heldOut.length === 0) return 0;
    const maxHitCount = Math.min(this.count, heldOut.length);
    this.userCount++;
    lastScores[0] = hitCount / heldOut.length;
    lastScores[1] = hitCount / this.count;
    sums.ndcg += lastScores[2] = dcg / getIdealDcg(maxHitCount);
    sums.hitRate += lastScores[3] = Math.sign(hitCount);
    sums.mrr += lastScores[4] = reciprocalRank;
    sums.map += lastScores[5] = precisionSum / maxHitCount;
    return lastScores[0];
  }

  get curve(): Evidence['curve'] {
    let [hitSum, recallSum] = [0, 0];
    return {
      precision: Array.from(this.hitsByRank, (hits, rank) => (hitSum += hits) / (rank + 1) / this.userCount),
      recall: Array.from(this.recallByRank, (recall) => (recallSum += recall) / this.userCount),
    };
  }

  get means(): ListMetrics {
    const { curve, sums, userCount, listedMask } = this;
    return {
      recall: curve.recall[this.count - 1],
      precision: curve.precision[this.count - 1],
      ndcg: sums.ndcg / userCount,
      hitRate: sums.hitRate / userCount,
      mrr: sums.mrr / userCount,
      map: sums.map / userCount,
      coverage: listedMask.reduce((sum, byte) => sum + byte, 0) / Math.max(1, listedMask.length),
    };
  }

  get popularShare(): number {
    return this.popularSlotCount / Math.max(1, this.slotCount);
  }
}
