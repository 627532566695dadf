/** Accuracy by history length and by item popularity. */
import { getRowLength, type Sparse } from '../linalg/matrix.ts';
import type { Breakdown, HistoryGroup } from '../types/evaluation.ts';
import { QUERY_METRICS } from './metrics.ts';

/** The minimum history length of each group. */
const HISTORY_BOUNDS = [0, 1, 2, 5, 10, 20, 50, 100];
const POPULARITY_GROUPS = ['head', 'middle', 'tail', 'new'] as const;
const NEW_GROUP = POPULARITY_GROUPS.indexOf('new');

/** Returns each item's index in `POPULARITY_GROUPS`. Items with equal rating counts share a group. */
function assignPopularityGroups(byItem: Sparse): Uint8Array {
  const counts = new Uint32Array(byItem.rows).map((_, item) => getRowLength(byItem, item));
  const ratingCount = byItem.rowOffsets[byItem.rows] - byItem.rowOffsets[0];
  const minCounts = [1, 1];
  let covered = 0;
  for (const count of counts.toSorted().reverse()) {
    if (3 * covered >= 2 * ratingCount) break;
    minCounts.fill(count, Math.floor((3 * covered) / ratingCount));
    covered += count;
  }
  const [minHead, minMiddle] = minCounts;
  return new Uint8Array(
    counts.map((count) => (count >= minHead ? 0 : count >= minMiddle ? 1 : count > 0 ? 2 : NEW_GROUP)),
  );
}

/** Sums by group, which add up over folds. */
export interface BreakdownSums {
  listCounts: Float64Array;
  /** Row-major: history groups × `QUERY_METRICS`. */
  scores: Float64Array;
  slotCounts: Float64Array;
  testedCounts: Float64Array;
  hitCounts: Float64Array;
}

export class BreakdownCollector {
  readonly sums: BreakdownSums = {
    listCounts: new Float64Array(HISTORY_BOUNDS.length),
    scores: new Float64Array(HISTORY_BOUNDS.length * QUERY_METRICS.length),
    slotCounts: new Float64Array(POPULARITY_GROUPS.length),
    testedCounts: new Float64Array(POPULARITY_GROUPS.length),
    hitCounts: new Float64Array(POPULARITY_GROUPS.length),
  };
  private readonly itemGroups: Uint8Array;

  /** `byItem` holds the training ratings. Higher item indices are new items. */
  constructor(byItem: Sparse) {
    this.itemGroups = assignPopularityGroups(byItem);
  }

  private getGroup(item: number): number {
    return item < this.itemGroups.length ? this.itemGroups[item] : NEW_GROUP;
  }

  readonly addHit = (item: number): void => void this.sums.hitCounts[this.getGroup(item)]++;

  /** Adds one tested list, with its `QUERY_METRICS` in `queryScores`. */
  addQuery(historyLength: number, list: Int32Array, heldOut: Uint32Array, queryScores: Float64Array): void {
    const { listCounts, scores, slotCounts, testedCounts } = this.sums;
    for (let rank = 0; rank < list.length && list[rank] >= 0; rank++) slotCounts[this.getGroup(list[rank])]++;
    for (let index = 0; index < heldOut.length; index++) testedCounts[this.getGroup(heldOut[index])]++;
    let group = HISTORY_BOUNDS.length - 1;
    while (historyLength < HISTORY_BOUNDS[group]) group--;
    listCounts[group]++;
    for (let index = 0; index < queryScores.length; index++)
      scores[group * queryScores.length + index] += queryScores[index];
  }
}

/** Pools the lists of all folds. */
export function summarizeBreakdown(folds: BreakdownSums[]): Breakdown {
  const getTotal = (name: keyof BreakdownSums, index: number): number =>
    folds.reduce((total, sums) => total + sums[name][index], 0);
  const historyLength = HISTORY_BOUNDS.map((min, group) => {
    const lists = getTotal('listCounts', group);
    const means = QUERY_METRICS.map((metric, index) => [
      metric,
      getTotal('scores', group * QUERY_METRICS.length + index) / lists,
    ]);
    const range = group + 1 < HISTORY_BOUNDS.length ? { min, max: HISTORY_BOUNDS[group + 1] - 1 } : { min };
    return { ...range, lists, ...Object.fromEntries(means) } as HistoryGroup;
  });
  const slotCount = POPULARITY_GROUPS.reduce((total, _, index) => total + getTotal('slotCounts', index), 0);
  const popularity = POPULARITY_GROUPS.map((group, index) => {
    const tested = getTotal('testedCounts', index);
    const recall = getTotal('hitCounts', index) / Math.max(1, tested);
    return { group, tested, recall, listShare: getTotal('slotCounts', index) / Math.max(1, slotCount) };
  });
  return {
    historyLength: historyLength.filter(({ lists }) => lists > 0),
    popularity: popularity.filter(({ tested, listShare }) => tested > 0 || listShare > 0),
  };
}
