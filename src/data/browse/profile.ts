import type { Job } from '../../runtime/job.ts';
import { getRowLength, type Sparse } from '../../linalg/matrix.ts';
import type { Profile } from '../../types/ratings.ts';
import { getAllItems, getNamedColumns } from '../catalog/columns.ts';
import { splitCategories, getEntryValue, type Dataset, type RatingMatrix } from '../dataset.ts';
import { computeValueRange } from '../value-encoding.ts';
import { hasSequence } from '../events/split.ts';
import { forEachChunk } from '../../runtime/chunks.ts';

const RANKS = 200;
const MAX_LEVELS = 24;
const BINS = 20;
const MAX_NEW_ITEMS = 20_000;

function incrementCount<Key>(counts: Map<Key, number>, key: Key, amount = 1): void {
  counts.set(key, (counts.get(key) ?? 0) + amount);
}

/** How many rows there are of each length, longest first. */
async function countRowLengths(
  job: Job,
  matrix: Sparse,
  rows = matrix.rows,
): Promise<[length: number, rows: number][]> {
  const counts = new Map<number, number>();
  await forEachChunk(job, rows, (from, to) => {
    for (let row = from; row < to; row++) incrementCount(counts, getRowLength(matrix, row));
  });
  return [...counts].sort(([a], [b]) => b - a);
}

/** Ranks are spaced ever wider, because the curve bends at its head. */
function sampleLongTail(lengths: [number, number][], items: number): Profile['longTail'] {
  const points: Profile['longTail'] = [];
  let [group, cumulativeCount, rank] = [-1, 0, 0];
  while (rank < items) {
    const remainingPoints = RANKS - points.length;
    rank = rank === 0 ? 1 : Math.max(rank + 1, Math.round(rank * (items / rank) ** (1 / remainingPoints)));
    while (cumulativeCount < rank) cumulativeCount += lengths[++group][1];
    points.push({ rank, ratings: lengths[group][0] });
  }
  return points;
}

/** Ranges that double: 1, 2 to 3, 4 to 7, and so on. */
function binRatingsPerUser(lengths: [number, number][]): Profile['ratingsPerUser'] {
  const ranges: Profile['ratingsPerUser'] = [];
  for (const [length, users] of lengths.toReversed()) {
    while (length > (ranges.at(-1)?.to ?? 0)) {
      const from = ranges.length > 0 ? ranges.at(-1)!.to + 1 : 2 ** (31 - Math.clz32(length));
      ranges.push({ from, to: 2 * from - 1, users: 0 });
    }
    ranges.at(-1)!.users += users;
  }
  return ranges;
}

/** Many different values are binned: ratings evenly, at each bin's middle, and counts by doubling, at its start. */
async function countValues(job: Job, { values, kind, unrated }: RatingMatrix): Promise<Profile['values']> {
  if (!values) return [];
  const { data, levels } = values;
  const { min, max } = await computeValueRange(job, values);
  const width = (max - min) / BINS;
  const getBin = (value: number): number => {
    if (levels && levels.length <= MAX_LEVELS) return value;
    if (kind === 'counts') return 2 ** Math.floor(Math.log2(value));
    return min + (Math.max(0, Math.min(Math.floor((value - min) / width), BINS - 1)) + 0.5) * width;
  };
  const counts = new Map<number, number>();
  const perLevel = new Uint32Array(256);
  await forEachChunk(job, data.length, (from, to) => {
    if (levels) for (let entry = from; entry < to; entry++) perLevel[data[entry]]++;
    else
      for (let entry = from; entry < to; entry++)
        incrementCount(counts, getBin(getEntryValue(values, entry)));
  });
  levels?.forEach(
    (value, code) => value === unrated || incrementCount(counts, getBin(value), perLevel[code]),
  );
  return [...counts]
    .sort(([a], [b]) => a - b)
    .map(([value, ratings]) => ({ value: +value.toPrecision(12), ratings }));
}

export async function computeProfile(job: Job, dataset: Dataset): Promise<Profile> {
  const { users, matrix, newItems } = dataset;
  const { items, catalog } = getAllItems(dataset);
  const categories = new Map<string, number>();
  const step = (from: number, to: number): void => {
    for (let item = from; item < to; item++) {
      for (const category of new Set(splitCategories(catalog.category?.[item])))
        if (category) incrementCount(categories, category);
    }
  };
  if (catalog.category) await forEachChunk(job, items.length, step, 4096);
  return {
    longTail: sampleLongTail(await countRowLengths(job, matrix.byItem), dataset.items.length),
    ratingsPerUser: binRatingsPerUser(await countRowLengths(job, matrix.byUser, users.length)),
    values: await countValues(job, matrix),
    categories: [...categories]
      .sort(([a, more], [b, fewer]) => fewer - more || (a < b ? -1 : 1))
      .map(([category, items]) => ({ category, items })),
    attributes: getNamedColumns(catalog).map(({ name, type }) => ({ name, type })),
    newItems: newItems?.items.slice(0, MAX_NEW_ITEMS) ?? [],
    hasTimes: matrix.times !== undefined,
    hasOrder: hasSequence(dataset),
    hasTitles: catalog.title?.some(Boolean) ?? false,
  };
}
