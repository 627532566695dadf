/** Subsets of a training set, in which the matrix and the event table stay consistent. */
import type { Sparse } from '../../linalg/matrix.ts';
import { forEachChunk } from '../../runtime/chunks.ts';
import type { Job } from '../../runtime/job.ts';
import { getChargeFlags, type Dataset, type RatingMatrix } from '../dataset.ts';
import { copyMasked, maskPositiveEntries, selectEntries, selectPositiveEntries } from '../matrix-entries.ts';
import { encodeValues } from '../value-encoding.ts';
import { deriveEvents, type EventTable } from './event-table.ts';

/** The input of a fit: a data set, or a subset of one. */
export type TrainingSet = Pick<Dataset, 'matrix'> & Partial<Pick<Dataset, 'events' | 'catalog'>>;

export function forEachRow(
  job: Job,
  count: number,
  visit: (row: number) => void,
  step = 1024,
): Promise<void> {
  const visitRange = (start: number, end: number): void => {
    for (let row = start; row < end; row++) visit(row);
  };
  return forEachChunk(job, count, visitRange, step);
}

/** For each event, the element of `entryValues` at the matrix entry of its user-item pair. */
export async function broadcastToEvents<T extends Uint8Array | Int32Array>(
  job: Job,
  { rows, columns, rowOffsets, indices }: Sparse,
  events: EventTable,
  entryValues: T,
): Promise<T> {
  const Type = entryValues.constructor as new (length: number) => T;
  const [valueByItem, output] = [new Type(columns), new Type(events.items.length)];
  await forEachRow(job, rows, (row) => {
    for (let entry = rowOffsets[row]; entry < rowOffsets[row + 1]; entry++)
      valueByItem[indices[entry]] = entryValues[entry];
    for (let index = events.rowOffsets[row]; index < events.rowOffsets[row + 1]; index++)
      output[index] = valueByItem[events.items[index]];
  });
  return output;
}

/** The events whose byte in `mask` is 1, with each row's orders renumbered from 0. */
export async function filterEvents(job: Job, events: EventTable, mask: Uint8Array): Promise<EventTable> {
  const rowCount = events.rowOffsets.length - 1;
  const rowOffsets = new Uint32Array(rowCount + 1);
  await forEachRow(job, rowCount, (row) => {
    let count = rowOffsets[row];
    for (let index = events.rowOffsets[row]; index < events.rowOffsets[row + 1]; index++)
      count += mask[index];
    rowOffsets[row + 1] = count;
  });
  const subset = await deriveEvents(events, rowOffsets, (source, output) =>
    copyMasked(job, mask, source, output),
  );
  const { orders } = subset;
  if (orders)
    await forEachRow(job, rowCount, (row) => {
      for (let index = rowOffsets[row], order = -1, previous = -1; index < rowOffsets[row + 1]; index++) {
        if (orders[index] !== previous) order++;
        previous = orders[index];
        orders[index] = order;
      }
    });
  return subset;
}

/** Selects entries and re-encodes their values, so that no level leaks from the excluded entries. */
export async function selectReencoded(
  job: Job,
  matrix: RatingMatrix,
  mask: Uint8Array,
): Promise<RatingMatrix> {
  const subset = await selectEntries(job, matrix, mask);
  if (!subset.values) return subset;
  const values = await encodeValues(job, subset.values.data, Array.from(subset.values.levels ?? []));
  return { ...subset, values, unrated: values.levels?.[0] === subset.unrated ? subset.unrated : undefined };
}

/** The pairs whose byte in `mask` is 1, with all their events. `mask` is in the WebAssembly memory. */
export const selectPairs = (job: Job, data: TrainingSet, mask: Uint8Array): Promise<TrainingSet> =>
  job.withChildScope(async (job) => {
    const matrix = await selectReencoded(job, data.matrix, mask);
    if (!data.events) return { ...data, matrix };
    const eventMask = await broadcastToEvents(job, data.matrix.byUser, data.events, mask);
    return { ...data, matrix, events: await filterEvents(job, data.events, eventMask) };
  });

/** The pairs that are positive feedback, with their events. Postage and fees show no preference, and are excluded. */
export const selectPositivePairs = (job: Job, data: TrainingSet, minRating?: number): Promise<TrainingSet> =>
  job.withChildScope(async (job) => {
    const { matrix, events } = data;
    const isCharge = getChargeFlags(data.catalog);
    if (!isCharge && (!events || minRating === undefined))
      return { ...data, matrix: await selectPositiveEntries(job, matrix, minRating) };
    const { indices } = matrix.byUser;
    const mask = await maskPositiveEntries(job, matrix, minRating);
    for (let entry = 0; isCharge && entry < mask.length; entry++)
      if (isCharge[indices[entry]]) mask[entry] = 0;
    return selectPairs(job, data, mask);
  });
