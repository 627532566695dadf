/** Sessionization, and the split that holds out whole sessions. docs/visitors.md defines a session for each kind of log. */
import { randomLcg } from 'd3-random';
import type { Job } from '../../runtime/job.ts';
import { getEventLog } from '../dataset.ts';
import { createRange } from '../ranges.ts';
import { selectEvents } from './select-events.ts';
import { forEachRow, type TrainingSet } from './select.ts';
import { resolveCut, type TimeCut } from './split.ts';

/** A longer pause ends a session. It exceeds the pauses within a visit, so a session that is read as a user stays whole. */
const TIMEOUT_SECONDS = 6 * 3600;

export interface Sessions {
  /** If true, each session is an order, whose events have no sequence. */
  areOrders: boolean;
  /** Indices into `getEventLog`, grouped by session, oldest first. A dated log's undated events are in no session. */
  events: Uint32Array;
  /** Session s has the elements of `events` from `offsets[s]` to `offsets[s + 1]`. */
  offsets: number[];
  /** Each session's row in the matrix, ascending. */
  rows: number[];
}

type Groups = Omit<Sessions, 'areOrders'>;

/** The indices into `getEventLog` of one row's events, oldest first. */
export function listRowEvents(data: TrainingSet, row: number): Uint32Array {
  const { rowOffsets, times } = getEventLog(data);
  const events = createRange(rowOffsets[row], rowOffsets[row + 1]);
  return times && !data.events ? events.sort((a, b) => times[a] - times[b] || a - b) : events;
}

/** Groups each row's events. `isBoundary` says whether an event starts a new session, given the event before it. */
async function groupEvents(
  job: Job,
  data: TrainingSet,
  isBoundary: (previous: number, event: number) => boolean,
): Promise<Groups> {
  const { items, times } = getEventLog(data);
  const events = new Uint32Array(items.length);
  const [offsets, rows]: number[][] = [[], []];
  let count = 0;
  await forEachRow(job, data.matrix.byUser.rows, (row) => {
    const rowStart = count;
    for (const event of listRowEvents(data, row)) {
      if (times?.[event] === 0) continue;
      if (count === rowStart || isBoundary(events[count - 1], event)) {
        offsets.push(count);
        rows.push(row);
      }
      events[count++] = event;
    }
  });
  offsets.push(count);
  return { events: events.subarray(0, count), offsets, rows };
}

/** Whether order numbers delimit the sessions. They do not in `lists`, or in a click log whose purchases alone have them. */
function hasOrderSessions({ offsets, rows, events }: Groups, isClickLog: boolean): boolean {
  const singleCount = rows.filter((_, order) => offsets[order + 1] - offsets[order] === 1).length;
  return events.length - singleCount > (isClickLog ? singleCount : 0);
}

/** Whether most events have the same time as the one before them in their session. */
function hasSimultaneousEvents({ offsets, rows, events }: Groups, times: Uint32Array): boolean {
  let equalCount = 0;
  for (let session = 0; session < rows.length; session++)
    for (let index = offsets[session] + 1; index < offsets[session + 1]; index++)
      equalCount += Number(times[events[index]] === times[events[index - 1]]);
  return 2 * equalCount > events.length - rows.length;
}

export async function findSessions(job: Job, data: TrainingSet): Promise<Sessions> {
  const { times, orders, typeDictionary = [] } = getEventLog(data);
  const byOrder = orders && (await groupEvents(job, data, (a, b) => orders[a] !== orders[b]));
  const usesOrders = byOrder && hasOrderSessions(byOrder, Boolean(times) && typeDictionary.length > 1);
  const isTimeout = (a: number, b: number): boolean =>
    Boolean(times && !data.matrix.anonymous && times[b] - times[a] > TIMEOUT_SECONDS);
  const groups = usesOrders ? byOrder : await groupEvents(job, data, isTimeout);
  return { ...groups, areOrders: times ? hasSimultaneousEvents(groups, times) : (usesOrders ?? true) };
}

/**
 * Trains on the events before the cut, and holds out the sessions that start from it on, guest orders included. The rest
 * of a session that spans the cut is in neither set. Without times, it holds out a random `testFraction` of the rows.
 */
export function splitSessions(
  job: Job,
  data: TrainingSet,
  options: TimeCut,
  seed: number,
): Promise<{ train: TrainingSet; heldOut: TrainingSet }> {
  return job.withChildScope(async (job) => {
    const { rowOffsets, items, times } = getEventLog(data);
    const [trainMask, testMask] = [job.array(Uint8Array, items.length), job.array(Uint8Array, items.length)];
    if (times || 'cut' in options) {
      const [cut, { until = Infinity }] = [await resolveCut(job, times, options), options];
      const { events, offsets, rows } = await findSessions(job, data);
      times!.forEach((time, event) => (trainMask[event] = Number(time < cut)));
      await forEachRow(job, rows.length, (session) => {
        const sessionEvents = events.subarray(offsets[session], offsets[session + 1]);
        if (sessionEvents.some((event) => trainMask[event])) return;
        for (const event of sessionEvents) testMask[event] = Number(times![event] < until);
      });
    } else {
      const random = randomLcg(seed);
      await forEachRow(job, data.matrix.byUser.rows, (row) => {
        (random() < options.testFraction ? testMask : trainMask).fill(
          1,
          rowOffsets[row],
          rowOffsets[row + 1],
        );
      });
    }
    return {
      train: await selectEvents(job, data, trainMask),
      heldOut: await selectEvents(job, data, testMask),
    };
  });
}
