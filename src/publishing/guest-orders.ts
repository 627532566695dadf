/** Near-duplicate detection for guest orders, whose customers are unknown: one person may have placed many of them. */
import { countUserRows } from '../data/matrix-entries.ts';
import { createRange } from '../data/ranges.ts';
import { selectRows } from '../data/events/regroup.ts';
import { forEachRow, type TrainingSet } from '../data/events/select.ts';
import { getRowIndices, getRowLength, type Sparse } from '../linalg/matrix.ts';
import { getRowLengths } from '../linalg/sparse-rows.ts';
import type { Job } from '../runtime/job.ts';

/** Two orders that share only a pair of items are the usual evidence that the pair goes together. */
const MIN_OVERLAP = 3;
/** Prefix filtering is exact for orders of up to 14 items with this prefix length. */
const MAX_PREFIX_LENGTH = 8;
/** A pair that this many distinct orders hold has ample support, so older orders in its bucket are not compared. */
const MAX_COMPARISONS = 32;

/** The number of items that a duplicate shares with an order of `size` items, if that is the larger of the two. */
export const getRequiredOverlap = (size: number): number =>
  Math.min(size, Math.max(MIN_OVERLAP, Math.floor(size / 2) + 1));

/** Hashes of the pairs among an order's rarest items. A duplicate has one of those pairs among its own rarest. */
function hashPrefixPairs(items: Uint32Array, itemCounts: Uint32Array): number[] {
  if (items.length === 1) return [Math.imul(items[0], 0x9e3779b1)];
  const length = Math.min(MAX_PREFIX_LENGTH, items.length - getRequiredOverlap(items.length) + 2);
  const prefix = [...items].sort((a, b) => itemCounts[a] - itemCounts[b] || a - b).slice(0, length);
  return prefix.flatMap((first, index) =>
    prefix.slice(index + 1).map((second) => Math.imul(Math.imul(first, 0x85ebca6b) ^ second, 0x9e3779b1)),
  );
}

/**
 * Leader clustering: each of `rows`, which come largest first, is a duplicate if it overlaps an earlier leader enough,
 * and a leader otherwise. Unlike connected components, this never chains dissimilar orders together.
 *
 * @returns A 1 for each row of `orders` that is a duplicate.
 */
async function markDuplicates(
  job: Job,
  orders: Sparse,
  itemCounts: Uint32Array,
  rows: Uint32Array,
): Promise<Uint8Array> {
  const duplicates = new Uint8Array(orders.rows);
  const lastRowByItem = new Int32Array(orders.columns).fill(-1);
  // A chained hash table from prefix pairs to leaders, newest first.
  const shift = Math.clz32(8 * rows.length);
  const heads = new Int32Array(2 ** (32 - shift)).fill(-1);
  const [leaders, links]: number[][] = [[], []];

  const matchesLeader = (row: number, bucket: number): boolean => {
    for (
      let node = heads[bucket], count = 0;
      node >= 0 && count < MAX_COMPARISONS;
      node = links[node], count++
    ) {
      const [start, end] = [orders.rowOffsets[leaders[node]], orders.rowOffsets[leaders[node] + 1]];
      let overlap = 0;
      for (let entry = start; entry < end; entry++)
        overlap += Number(lastRowByItem[orders.indices[entry]] === row);
      if (overlap >= getRequiredOverlap(end - start)) return true;
    }
    return false;
  };
  await forEachRow(job, rows.length, (index) => {
    const row = rows[index];
    const items = getRowIndices(orders, row);
    for (const item of items) lastRowByItem[item] = row;
    const buckets = hashPrefixPairs(items, itemCounts).map((hash) => hash >>> shift);
    duplicates[row] = Number(buckets.some((bucket) => matchesLeader(row, bucket)));
    if (duplicates[row]) return;
    for (const bucket of buckets) {
      links.push(heads[bucket]);
      heads[bucket] = leaders.push(row) - 1;
    }
  });
  return duplicates;
}

/** Counts guest orders that are identical or nearly so as one customer, by keeping the largest and then the latest. */
export async function deduplicateGuestOrders(job: Job, data: TrainingSet): Promise<TrainingSet> {
  const { byUser, byItem, times, anonymous } = data.matrix;
  const getTime = (row: number): number => times?.[byUser.rowOffsets[row]] ?? 0;
  const guestRows = createRange(anonymous ? 0 : countUserRows(data.matrix), byUser.rows)
    .filter((row) => getRowLength(byUser, row) > 0)
    .sort((a, b) => getRowLength(byUser, b) - getRowLength(byUser, a) || getTime(b) - getTime(a) || a - b);
  if (guestRows.length === 0) return data;
  const duplicates = await markDuplicates(job, byUser, getRowLengths(byItem), guestRows);
  const distinctRows = createRange(0, byUser.rows).filter((row) => !duplicates[row]);
  return distinctRows.length < byUser.rows ? selectRows(job, data, distinctRows) : data;
}
