/** Builds the pipeline's input: batches of the model's users, or one anonymous visitor. */
import { getEntryValue } from '../data/dataset.ts';
import { buildTimeline, type Timeline } from '../data/events/timeline.ts';
import { createRange } from '../data/ranges.ts';
import { createSparseRow, getRowIndices, sliceSparse, type Sparse } from '../linalg/matrix.ts';
import type { QueryBatch } from '../models/contract.ts';
import type { Job } from '../runtime/job.ts';
import type { Histories, ServedModel } from './served-model.ts';

/** One row per list. */
export interface ListQueries extends QueryBatch {
  /** Excluded from the list, unless `includeSeen` is set. */
  seenItems: Sparse;
  /** The seen items that count as positive feedback. */
  positiveItems: Sparse;
  /** In a batch of visitors: returns the batch that holds only `row`. */
  selectRow?(row: number): ListQueries;
}

/** An entry of a visitor's history. */
export interface Interaction {
  item: number;
  /** NaN if absent. */
  rating: number;
  liked: boolean;
  /** Seconds since 1970, or 0 if absent. */
  time: number;
  /** A negative weight cancels earlier interactions, as a return does. */
  weight: number;
}

/** Returns the users' histories. `training` is the one that the model was fitted to. */
export function requireHistories(
  model: ServedModel,
): NonNullable<ServedModel['histories']> & { training: Histories } {
  const { histories, scorer } = model;
  if (!histories) throw new Error('This model has no users.');
  const { explicit, allRatings, positives } = histories;
  return { ...histories, training: scorer.predictsRatings ? (explicit ?? allRatings) : positives };
}

/** Returns the batch of the users in [`start`, `end`). */
export function createUserQueries(model: ServedModel, start: number, end: number): ListQueries {
  const { allRatings, positives, training, times, events, strengths } = requireHistories(model);
  const eventSource = { events, matrix: { byUser: positives.byUser, times } };
  let timeline: Timeline | undefined;
  return {
    firstUser: start,
    history: sliceSparse(training.byUser, start, end),
    weightedHistory: strengths && sliceSparse({ ...positives.byUser, values: strengths }, start, end),
    getTimeline: () => (timeline ??= buildTimeline(eventSource, createRange(start, end))),
    seenItems: sliceSparse(allRatings.byUser, start, end),
    positiveItems: sliceSparse(positives.byUser, start, end),
  };
}

/** Returns the batch of one user, whose `history` also has the rating values. */
export function createUserQuery(job: Job, model: ServedModel, user: number): ListQueries {
  const { byUser, values } = requireHistories(model).training;
  const items = getRowIndices(byUser, user);
  const ratings = Float32Array.from(items, (_, index) =>
    values ? getEntryValue(values, byUser.rowOffsets[user] + index) : NaN,
  );
  const history = createSparseRow(job, byUser.columns, items, ratings);
  return { ...createUserQueries(model, user, user + 1), history };
}

/** Returns the batch for similar items: each row of `items` holds one item. */
export const createItemQueries = (items: Sparse): ListQueries => ({
  history: items,
  seenItems: items,
  positiveItems: items,
});

/** Returns the batch that holds only `row` of `queries`. */
export function sliceQuery(model: ServedModel, queries: ListQueries, row: number): ListQueries {
  const { history, firstUser } = queries;
  if (history.rows === 1) return queries;
  if (firstUser === undefined)
    return queries.selectRow?.(row) ?? createItemQueries(sliceSparse(history, row, row + 1));
  return createUserQueries(model, firstUser + row, firstUser + row + 1);
}

/** Sorts the timestamped entries among their own positions. Adjacent entries with equal times form one step. */
export function buildVisitorTimeline(interactions: Interaction[]): Timeline {
  const timestamped = interactions.filter(({ time }) => time > 0).sort((a, b) => b.time - a.time);
  const events = interactions.map((interaction) => (interaction.time > 0 ? timestamped.pop()! : interaction));
  const items = new Uint32Array(events.map(({ item }) => item));
  const times = new Uint32Array(events.map(({ time }) => time));
  const ages = new Float32Array(events.length);
  for (let index = events.length - 2; index >= 0; index--)
    ages[index] = ages[index + 1] + Number(times[index] === 0 || times[index] !== times[index + 1]);
  return { rowOffsets: new Uint32Array([0, events.length]), items, ages, times };
}

/** Returns one interaction per uncanceled item. The last rating wins, and weights sum to at most one purchase. */
function mergeByItem(interactions: Interaction[]): Interaction[] {
  const byItem = new Map<number, Interaction>();
  for (const interaction of interactions) {
    const { item, weight } = interaction;
    const previous = byItem.get(item)?.weight ?? 0;
    byItem.set(item, { ...interaction, weight: Math.min(previous + weight, Math.max(1, previous, weight)) });
  }
  return [...byItem.values()]
    .filter(({ weight, liked }) => weight > 0 || !liked)
    .sort((a, b) => a.item - b.item);
}

/** Returns a visitor's entries for each row of their query, sorted by item, and the `events` of their timeline. */
export function selectVisitorEntries(
  { minRating = -Infinity, unrated, scorer }: ServedModel,
  interactions: Interaction[],
): Record<'seen' | 'positives' | 'history' | 'events', Interaction[]> {
  const seen = mergeByItem(
    interactions.map((entry) => (entry.rating === unrated ? { ...entry, rating: NaN } : entry)),
  );
  const liked = seen.filter((entry) => entry.liked);
  const positives = liked.filter(({ rating }) => !(rating < minRating));
  const history = scorer.predictsRatings ? liked : positives;
  const historyItems = new Set(history.map(({ item }) => item));
  const events = interactions.filter(({ item, weight }) => weight > 0 && historyItems.has(item));
  return { seen, positives, history, events };
}

/** Returns the batch of one visitor. `interactions` come oldest first. */
export function createVisitorQuery(job: Job, model: ServedModel, interactions: Interaction[]): ListQueries {
  const { seen, positives, history, events } = selectVisitorEntries(model, interactions);
  function createRow(entries: Interaction[], field: 'rating' | 'weight' = 'rating'): Sparse {
    const [indices, values] = [entries.map(({ item }) => item), entries.map((entry) => entry[field])];
    return createSparseRow(job, model.items.length, indices, values);
  }
  return {
    history: createRow(history),
    weightedHistory: history.some(({ weight }) => weight !== 1) ? createRow(history, 'weight') : undefined,
    getTimeline: () => buildVisitorTimeline(events),
    seenItems: createRow(seen),
    positiveItems: createRow(positives),
  };
}

/** Calls `visit` for all users, in batches small enough that lists of `listLength` items need little memory. */
export async function forEachUserBatch(
  job: Job,
  model: ServedModel,
  listLength: number,
  visit: (job: Job, queries: ListQueries, firstUser: number) => Promise<void>,
): Promise<void> {
  const userCount = model.users.length;
  const batchSize = 4 * Math.ceil(40_000 / Math.max(listLength, 20));
  for (let start = 0; start < userCount; start += batchSize) {
    const queries = createUserQueries(model, start, Math.min(userCount, start + batchSize));
    await job.withChildScope((job) => visit(job, queries, start));
    job.reportProgress('Ranking', (start + batchSize) / userCount);
    await job.yieldControl();
  }
}
