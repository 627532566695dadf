/** Builds the `EventTable` from the staged rows. Until `finishEventTable`, its codes are those of the staging table. */
import {
  EVENT_COLUMNS,
  getWeightedValue,
  listColumns,
  type EventTable,
} from '../../data/events/event-table.ts';
import { filterEvents, forEachRow } from '../../data/events/select.ts';
import { forEachChunk } from '../../runtime/chunks.ts';
import type { Job } from '../../runtime/job.ts';
import type { Kind } from '../../types/common.ts';
import { getTypeKey, MAX_EVENT_TYPES } from './event-types.ts';
import type { Entries } from './merge-rows.ts';
import { cancelReturns, compareOrderIds } from './returns.ts';
import { STAGED_COLUMNS } from './staged-chunk.ts';
import type { StagingTable } from './staging.ts';

type Log = EventTable & { ticks?: Uint16Array };

/** The columns of a `Log` that the scatter kernel does not write. */
const {
  items: _items,
  values: _values,
  times: _times,
  ...EXTRA_COLUMNS
} = { ...EVENT_COLUMNS, ticks: STAGED_COLUMNS.ticks };
const MAX_RUN_LENGTH = 256;
const runKeys = new Uint32Array(MAX_RUN_LENGTH);
/** In this many consecutive pairs of events, ids do not increase by chance. */
const MIN_SORTED_PAIRS = 200;

/** The indices in [start, end), with each run of one order's lines sorted by item, which shortens the full sort. */
function presortRuns({ items, orders }: Log, start: number, end: number): number[] {
  const indices: number[] = [];
  for (let offset = start, length = 1; offset < end; offset += length, length = 1) {
    const maxLength = orders?.[offset] ? Math.min(MAX_RUN_LENGTH, end - offset) : 1;
    while (length < maxLength && orders![offset + length] === orders![offset]) length++;
    // An item's index is below 2²⁴, which leaves 8 bits for its index in the run.
    for (let index = 0; index < length; index++)
      runKeys[index] = items[offset + index] * MAX_RUN_LENGTH + index;
    if (length > 1) runKeys.subarray(0, length).sort();
    for (let index = 0; index < length; index++) indices.push(offset + (runKeys[index] % MAX_RUN_LENGTH));
  }
  return indices;
}

/** Sorts each row in place by time, with an order's lines together. Equal times sort by item; ratings are stable. */
async function sortRows(job: Job, log: Log, orderIds: string[], kind: Kind): Promise<void> {
  const { rowOffsets, items, values, times, ticks, orders, eventTypes } = log;
  // Without values, the weights are discarded, and must not decide the sequence.
  const typeKeys = log.typeDictionary?.map((type) => (values ? getTypeKey(type) : type.name)) ?? [];
  /** The earliest instant of each order in the current row. */
  const orderInstants = new Float64Array(orderIds.length);
  const getInstant = (event: number): number =>
    times ? times[event] * 65_536 + (ticks ? ticks[event] : 0) : 0;
  const compareTypes = (a: number, b: number): number => (a === b ? 0 : typeKeys[a] < typeKeys[b] ? -1 : 1);
  const compareValues = (a: number, b: number): number =>
    (values && getWeightedValue(log, a) - getWeightedValue(log, b)) ||
    (eventTypes ? compareTypes(eventTypes[a], eventTypes[b]) : 0);
  const compareLines = (a: number, b: number): number =>
    getInstant(a) - getInstant(b) || items[a] - items[b] || (kind === 'ratings' ? 0 : compareValues(a, b));
  const getOrderInstant = (event: number): number =>
    orders![event] ? orderInstants[orders![event]] : getInstant(event);
  const compareOrders = (a: number, b: number): number =>
    orders![a] === orders![b]
      ? compareLines(a, b)
      : getOrderInstant(a) - getOrderInstant(b) ||
        compareOrderIds(orderIds[orders![a]], orderIds[orders![b]]);

  /** Computes `orderInstants`, and gives each undated line the time of its order. */
  const fillOrderTimes = (start: number, end: number): void => {
    if (!orders || !times) return;
    for (let event = start; event < end; event++) orderInstants[orders[event]] = 0;
    for (let event = start; event < end; event++)
      if (orders[event] && times[event])
        orderInstants[orders[event]] = Math.min(orderInstants[orders[event]] || Infinity, getInstant(event));
    for (let event = start; event < end; event++) {
      if (times[event]) continue;
      times[event] = orderInstants[orders[event]] / 65_536;
      if (ticks) ticks[event] = orderInstants[orders[event]] % 65_536;
    }
  };

  const columns = listColumns(EVENT_COLUMNS, log).map(([, column]) => column);
  const compare = orders ? compareOrders : compareLines;
  const scratch: number[] = [];
  const sortRow = (row: number): void => {
    const [start, end] = [rowOffsets[row], rowOffsets[row + 1]];
    fillOrderTimes(start, end);
    let sortedEnd = start + 1;
    while (sortedEnd < end && compare(sortedEnd - 1, sortedEnd) <= 0) sortedEnd++;
    if (sortedEnd >= end) return;
    const indices = presortRuns(log, start, end).sort(compare);
    for (const column of columns) {
      for (let index = 0; index < indices.length; index++) scratch[index] = column[indices[index]];
      for (let index = 0; index < indices.length; index++) column[start + index] = scratch[index];
    }
  };
  await forEachRow(job, rowOffsets.length - 1, sortRow, 256);
}

