/** The queries of an evaluation of anonymous visitors: prefixes of sessions, parts of orders, or users' histories. */
import { randomInt, randomLcg } from 'd3-random';
import { getEntryValue, getEventLog, type Dataset } from '../data/dataset.ts';
import { getTypeWeight } from '../data/events/event-table.ts';
import type { TrainingSet } from '../data/events/select.ts';
import { listRowEvents, type Sessions } from '../data/events/sessions.ts';
import { countUserRows } from '../data/matrix-entries.ts';
import { getRowIndices, type Sparse } from '../linalg/matrix.ts';
import type { Interaction } from '../pipeline/queries.ts';

/** An order's query has from 1 to this many of its items. */
const MAX_GIVEN_ITEMS = 3;

/** Held-out events, with the ids of their rows and columns. */
export type SessionLog = Pick<Dataset, 'users' | 'items' | 'matrix' | 'events'>;

export interface TestQuery {
  /** The query's row in its log, and the index of its session or user. */
  row: number;
  group: number;
  /** Oldest first. */
  history: Interaction[];
  /** The items to predict, ascending. */
  heldOut: Uint32Array;
}

/** Returns a function that converts an event of `getEventLog` to what a site would pass to `recommendFor`. */
function createEventReader(data: TrainingSet, itemIndices?: Uint32Array): (event: number) => Interaction {
  const { matrix, events } = data;
  const { items, times } = getEventLog(data);
  return (event) => {
    const value = matrix.kind === 'ratings' ? getEntryValue(matrix.values, event) : NaN;
    return {
      item: itemIndices?.[items[event]] ?? items[event],
      rating: value === matrix.unrated ? NaN : value,
      liked: true,
      time: times?.[event] ?? 0,
      weight: events ? getTypeWeight(events, event) : 1,
    };
  };
}

/** Splits an order at random. All its lines get one time, so that they form one time step. */
function splitOrder(lines: Interaction[], random: () => number): [given: Interaction[], rest: Interaction[]] {
  const time = lines[0].time || 1;
  const rest = [...new Map(lines.map((line) => [line.item, { ...line, time }])).values()];
  if (rest.length < 2) return [[], []];
  const drawIndex = (count: number): number => randomInt.source(random)(count)();
  const givenCount = 1 + drawIndex(Math.min(MAX_GIVEN_ITEMS, rest.length - 1));
  return [Array.from({ length: givenCount }, () => rest.splice(drawIndex(rest.length), 1)[0]), rest];
}

export interface SessionQueryOptions {
  seed: number;
  /** Lower ratings are no targets. */
  minRating?: number;
  /** Whether an item that is already in the prefix is a target. */
  includeSeen?: boolean;
  /** The index that each of the log's items has in the queries. By default it is unchanged. */
  itemIndices?: Uint32Array;
}

/**
 * Yields one query for each order, or for each prefix of a session. A query whose only target
 * is an excluded repeat has an empty `heldOut`. `history` is valid until the next query, so memory is linear in a session.
 */
export function* generateSessionQueries(
  log: TrainingSet,
  { areOrders, events, offsets, rows }: Sessions,
  { seed, minRating = -Infinity, includeSeen, itemIndices }: SessionQueryOptions,
): Generator<TestQuery> {
  const [readEvent, random] = [createEventReader(log, itemIndices), randomLcg(seed)];
  const isRelevant = ({ rating }: Interaction): boolean => !(rating < minRating);
  for (const [group, row] of rows.entries()) {
    const interactions: Interaction[] = [];
    for (let index = offsets[group]; index < offsets[group + 1]; index++)
      interactions.push(readEvent(events[index]));
    if (areOrders) {
      const [history, rest] = splitOrder(interactions, random);
      const heldOut = Uint32Array.from(rest.filter(isRelevant), ({ item }) => item).sort();
      if (heldOut.length > 0) yield { row, group, history, heldOut };
      continue;
    }
    const history: Interaction[] = [];
    const seenItems = new Set<number>();
    for (const next of interactions) {
      const isTarget = includeSeen || !seenItems.has(next.item);
      if (history.length > 0 && isRelevant(next))
        yield { row, group, history, heldOut: new Uint32Array(isTarget ? 1 : 0).fill(next.item) };
      history.push(next);
      seenItems.add(next.item);
    }
  }
}

/** Returns a function that gives a user's events as a visitor's history. */
export function createHistoryReader(train: TrainingSet): (row: number) => Interaction[] {
  const readEvent = createEventReader(train);
  const { times, orders } = getEventLog(train);
  // A history expresses an order only by equal times, so undated orders get consecutive seconds.
  const readUndated = (event: number): Interaction => ({
    ...readEvent(event),
    time: 1 + (orders?.[event] ?? 0),
  });
  return (row) => Array.from(listRowEvents(train, row), times ? readEvent : readUndated);
}

/** Yields each user with a training event, as a visitor with those events. `heldOut` is their row of `test`. */
export function* generateUserQueries(train: TrainingSet, test: Sparse): Generator<TestQuery> {
  const readHistory = createHistoryReader(train);
  for (let row = 0; row < countUserRows(train.matrix); row++) {
    const history = readHistory(row);
    if (history.length > 0) yield { row, group: row, history, heldOut: getRowIndices(test, row) };
  }
}
