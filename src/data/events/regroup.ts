/** Moves the pairs of a training set to other rows, each with its value, time and events. Results have no catalog. */
import { transpose } from '../../linalg/transpose.ts';
import type { Job } from '../../runtime/job.ts';
import { allocateValues, countUserRows } from '../matrix-entries.ts';
import { gatherElements, mapRows, type RowMapping } from '../ranges.ts';
import { deriveEvents } from './event-table.ts';
import { broadcastToEvents, type TrainingSet } from './select.ts';

export interface Regrouping {
  rows: number;
  /** The number of trailing rows that are not users. */
  guests?: number;
  /** The new row of each entry, or −1 to exclude it. All entries of a new row come from one source row. */
  rowByEntry: Int32Array;
  /** The items to retain, ascending, and renumbered by their index here. It covers every included entry. Default: all. */
  retainedItems?: Uint32Array;
}

/** A stable counting sort of the elements by their new row. */
export function groupByRow(rowByElement: Int32Array, rowCount: number): RowMapping {
  const rowOffsets = new Uint32Array(rowCount + 1);
  for (let index = 0; index < rowByElement.length; index++)
    if (rowByElement[index] >= 0) rowOffsets[rowByElement[index] + 1]++;
  for (let row = 0; row < rowCount; row++) rowOffsets[row + 1] += rowOffsets[row];
  const [cursors, sourceIndices] = [rowOffsets.slice(), new Uint32Array(rowOffsets[rowCount])];
  for (let index = 0; index < rowByElement.length; index++)
    if (rowByElement[index] >= 0) sourceIndices[cursors[rowByElement[index]]++] = index;
  return { rowOffsets, sourceIndices };
}

/** The position in `indices` of each integer below `size`, or −1. */
export function invertIndices(indices: Uint32Array, size: number): Int32Array {
  const positions = new Int32Array(size).fill(-1);
  indices.forEach((index, position) => (positions[index] = position));
  return positions;
}

async function applyMappings(
  job: Job,
  data: TrainingSet,
  [{ rowOffsets, sourceIndices }, eventMapping]: [RowMapping, RowMapping?],
  { guests, retainedItems }: Pick<Regrouping, 'guests' | 'retainedItems'>,
): Promise<TrainingSet> {
  const { values, times } = data.matrix;
  const { columns, indices } = data.matrix.byUser;
  const count = sourceIndices.length;
  const byUser = {
    rows: rowOffsets.length - 1,
    columns: retainedItems?.length ?? columns,
    rowOffsets: job.copy(Uint32Array, rowOffsets),
    indices: gatherElements(indices, sourceIndices, job.array(Uint32Array, count)),
  };
  const events = await (eventMapping &&
    deriveEvents(data.events!, eventMapping.rowOffsets, (source, output) =>
      gatherElements(source, eventMapping.sourceIndices, output),
    ));
  const newIndices = retainedItems && invertIndices(retainedItems, columns);
  for (const items of [byUser.indices, events?.items ?? []])
    for (let index = 0; newIndices && index < items.length; index++) items[index] = newIndices[items[index]];
  const valueData = values && gatherElements(values.data, sourceIndices, allocateValues(job, values, count));
  const matrix = {
    ...data.matrix,
    guests,
    byUser,
    byItem: await transpose(job, byUser),
    values: valueData && { ...values, data: valueData },
    times: times && gatherElements(times, sourceIndices, new Uint32Array(count)),
  };
  return { matrix, events };
}

export async function regroupPairs(
  job: Job,
  data: TrainingSet,
  regrouping: Regrouping,
): Promise<TrainingSet> {
  const { rows, rowByEntry } = regrouping;
  const entryMapping = groupByRow(rowByEntry, rows);
  await job.yieldControl();
  const rowByEvent =
    data.events && (await broadcastToEvents(job, data.matrix.byUser, data.events, rowByEntry));
  return applyMappings(job, data, [entryMapping, rowByEvent && groupByRow(rowByEvent, rows)], regrouping);
}

/** Only `rows`, in that order. */
export function selectRows(job: Job, data: TrainingSet, rows: ArrayLike<number>): Promise<TrainingSet> {
  const { matrix, events } = data;
  const guests = Uint32Array.from(rows).filter((row) => row >= countUserRows(matrix)).length;
  const eventMapping = events && mapRows(events.rowOffsets, rows);
  return applyMappings(job, data, [mapRows(matrix.byUser.rowOffsets, rows), eventMapping], { guests });
}
