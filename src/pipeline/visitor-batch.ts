/** Many anonymous visitors as one batch. Each row is what `createVisitorQuery` builds for one. */
import type { Timeline } from '../data/events/timeline.ts';
import type { Sparse } from '../linalg/matrix.ts';
import type { Job } from '../runtime/job.ts';
import {
  buildVisitorTimeline,
  createVisitorQuery,
  selectVisitorEntries,
  type Interaction,
  type ListQueries,
} from './queries.ts';
import type { ServedModel } from './served-model.ts';

export function computeRowOffsets(lengths: number[]): Uint32Array {
  const rowOffsets = new Uint32Array(lengths.length + 1);
  lengths.forEach((length, row) => (rowOffsets[row + 1] = rowOffsets[row] + length));
  return rowOffsets;
}

function concatenateTimelines(timelines: Timeline[]): Timeline {
  const rowOffsets = computeRowOffsets(timelines.map(({ items }) => items.length));
  const count = rowOffsets[timelines.length];
  const [items, ages, times] = [new Uint32Array(count), new Float32Array(count), new Uint32Array(count)];
  timelines.forEach((timeline, row) => {
    items.set(timeline.items, rowOffsets[row]);
    ages.set(timeline.ages, rowOffsets[row]);
    times.set(timeline.times!, rowOffsets[row]);
  });
  return { rowOffsets, items, ages, times };
}

/** Each of `histories` comes oldest first. */
export function createVisitorBatch(job: Job, model: ServedModel, histories: Interaction[][]): ListQueries {
  const visitors = histories.map((interactions) => selectVisitorEntries(model, interactions));
  function createRows(name: 'history' | 'seen' | 'positives', field: 'rating' | 'weight' = 'rating'): Sparse {
    const rowOffsets = job.copy(
      Uint32Array,
      computeRowOffsets(visitors.map((visitor) => visitor[name].length)),
    );
    const count = rowOffsets[visitors.length];
    const [indices, values] = [job.array(Uint32Array, count), job.array(Float32Array, count)];
    let offset = 0;
    for (const visitor of visitors)
      for (const entry of visitor[name]) {
        indices[offset] = entry.item;
        values[offset++] = entry[field];
      }
    return { rows: visitors.length, columns: model.items.length, rowOffsets, indices, values };
  }
  const hasWeights = visitors.some(({ history }) => history.some(({ weight }) => weight !== 1));
  let timeline: Timeline | undefined;
  return {
    history: createRows('history'),
    weightedHistory: hasWeights ? createRows('history', 'weight') : undefined,
    getTimeline: () =>
      (timeline ??= concatenateTimelines(visitors.map(({ events }) => buildVisitorTimeline(events)))),
    seenItems: createRows('seen'),
    positiveItems: createRows('positives'),
    selectRow: (row) => createVisitorQuery(job, model, histories[row]),
  };
}
