/** Adds each row's offset within its session to its date. It runs after staging, so row order has no effect. */
import { groupByRow } from '../../data/events/regroup.ts';
import { forEachRow } from '../../data/events/select.ts';
import { SECONDS_PER_DAY } from '../../data/events/timeline.ts';
import { createNote } from '../../notes.ts';
import type { Job } from '../../runtime/job.ts';
import { formatQuantity } from '../problems.ts';
import type { IngestedTable } from './ingest-table.ts';
import type { StagingTable } from './staging.ts';

/** A larger value is not a duration within a session. */
const MAX_OFFSET_SECONDS = 7 * SECONDS_PER_DAY;

/** For each row of `tables`: the code of its order or else its user, or −1 if it is undated, and its time in seconds. */
async function collectInstants(
  staging: StagingTable,
  tables: IngestedTable[],
): Promise<{ sessions: Int32Array; instants: Float64Array }> {
  const [sessions, instants] = [
    new Int32Array(staging.rowCount).fill(-1),
    new Float64Array(staging.rowCount),
  ];
  let row = 0;
  for (const { inferred, chunks, notes } of tables) {
    let invalidCount = 0;
    await staging.visitRows(({ users, orders, times, timeOffsets }, index) => {
      const offset = (timeOffsets?.[index] ?? 0) / inferred.schema.timeOffset!.unitsPerSecond;
      const isValid = offset >= 0 && offset <= MAX_OFFSET_SECONDS;
      if (!isValid) invalidCount++;
      if (times?.[index]) {
        sessions[row] = orders?.[index] || staging.orders.ids.length + users[index];
        instants[row] = times[index] + (isValid ? offset : 0);
      }
      row++;
    }, chunks);
    const message = `Kept ${formatQuantity(invalidCount, 'row')} with no readable time offset, at the start of the day.`;
    if (invalidCount > 0) notes.push(createNote('NO_TIME_OFFSET', message, { rows: invalidCount }));
  }
  return { sessions, instants };
}

/**
 * Times are stored in whole seconds, and events of one second are an unordered time step. So an event that follows
 * another of its session within a second moves to the next free second. The time of day is unknown in any case.
 */
export async function applyTimeOffsets(
  job: Job,
  staging: StagingTable,
  ingested: IngestedTable[],
): Promise<void> {
  const tables = ingested.filter(({ inferred }) => inferred.schema.timeOffset);
  const { sessions, instants } = await collectInstants(staging, tables);
  const sessionCount = staging.orders.ids.length + staging.users.ids.length;
  const { rowOffsets, sourceIndices } = groupByRow(sessions, sessionCount);
  const seconds = new Uint32Array(instants.length);
  await forEachRow(job, sessionCount, (session) => {
    const rows = sourceIndices.subarray(rowOffsets[session], rowOffsets[session + 1]);
    let [previousInstant, second] = [0, 0];
    for (const row of rows.sort((a, b) => instants[a] - instants[b])) {
      if (instants[row] > previousInstant) second = Math.max(second + 1, Math.floor(instants[row]));
      previousInstant = instants[row];
      seconds[row] = second;
    }
  });
  let offset = 0;
  for (const chunk of tables.flatMap(({ chunks }) => chunks)) {
    chunk.times?.set(seconds.subarray(offset, offset + chunk.users.length));
    offset += chunk.users.length;
  }
}
