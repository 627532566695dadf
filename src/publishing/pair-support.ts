/** The support of a pair of items: the number of users who have both. */
import type { RatingMatrix } from '../data/dataset.ts';
import { countUserRows } from '../data/matrix-entries.ts';
import { invertIndices, regroupPairs } from '../data/events/regroup.ts';
import { sampleEvenly } from '../data/ranges.ts';
import { forEachRow, type TrainingSet } from '../data/events/select.ts';
import { countEntries, getRowIndices, getRowLength, type Sparse } from '../linalg/matrix.ts';
import { capRowLengths, countPairs, findTopProducts, type NeighborLists } from '../linalg/pairs.ts';
import type { Job } from '../runtime/job.ts';

/** Links come only from an item's strongest pairs, in a sample of its raters. A missed link only splits a history further. */
const [MAX_PARTNERS, MAX_SAMPLED_RATERS] = [128, 128];
const FIRST_PASS_LINKS = 2;

export interface SplitHistories {
  data: TrainingSet;
  /** Nine in ten items have at least this many supported pairs. */
  minPartnerCount: number;
}

/** For each of `items`: the others of them that at least `minSupport` of its raters have too. */
async function findPartners(
  job: Job,
  matrix: RatingMatrix,
  items: Uint32Array,
  minSupport: number,
): Promise<NeighborLists> {
  const { byRow, byColumn } = await capRowLengths(job, { byRow: matrix.byUser, byColumn: matrix.byItem });
  const rowOffsets = job.array(Uint32Array, items.length + 1);
  const indices = job.array(Uint32Array, Math.min(countEntries(byColumn), MAX_SAMPLED_RATERS * items.length));
  const scales = job.array(Float32Array, byRow.columns);
  for (const [row, item] of items.entries()) {
    const raters = sampleEvenly(getRowIndices(byColumn, item), MAX_SAMPLED_RATERS);
    indices.set(raters, rowOffsets[row]);
    rowOffsets[row + 1] = rowOffsets[row] + raters.length;
    scales[item] = (getRowLength(matrix.byItem, item) + 1) ** -0.5;
  }
  const sampledRaters = { rows: items.length, columns: byRow.rows, rowOffsets, indices };
  return findTopProducts(job, byRow, sampledRaters, {
    count: Math.min(MAX_PARTNERS, items.length),
    weights: job.array(Float32Array, byRow.rows).fill(1),
    scales,
    pairsPerEntry: (2 * countPairs(byRow)) / countEntries(byRow),
    minSupport,
    selves: job.copy(Uint32Array, items),
  });
}

/**
 * Splits each history of `retainedItems` into its connected components, where a pair with `minSupport` users is a link. The
 * largest stays in its row, and the others become guest rows. Returns undefined if there is no link.
 *
 * It is union-find as in Sutton, Ben-Nun and Barak's Afforest: a few links per item find the largest component, and only the
 * items outside it try all of theirs.
 */
export async function splitHistories(
  job: Job,
  data: TrainingSet,
  retainedItems: Uint32Array,
  minSupport: number,
): Promise<SplitHistories | undefined> {
  const { rows, columns, rowOffsets, indices } = data.matrix.byUser;
  const partners = await job.withChildScope((job) =>
    findPartners(job, data.matrix, retainedItems, minSupport),
  );
  const { count: stride, sizes: partnerCounts, indices: partnerItems } = partners;
  if (partnerCounts.every((count) => count === 0)) return undefined;

  const columnByItem = invertIndices(retainedItems, columns);
  const entryByItem = new Int32Array(columns).fill(-1);
  // Each entry's parent, or for a root the size of its component, negated.
  const parents = new Int32Array(indices.length).fill(-1);
  const findRoot = (entry: number): number => {
    while (parents[entry] >= 0) entry = parents[entry];
    return entry;
  };
  const linkEntry = (entry: number, rowStart: number, maxLinks: number): void => {
    const column = columnByItem[indices[entry]];
    if (column < 0) return;
    for (let index = column * stride, end = index + partnerCounts[column]; index < end; index++) {
      const partnerEntry = entryByItem[partnerItems[index]];
      if (partnerEntry < rowStart) continue;
      const [a, b] = [findRoot(entry), findRoot(partnerEntry)];
      if (a !== b) {
        const larger = parents[a] <= parents[b] ? a : b;
        parents[larger] = parents[a] + parents[b];
        parents[a + b - larger] = larger;
      }
      if (--maxLinks === 0) return;
    }
  };
  const findLargestRoot = (start: number, end: number): number => {
    let root = -1;
    for (let entry = start; entry < end; entry++)
      if (columnByItem[indices[entry]] >= 0 && (root < 0 || parents[entry] < parents[root])) root = entry;
    return root;
  };
  const rowByEntry = new Int32Array(indices.length).fill(-1);
  let rowCount = rows;
  await forEachRow(job, rows, (row) => {
    const [start, end] = [rowOffsets[row], rowOffsets[row + 1]];
    for (let entry = start; entry < end; entry++) entryByItem[indices[entry]] = entry;
    for (let entry = start; entry < end; entry++) linkEntry(entry, start, FIRST_PASS_LINKS);
    const firstRoot = findLargestRoot(start, end);
    if (firstRoot < 0) return;
    // During the second pass, `rowByEntry` holds the roots of the first.
    for (let entry = start; entry < end; entry++) rowByEntry[entry] = findRoot(entry);
    for (let entry = start; entry < end; entry++)
      if (rowByEntry[entry] !== firstRoot) linkEntry(entry, start, stride);
    const largestRoot = findLargestRoot(start, end);
    for (let entry = start; entry < end; entry++)
      if (parents[entry] < 0)
        rowByEntry[entry] = entry === largestRoot ? row : columnByItem[indices[entry]] < 0 ? -1 : rowCount++;
    for (let entry = start; entry < end; entry++) rowByEntry[entry] = rowByEntry[findRoot(entry)];
  });
  const guests = rowCount - countUserRows(data.matrix);
  return {
    data: await regroupPairs(job, data, { rows: rowCount, guests, rowByEntry, retainedItems }),
    minPartnerCount: partnerCounts.toSorted()[Math.floor(retainedItems.length / 10)],
  };
}

/**
 * Returns a test of whether `minSupport` distinct users have both `items[first]` and `items[second]`. It is fastest while
 * `first` stays the same.
 *
 * @param byItem - Items × rows.
 * @param userByRow - Each row's user, ascending, where rows are orders. By default each row is a user.
 */
export function createSupportTest(
  { columns, rowOffsets, indices }: Sparse,
  items: Uint32Array,
  minSupport: number,
  userByRow?: ArrayLike<number>,
): (first: number, second: number) => boolean {
  const marks = new Int32Array(columns).fill(-1);
  let marked = -1;
  return (first, second) => {
    if (first !== marked)
      for (let entry = rowOffsets[items[first]], end = rowOffsets[items[first] + 1]; entry < end; entry++)
        marks[indices[entry]] = first;
    marked = first;
    let [support, lastUser] = [0, -1];
    for (let entry = rowOffsets[items[second]], end = rowOffsets[items[second] + 1]; entry < end; entry++) {
      if (marks[indices[entry]] !== first) continue;
      const user = userByRow ? userByRow[indices[entry]] : indices[entry];
      if (user !== lastUser && ++support === minSupport) return true;
      lastUser = user;
    }
    return false;
  };
}
