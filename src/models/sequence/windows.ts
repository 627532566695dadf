/** The training examples of the sequence model: each step of a timeline, and the steps on one side of it. */
import type { TrainingSet } from '../../data/events/select.ts';
import { listTimeSteps, buildTimeline, type Timeline } from '../../data/events/timeline.ts';
import { createRange } from '../../data/ranges.ts';
import { SparseBuilder } from '../../linalg/build-sparse.ts';
import { toBinary, type Sparse } from '../../linalg/matrix.ts';
import { getRowLengths } from '../../linalg/sparse-rows.ts';
import { forEachChunk } from '../../runtime/chunks.ts';
import type { Job } from '../../runtime/job.ts';
import { getStepWeight, WINDOW_STEPS } from '../shared/recency/weights.ts';

/** A window takes no further step once it holds this many items, so that large orders cost little more than small. */
const WINDOW_ITEM_LIMIT = 20;
/** Steps of more items say little about order, and are skipped. */
const MAX_STEP_SIZE = 100;
/** In a longer log, only each user's latest events are used. */
const MAX_EVENTS = 1_000_000;

export interface Windows {
  /** Examples × items: the weighted window. Rows are not sorted. */
  inputs: Sparse;
  /** Examples × items: the step beside it. */
  targets: Sparse;
  weights: number[];
}

/** A row's first occurrences of items, by step, among its last `eventLimit` events. `lastRow[item]` is set to `rowId`. */
function getNewItemSteps(
  timeline: Timeline,
  row: number,
  eventLimit: number,
  lastRow: Int32Array,
  rowId: number,
): number[][] {
  const { rowOffsets, items, ages } = timeline;
  const first = rowOffsets[row + 1] - eventLimit;
  const isIncluded = (event: number): boolean => {
    const isNew = lastRow[items[event]] !== rowId;
    lastRow[items[event]] = rowId;
    // A step is never split.
    return isNew && (event >= first || ages[event] === ages[first]);
  };
  return listTimeSteps(timeline, row, isIncluded).filter((step) => step.length <= MAX_STEP_SIZE);
}

/** The largest power of two that, as a limit on each row's events, keeps the total within `MAX_EVENTS`. */
function chooseEventLimit(byUser: Sparse): number {
  const lengths = getRowLengths(byUser);
  const countEvents = (eventLimit: number): number =>
    lengths.reduce((sum, length) => sum + Math.min(eventLimit, length), 0);
  let eventLimit = 2 ** 20;
  while (eventLimit > 4 && countEvents(eventLimit) > MAX_EVENTS) eventLimit /= 2;
  return eventLimit;
}

/** Windows that precede their step have weight 1, and those that follow it have weight `backward`. */
export async function buildWindows(job: Job, data: TrainingSet, backward: number): Promise<Windows> {
  const { rows, columns } = data.matrix.byUser;
  const [inputs, targets, weights] = [new SparseBuilder(columns), new SparseBuilder(columns), [] as number[]];
  const [eventLimit, lastRow] = [chooseEventLimit(data.matrix.byUser), new Int32Array(columns).fill(-1)];
  const addExample = (steps: number[][], step: number, direction: number, weight: number): void => {
    const maxSize = inputs.size + WINDOW_ITEM_LIMIT;
    for (let age = 0; age < WINDOW_STEPS && inputs.size < maxSize; age++)
      for (const item of steps[step + direction * (age + 1)] ?? []) inputs.add(item, getStepWeight(age));
    inputs.endRow();
    for (const item of steps[step]) targets.add(item, 1);
    targets.endRow();
    weights.push(weight);
  };
  const addRows = (start: number, end: number): void => {
    const timeline = buildTimeline(data, createRange(start, end));
    for (let row = start; timeline && row < end; row++) {
      const steps = getNewItemSteps(timeline, row - start, eventLimit, lastRow, row);
      for (let step = 1; step < steps.length; step++) {
        addExample(steps, step, -1, 1);
        if (backward > 0) addExample(steps, step - 1, 1, backward);
      }
    }
  };
  await forEachChunk(job, rows, addRows, 256);
  return { inputs: inputs.build(job), targets: toBinary(targets.build(job)), weights };
}
