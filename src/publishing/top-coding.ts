/** Top-coding: no user counts for more of an item, in purchases or in quantity, than `minSupport` users reach. */
import { allocateValues } from '../data/matrix-entries.ts';
import { selectEvents } from '../data/events/select-events.ts';
import { forEachRow, type TrainingSet } from '../data/events/select.ts';
import type { Sparse } from '../linalg/matrix.ts';
import type { Job } from '../runtime/job.ts';
import { forEachChunk } from '../runtime/chunks.ts';

/** Each column's `rank`-th largest of `values`, which has one per entry, or its smallest if it has fewer entries. */
async function computeColumnCaps(
  job: Job,
  { columns, indices }: Sparse,
  values: ArrayLike<number>,
  rank: number,
): Promise<Float32Array> {
  // Each column's largest values, descending.
  const largest = new Float32Array(columns * rank).fill(-1);
  await forEachChunk(job, indices.length, (start, end) => {
    for (let entry = start; entry < end; entry++) {
      const offset = indices[entry] * rank;
      let index = offset + rank - 1;
      if (values[entry] <= largest[index]) continue;
      for (; index > offset && largest[index - 1] < values[entry]; index--)
        largest[index] = largest[index - 1];
      largest[index] = values[entry];
    }
  });
  return new Float32Array(columns).map(
    (_, column) => largest.subarray(column * rank, (column + 1) * rank).findLast((value) => value >= 0) ?? 0,
  );
}

/** Keeps each user's latest events of an item, up to the cap. */
async function capRepeats(job: Job, data: TrainingSet, minSupport: number): Promise<TrainingSet> {
  const { events, matrix } = data;
  if (!events) return data;
  const { rows, columns, rowOffsets, indices } = matrix.byUser;
  const counts = new Uint32Array(columns);
  const [eventCounts, laterCounts] = [new Uint32Array(indices.length), new Uint32Array(events.items.length)];
  await forEachRow(job, rows, (row) => {
    for (let event = events.rowOffsets[row + 1] - 1; event >= events.rowOffsets[row]; event--)
      laterCounts[event] = counts[events.items[event]]++;
    for (let entry = rowOffsets[row]; entry < rowOffsets[row + 1]; entry++) {
      eventCounts[entry] = counts[indices[entry]];
      counts[indices[entry]] = 0;
    }
  });
  const caps = await computeColumnCaps(job, matrix.byUser, eventCounts, minSupport);
  const mask = job.array(Uint8Array, events.items.length);
  for (let event = 0; event < mask.length; event++)
    mask[event] = Number(laterCounts[event] < caps[events.items[event]]);
  return mask.includes(0) ? selectEvents(job, data, mask) : data;
}

/** Ratings are bounded by their scale, so only counts are capped. */
async function capQuantities(job: Job, data: TrainingSet, minSupport: number): Promise<TrainingSet> {
  const { kind, byUser, values } = data.matrix;
  if (kind !== 'counts' || !values) return data;
  // Where `data` holds indices of levels, those ascend with the values.
  const caps = await computeColumnCaps(job, byUser, values.data, minSupport);
  const capped = allocateValues(job, values, values.data.length);
  for (let entry = 0; entry < capped.length; entry++)
    capped[entry] = Math.min(values.data[entry], caps[byUser.indices[entry]]);
  return { ...data, matrix: { ...data.matrix, values: { ...values, data: capped } } };
}

/** Without this, one customer's standing order shows in its items' repeat rates and confidences. */
export async function topCodeUsers(job: Job, data: TrainingSet, minSupport: number): Promise<TrainingSet> {
  return capQuantities(job, await capRepeats(job, data, minSupport), minSupport);
}
