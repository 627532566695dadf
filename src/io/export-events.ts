/** The event log of a read as dictionary-coded columns, which hold all that is needed to read it back. */
import { CATALOG_FIELDS, getChargeFlags, getEntryValue, getEventLog, type Dataset } from '../data/dataset.ts';
import { getWeightedValue, type EventTable } from '../data/events/event-table.ts';
import { forEachRow } from '../data/events/select.ts';
import { toShortestDecimal } from '../data/value-encoding.ts';
import type { ExportFlags } from '../export-format.ts';
import { forEachChunk } from '../runtime/chunks.ts';
import type { Job } from '../runtime/job.ts';
import type { Kind } from '../types/common.ts';
import type { EventColumns } from '../types/ratings.ts';
import { getTypeKey } from './ingest/event-types.ts';
import type { ReadResult } from './read-result.ts';

/** A cell is `dictionary[code]`, or the code itself without a dictionary. A code past the dictionary is an empty cell. */
export interface CodedColumn {
  codes: Uint32Array | Float64Array;
  dictionary?: (string | undefined)[];
}

export interface ExportedEvents {
  columns: { [Name in keyof EventColumns]: CodedColumn };
  kind: Kind;
  flags: ExportFlags;
  orderOffset: number;
}

const MILLISECONDS_PER_SECOND = 1000;

async function computeNumbers(
  job: Job,
  count: number,
  getNumber: (event: number) => number,
): Promise<CodedColumn> {
  const codes = new Float64Array(count);
  await forEachChunk(job, count, (start, end) => {
    for (let event = start; event < end; event++) codes[event] = getNumber(event);
  });
  return { codes };
}

/** Whether a reader would sort `event` before its predecessor, if both had the same time. */
function sortsBeforePrevious(events: EventTable, event: number): boolean {
  const { items, eventTypes, typeDictionary } = events;
  const difference =
    items[event] - items[event - 1] || getWeightedValue(events, event) - getWeightedValue(events, event - 1);
  if (difference !== 0 || !eventTypes) return difference < 0;
  return getTypeKey(typeDictionary![eventTypes[event]]) < getTypeKey(typeDictionary![eventTypes[event - 1]]);
}

/** The event table has no fractions of a second. Where its sequence within a second needs them, they are generated. */
function exportTimes(job: Job, dataset: Dataset, rows: Uint32Array): Promise<CodedColumn> {
  const [{ events }, { times, orders }] = [dataset, getEventLog(dataset)];
  let milliseconds = 0;
  return computeNumbers(job, rows.length, (event) => {
    const time = times![event];
    const isSameStep =
      time > 0 &&
      time === times![event - 1] &&
      rows[event] === rows[event - 1] &&
      orders?.[event] === orders?.[event - 1];
    if (!isSameStep) milliseconds = 0;
    else if (events && sortsBeforePrevious(events, event))
      milliseconds = Math.min(milliseconds + 1, MILLISECONDS_PER_SECOND - 1);
    return (time * MILLISECONDS_PER_SECOND + milliseconds) / MILLISECONDS_PER_SECOND;
  });
}

/** Numbers the orders of all rows consecutively. Where the log has no orders, each row is one. */
function exportOrders(rows: Uint32Array, orders: EventTable['orders']): CodedColumn {
  let number = 0;
  const codes = rows.map((row, event) =>
    row === rows[event - 1] && orders?.[event] === orders?.[event - 1] ? number : ++number,
  );
  return { codes };
}

/**
 * The texts that came from the log's rows. One that too few users wrote to be published is on its item's first event
 * only, because repeating it would give it the support of all the item's users.
 */
function exportTexts(
  { catalog, items }: Dataset,
  eventItems: Uint32Array,
): Partial<ExportedEvents['columns']> {
  const columns = CATALOG_FIELDS.flatMap((field) => {
    const getPublicText = (item: number): string | undefined => catalog.userTexts?.[item]?.[field];
    const dictionary = items.map((_, item) =>
      getPublicText(item) === undefined ? undefined : catalog[field]?.[item],
    );
    if (!dictionary.some(Boolean)) return [];
    const isWritten = new Uint8Array(items.length);
    const codes = eventItems.map((item) => {
      if (isWritten[item] && dictionary[item] !== getPublicText(item)) return items.length;
      isWritten[item] = 1;
      return item;
    });
    return [[field, { codes, dictionary }]];
  });
  return Object.fromEntries(columns);
}

export async function exportEvents(job: Job, result: ReadResult): Promise<ExportedEvents> {
  const { dataset, orderOffset = 0 } = result;
  const { users, matrix, events, catalog } = dataset;
  const { rowOffsets, items, times, orders, eventTypes, typeDictionary = [] } = getEventLog(dataset);
  const rows = new Uint32Array(items.length);
  await forEachRow(job, matrix.byUser.rows, (row) => rows.fill(row, rowOffsets[row], rowOffsets[row + 1]));
  const getValue = (event: number): number => {
    if (events) return toShortestDecimal(events.values![event]);
    const value = getEntryValue(matrix.values, event);
    return matrix.values!.levels ? value : toShortestDecimal(value);
  };
  const columns: ExportedEvents['columns'] = {
    user: { codes: rows, dictionary: users },
    // The source may be a view of the WebAssembly memory, which cannot be transferred.
    item: { codes: items.slice(), dictionary: dataset.items },
  };
  if (matrix.values) columns.rating = await computeNumbers(job, items.length, getValue);
  if (times) columns.time = await exportTimes(job, dataset, rows);
  if (orders || matrix.guests) columns.order = exportOrders(rows, orders);
  if (eventTypes) {
    columns.event = {
      codes: new Uint32Array(eventTypes),
      dictionary: typeDictionary.map(({ name }) => name),
    };
    columns.weight = await computeNumbers(
      job,
      items.length,
      (event) => typeDictionary[eventTypes[event]].weight,
    );
  }
  const { kind, anonymous, unrated } = matrix;
  const flags = { anonymous, unrated, charges: Boolean(getChargeFlags(catalog)) };
  return { columns: { ...columns, ...exportTexts(dataset, items) }, kind, flags, orderOffset };
}
