import type { Job } from '../../runtime/job.ts';
import type { RatingMatrix } from '../dataset.ts';
import { getWeightedValue, type EventTable } from './event-table.ts';
import { filterEvents, forEachRow, selectPairs, selectReencoded, type TrainingSet } from './select.ts';

/** The matrix of a subset of the events of `matrix`. A pair has the sum of its weighted values, and its latest time. */
async function aggregateEvents(job: Job, matrix: RatingMatrix, events: EventTable): Promise<RatingMatrix> {
  const { rows, columns, rowOffsets, indices } = matrix.byUser;
  const mask = job.array(Uint8Array, indices.length);
  const data = matrix.values && job.array(Float32Array, indices.length);
  const times = matrix.times && new Uint32Array(indices.length);
  const [sums, latestTimes] = [new Float64Array(columns), new Uint32Array(columns)];
  await forEachRow(job, rows, (row) => {
    if (events.rowOffsets[row] === events.rowOffsets[row + 1]) return;
    for (let index = events.rowOffsets[row]; index < events.rowOffsets[row + 1]; index++) {
      const item = events.items[index];
      sums[item] += getWeightedValue(events, index);
      if (events.times && events.times[index] > latestTimes[item]) latestTimes[item] = events.times[index];
    }
    for (let entry = rowOffsets[row]; entry < rowOffsets[row + 1]; entry++) {
      const item = indices[entry];
      mask[entry] = sums[item] > 0 ? 1 : 0;
      if (data) data[entry] = Math.min(sums[item], 3.4e38);
      if (times) times[entry] = latestTimes[item];
      sums[item] = latestTimes[item] = 0;
    }
  });
  return selectReencoded(job, { ...matrix, values: data && { data }, times }, mask);
}

/** The events of `getEventLog` whose byte in `mask` is 1, and their matrix. */
export const selectEvents = (job: Job, data: TrainingSet, mask: Uint8Array): Promise<TrainingSet> =>
  job.withChildScope(async (job) => {
    if (!data.events) return selectPairs(job, data, mask);
    const events = await filterEvents(job, data.events, mask);
    return { ...data, events, matrix: await aggregateEvents(job, data.matrix, events) };
  });
