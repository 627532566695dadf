/** Novelty and diversity (Vargas and Castells), computed from the training data so that models are comparable. */
import type { RatingMatrix } from '../data/dataset.ts';
import { countUserRows } from '../data/matrix-entries.ts';
import { getRowIndices, getRowLength, type Sparse } from '../linalg/matrix.ts';
import { countNonEmptyRows } from '../models/shared/data-shape.ts';
import type { Variety } from '../types/evaluation.ts';

/** Diversity reads every rating of every listed item, so it samples this many lists, evenly spaced. */
const SAMPLED_LIST_COUNT = 256;

export class BeyondAccuracyMetrics {
  private readonly byItem: Sparse;
  private readonly sampleInterval: number;
  /** −log₂ of each item's fraction of the users. Unrated items count one user. The last entry is for unknown items. */
  private readonly selfInformation: Float64Array;
  /** The items of the last sampled list, the sum of their normalized columns, and the sum of their pairs' cosines. */
  private summedItems = new Set<number>();
  private readonly columnSum: Float64Array;
  private cosineSum = 0;
  private readonly sums = { novelty: 0, slotCount: 0, distance: 0, sampleCount: 0 };
  private listCount = 0;

  constructor(train: RatingMatrix) {
    const { byUser, byItem } = train;
    const userCount = countNonEmptyRows(byUser);
    this.byItem = byItem;
    this.sampleInterval = Math.ceil(
      countNonEmptyRows({ ...byUser, rows: countUserRows(train) }) / SAMPLED_LIST_COUNT,
    );
    this.selfInformation = Float64Array.from({ length: byItem.rows + 1 }, (_, item) =>
      Math.log2(userCount / (getRowLength(byItem, item) || 1)),
    );
    this.columnSum = new Float64Array(byUser.rows);
  }

  addList(list: Int32Array): void {
    const { sums, selfInformation } = this;
    let length = 0;
    for (; length < list.length && list[length] >= 0; length++)
      sums.novelty += selfInformation[Math.min(list[length], selfInformation.length - 1)];
    sums.slotCount += length;
    if (this.listCount++ % this.sampleInterval > 0 || length < 2) return;
    sums.distance += 1 - this.sumPairCosines(list.subarray(0, length)) / ((length * (length - 1)) / 2);
    sums.sampleCount++;
  }

  /** Adds (`sign` 1) or removes (−1) an item, with its cosines to all other summed items. */
  private updateSums(item: number, sign: number): void {
    const { columnSum } = this;
    const users = getRowIndices(this.byItem, item);
    const weight = sign / Math.sqrt(users.length);
    let product = 0;
    for (let index = 0; index < users.length; index++) {
      const previous = columnSum[users[index]];
      product += previous;
      columnSum[users[index]] = previous + weight;
    }
    // The product of a removed item includes its cosine of 1 with itself.
    this.cosineSum += weight * product + (sign < 0 ? 1 : 0);
  }

  /** Updates the previous list's sums where that is cheaper, because lists share their most popular, costliest items. */
  private sumPairCosines(list: Int32Array): number {
    const { byItem } = this;
    const items = new Set(list.filter((item) => item < byItem.rows && getRowLength(byItem, item) > 0));
    let savedEntryCount = 0;
    for (const item of this.summedItems)
      savedEntryCount += (items.has(item) ? 1 : -1) * getRowLength(byItem, item);
    if (savedEntryCount <= 0) {
      this.summedItems.clear();
      this.columnSum.fill(0);
      this.cosineSum = 0;
    }
    for (const item of this.summedItems) if (!items.has(item)) this.updateSums(item, -1);
    for (const item of items) if (!this.summedItems.has(item)) this.updateSums(item, 1);
    this.summedItems = items;
    return this.cosineSum;
  }

  get means(): Pick<Variety, 'novelty' | 'diversity'> {
    const { novelty, slotCount, distance, sampleCount } = this.sums;
    const diversity = Math.min(1, Math.max(0, distance / Math.max(1, sampleCount)));
    return { novelty: novelty / Math.max(1, slotCount), diversity };
  }
}