/** Adds the other columns to the scattered `entries`, sorts each row by time and, for counts, applies the returns. */
export async function buildLog(
  job: Job,
  staging: StagingTable,
  entries: Entries,
  userRanks: Uint32Array,
  kind: Kind,
): Promise<EventTable> {
  // For ratings, `values` may hold level codes, which are only moved.
  const log = { ...entries } as Log;
  for (const name of Object.keys(EXTRA_COLUMNS) as (keyof typeof EXTRA_COLUMNS)[]) {
    if (!staging.hasColumn(name) || (name === 'orders' && kind === 'ratings')) continue;
    const [column, cursors] = [new EXTRA_COLUMNS[name](staging.rowCount), entries.rowOffsets.slice()];
    await staging.visitChunks(({ users, [name]: cells }) => {
      for (let index = 0; index < users.length; index++)
        column[cursors[userRanks[users[index]]]++] = cells ? cells[index] : 0;
    });
    Object.assign(log, { [name]: column });
  }
  if (log.eventTypes) log.typeDictionary = staging.eventTypes.ids;
  await sortRows(job, log, staging.orders.ids, kind);
  if (kind === 'counts') await cancelReturns(job, log, staging.orders.ids);
  return log;
}

/** Reduces the dictionary to the types in use, sorted, so that it depends on neither row order nor threads. */
function compactEventTypes(events: EventTable): void {
  const { eventTypes, typeDictionary, values } = events;
  if (!eventTypes || !typeDictionary) return;
  const hasNames = typeDictionary.length <= MAX_EVENT_TYPES;
  const types = typeDictionary.map(({ name, weight }) => ({
    name: hasNames ? name : '',
    weight: values ? weight : 1,
  }));
  const keys = types.map(getTypeKey);
  const isUsed = new Uint8Array(keys.length);
  for (let event = 0; event < eventTypes.length; event++) isUsed[eventTypes[event]] = 1;
  const usedKeys = [...new Set(keys.filter((_, code) => isUsed[code]))].sort();
  const codes = keys.map((key) => usedKeys.indexOf(key));
  for (let event = 0; event < eventTypes.length; event++) eventTypes[event] = codes[eventTypes[event]];
  events.typeDictionary = usedKeys.map((key) => types[keys.indexOf(key)]);
}

/** Whether the rows are lists that were sorted by item id, as text or as numbers, which is no temporal sequence. */
function isSortedById({ rowOffsets, items, times, orders }: EventTable, itemIds: string[]): boolean {
  if (times || !orders) return false;
  const numbers = Float64Array.from(itemIds.map(Number));
  let [pairCount, isSortedAsText, isSortedAsNumbers] = [0, true, true];
  for (let row = 0; row + 1 < rowOffsets.length; row++)
    for (let event = rowOffsets[row] + 1; event < rowOffsets[row + 1]; event++, pairCount++) {
      isSortedAsText &&= items[event - 1] < items[event];
      isSortedAsNumbers &&= numbers[items[event - 1]] < numbers[items[event]];
      if (orders[event] === orders[event - 1] || !(isSortedAsText || isSortedAsNumbers)) return false;
    }
  return pairCount >= MIN_SORTED_PAIRS;
}

/** The events of `log` that no return has canceled, without empty rows, and with the indices of `retainedItems`. */
export async function finishEventTable(
  job: Job,
  log: EventTable,
  retainedItems: { ids: string[]; ranks: Uint32Array },
  hasValues: boolean,
): Promise<EventTable> {
  const { items, values, times, orders } = log;
  const mask = new Uint8Array(items.length);
  await forEachChunk(job, items.length, (start, end) => {
    for (let event = start; event < end; event++) {
      mask[event] = Number(!values || values[event] > 0);
      items[event] = retainedItems.ranks[items[event]];
      // Lines without an order form one if they have the same time. Staged order codes are below 2³¹.
      if (orders?.[event] === 0) orders[event] = (times?.[event] ?? 0) | (1 << 31);
    }
  });
  const events = await filterEvents(job, { ...log, values: hasValues ? values : undefined }, mask);
  events.rowOffsets = events.rowOffsets.filter((offset, row, offsets) => offset !== offsets[row - 1]);
  if (isSortedById(events, retainedItems.ids)) delete events.orders;
  compactEventTypes(events);
  return events;
}
