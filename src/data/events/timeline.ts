/** Events in sequence. Those of one time or one order form an unordered time step, so that ids imply no sequence. */
import { getEventLog, type EventSource } from '../dataset.ts';
import { mapRows } from '../ranges.ts';

export const SECONDS_PER_DAY = 86_400;

/** The events of some users, each user's oldest first. */
export interface Timeline {
  rowOffsets: Uint32Array;
  items: Uint32Array;
  /** The number of later time steps in the row. NaN for an undated event in a row that has dated ones. */
  ages: Float32Array;
  /** Unix time in seconds; 0 where unknown. */
  times?: Uint32Array;
}

/** The timeline of `rows`, or undefined if the data has no sequence. */
export function buildTimeline(data: EventSource, rows: ArrayLike<number>): Timeline | undefined {
  const log = getEventLog(data);
  const { orders } = log;
  if (!log.times && !orders) return undefined;
  const { rowOffsets, sourceIndices } = mapRows(log.rowOffsets, rows);
  const [items, ages] = [new Uint32Array(sourceIndices.length), new Float32Array(sourceIndices.length)];
  const times = log.times && new Uint32Array(sourceIndices.length);
  for (let row = 0; row < rows.length; row++) {
    const [start, end] = [rowOffsets[row], rowOffsets[row + 1]];
    if (!data.events)
      sourceIndices.subarray(start, end).sort((a, b) => log.times![a] - log.times![b] || a - b);
    const isDated = end > start && log.times !== undefined && log.times[sourceIndices[end - 1]] > 0;
    for (let index = end - 1, age = -1, nextEvent = -1; index >= start; index--) {
      const event = sourceIndices[index];
      items[index] = log.items[event];
      if (times) times[index] = log.times![event];
      if (isDated && times![index] === 0) {
        ages[index] = NaN;
        continue;
      }
      const isSameStep =
        nextEvent >= 0 &&
        ((orders && orders[event] === orders[nextEvent]) ||
          ((isDated || !orders) && log.times![event] === log.times![nextEvent]));
      ages[index] = isSameStep ? age : ++age;
      nextEvent = event;
    }
  }
  return { rowOffsets, items, ages, times };
}

/** The items of each time step of `row`, oldest first, without undated events and those that fail `isIncluded`. */
export function listTimeSteps(
  { rowOffsets, items, ages }: Timeline,
  row: number,
  isIncluded: (index: number) => boolean = () => true,
): number[][] {
  const steps: number[][] = [];
  for (let index = rowOffsets[row], age = NaN; index < rowOffsets[row + 1]; index++) {
    if (!isIncluded(index) || Number.isNaN(ages[index])) continue;
    if (ages[index] !== age) steps.push([]);
    age = ages[index];
    steps[steps.length - 1].push(items[index]);
  }
  return steps;
}
