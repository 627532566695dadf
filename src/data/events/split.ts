/** Train/test splits: random, leave-last-order-out and temporal. Guest orders are never in the test set. */
import { CovarecError } from '../../errors.ts';
import { forEachChunk } from '../../runtime/chunks.ts';
import type { Job } from '../../runtime/job.ts';
import { getEventLog, type RatingMatrix } from '../dataset.ts';
import { ENTRIES_PER_STEP, countUserRows, createEntryWorkload, selectEntries } from '../matrix-entries.ts';
import { findOrderStatistic } from '../order-statistic.ts';
import type { EventTable } from './event-table.ts';
import { selectEvents } from './select-events.ts';
import { forEachRow, selectPairs, type TrainingSet } from './select.ts';

/** A pair with events on both sides is in both sets, each with the value and the time of that side's events. */
export interface Split {
  train: TrainingSet;
  test: RatingMatrix;
  /** The events of `test`, from a split that assigns events rather than pairs. */
  testEvents?: EventTable;
}

/**
 * Draws a uniform number for each pair, and holds out those in [min, max). Disjoint ranges with the same `seed` and
 * `stream` give disjoint folds. A nested split needs another `stream`.
 */
export function splitRandomly(
  job: Job,
  data: TrainingSet,
  min: number,
  max: number,
  seed: number,
  stream: number,
): Promise<Split> {
  return job.withChildScope(async (job) => {
    const { rowOffsets, indices } = data.matrix.byUser;
    const mask = job.array(Uint8Array, indices.length);
    const fillMask = async (isTrain: boolean): Promise<Uint8Array> => {
      await job.run('markRandom', createEntryWorkload(mask.length), mask, min, max, isTrain, seed, stream);
      return mask.fill(Number(isTrain), rowOffsets[countUserRows(data.matrix)]);
    };
    const train = await selectPairs(job, data, await fillMask(true));
    return { train, test: await selectEntries(job, data.matrix, await fillMask(false)) };
  });
}

/** `fillMasks` sets one byte in each mask for each event of `getEventLog`. */
function splitEvents(
  job: Job,
  data: TrainingSet,
  fillMasks: (trainMask: Uint8Array, testMask: Uint8Array) => Promise<void>,
): Promise<Split> {
  return job.withChildScope(async (job) => {
    const { rowOffsets, items } = getEventLog(data);
    const [trainMask, testMask] = [job.array(Uint8Array, items.length), job.array(Uint8Array, items.length)];
    await fillMasks(trainMask, testMask);
    testMask.fill(0, rowOffsets[countUserRows(data.matrix)]);
    const train = await selectEvents(job, data, trainMask);
    const { matrix, events } = await selectEvents(job, data, testMask);
    return { train, test: matrix, testEvents: events };
  });
}

/** The offset of the last order in [start, end). Orders that share a time, or overlap in time, count as one. */
function findLastOrder(orders: Uint32Array, times: EventTable['times'], start: number, end: number): number {
  let [offset, minTime] = [end - 1, Infinity];
  for (let index = end - 1; index >= start; index--) {
    if (orders[index] !== orders[offset] && !(times && times[index] >= minTime)) continue;
    for (let event = index; times && event <= offset; event++)
      minTime = Math.min(minTime, times[event] || Infinity);
    offset = index;
  }
  return Math.max(start, offset);
}

/** Whether the events have a sequence, from their times or their orders. */
export function hasSequence(data: TrainingSet): boolean {
  const { times, orders } = getEventLog(data);
  return Boolean(times ?? orders);
}

const createSplitError = (requirement: string): CovarecError =>
  new CovarecError('UNSUITABLE_DATA', `${requirement}, and this data has none. Use folds or a holdout.`);

/** Holds out each user's last order, or else their events at the latest time, unless the user has no other events. */
export async function splitLastOrders(job: Job, data: TrainingSet): Promise<Split> {
  if (!hasSequence(data))
    throw createSplitError("Holding out each user's last event needs times, orders or lists");
  const { rowOffsets, times, orders } = getEventLog(data);
  return splitEvents(job, data, (trainMask, testMask) => {
    trainMask.fill(1);
    return forEachRow(job, countUserRows(data.matrix), (row) => {
      const [start, end] = [rowOffsets[row], rowOffsets[row + 1]];
      if (orders) testMask.fill(1, findLastOrder(orders, times, start, end), end);
      else {
        let maxTime = 0;
        for (let index = start; index < end; index++) maxTime = Math.max(maxTime, times![index]);
        for (let index = start; index < end; index++) testMask[index] = Number(times![index] === maxTime);
      }
      if (!testMask.subarray(start, end).includes(0)) testMask.fill(0, start, end);
      for (let index = start; index < end; index++) trainMask[index] -= testMask[index];
    });
  });
}

/** The first second from which at most `testFraction` of `times` remain. */
const findCut = async (job: Job, times: Uint32Array, testFraction: number): Promise<number> =>
  (await findOrderStatistic(job, times, Math.max(0, Math.ceil((1 - testFraction) * times.length) - 1))) + 1;

/** In Unix seconds. Events from `until` on are in neither set. */
export type TimeCut = ({ testFraction: number } | { cut: number }) & { until?: number };

/** The first second that is held out. It is positive, so that undated events come before it. */
export async function resolveCut(
  job: Job,
  times: Uint32Array | undefined,
  options: TimeCut,
): Promise<number> {
  if (!times) throw createSplitError('A split by time needs a time column');
  return Math.max(1, 'cut' in options ? options.cut : await findCut(job, times, options.testFraction));
}

/** Holds out the events from `cut` on, or the latest `testFraction`. Equal times stay together, and undated events train. */
export async function splitByTime(job: Job, data: TrainingSet, options: TimeCut): Promise<Split> {
  const { rowOffsets, times } = getEventLog(data);
  const cut = await resolveCut(job, times?.subarray(0, rowOffsets[countUserRows(data.matrix)]), options);
  const { until = Infinity } = options;
  return splitEvents(job, data, (trainMask, testMask) => {
    const fillRange = (start: number, end: number): void => {
      for (let index = start; index < end; index++) {
        trainMask[index] = Number(times![index] < cut);
        testMask[index] = Number(times![index] >= cut && times![index] < until);
      }
    };
    return forEachChunk(job, times!.length, fillRange, ENTRIES_PER_STEP);
  });
}
