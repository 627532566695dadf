import type { Dataset, RatingMatrix } from '../../data/dataset.ts';
import { getWeightedValue } from '../../data/events/event-table.ts';
import { createCodedValues, encodeValues } from '../../data/value-encoding.ts';
import { forEachChunk } from '../../runtime/chunks.ts';
import type { Job } from '../../runtime/job.ts';
import type { Kind } from '../../types/common.ts';
import { mergeRows } from './merge-rows.ts';
import { scatterRows } from './scatter.ts';
import { sortIds } from './sort-ids.ts';
import { getLine } from './staged-chunk.ts';
import { GUEST, type StagingTable } from './staging.ts';

const PROGRESS_STAGE = 'Sorting the ratings';
const REPEAT_REASONS: Record<Kind, string> = {
  ratings: 'a repeated pair, of which the latest rating is kept',
  counts: 'a repeated pair, whose counts are summed',
  events: 'a repeated pair, which counts once',
};

type BuildResult = Pick<Dataset, 'users' | 'items' | 'events'> &
  Pick<RatingMatrix, 'byUser' | 'values' | 'times'> & { droppedPairCount: number };

/** The sorted ids whose rank passes `isRetained`, and the new rank for each old one. */
async function retainIds(
  job: Job,
  allIds: string[],
  codes: Uint32Array,
  isRetained: (rank: number) => boolean,
): Promise<{ ids: string[]; ranks: Uint32Array }> {
  const [ids, ranks] = [[] as string[], new Uint32Array(codes.length)];
  await forEachChunk(job, codes.length, (start, end) => {
    for (let rank = start; rank < end; rank++)
      if (isRetained(rank)) ranks[rank] = ids.push(allIds[codes[rank]]) - 1;
  });
  return { ids, ranks };
}

/**
 * Builds the CSR matrix of the staged rows: a counting sort by user, then a sort and a merge within each row. Event
 * weights are applied here. `hasValues` is false for the kind `events`, which is merged as counts if it has returns.
 */
export async function buildMatrix(
  job: Job,
  staging: StagingTable,
  kind: Kind,
  hasValues: boolean,
): Promise<BuildResult> {
  const { valueEncoder, rowCount } = staging;
  const hasTypes = staging.hasColumn('eventTypes');
  const isCoded = kind === 'ratings' && !valueEncoder.hasOverflowed && !hasTypes;
  const levels = isCoded ? valueEncoder.levels.toSorted((a, b) => a - b) : undefined;
  const { codes: userCodes, ranks: userRanks } = await sortIds(job, staging.users.ids);
  const { codes: itemCodes, ranks: itemRanks } = await sortIds(job, staging.items.ids);
  job.reportProgress(PROGRESS_STAGE, 0.2);
  const scatterOptions = { userCodes, itemRanks, hasValues: kind !== 'events', levels };
  const entries = await scatterRows(job, staging, scatterOptions);
  job.reportProgress(PROGRESS_STAGE, 0.5);

  const cursors = entries.rowOffsets.slice();
  let merged = await mergeRows(job, entries, itemCodes.length, kind);
  const { repeatBits } = merged;
  job.reportProgress(PROGRESS_STAGE, 0.8);
  // Replaying the counting sort finds the line of each repeat.
  if (repeatBits)
    await staging.visitChunks((chunk) => {
      for (let index = 0, { users, problems } = chunk; index < users.length; index++) {
        const entry = cursors[userRanks[users[index]]]++;
        if (repeatBits[entry >>> 3] & (1 << (entry & 7)))
          problems.addProblem('merged', REPEAT_REASONS[kind], getLine(chunk, index));
      }
    });

  // The merge works in place, so only data that needs its log is scattered a second time.
  const needsLog =
    hasTypes ||
    (kind === 'ratings'
      ? repeatBits && staging.hasColumn('ticks')
      : repeatBits || staging.hasColumn('orders'));
  const eventLog = needsLog ? await import('./event-log.ts') : undefined;
  const log = await eventLog?.buildLog(
    job,
    staging,
    await scatterRows(job, staging, scatterOptions),
    userRanks,
    kind,
  );
  if (log) {
    // The first merge knew neither the weights, nor fractions of a second, nor which purchases were returned.
    for (const name of ['rowOffsets', 'items', 'times'] as const) entries[name]?.set(log[name]!);
    const { values } = entries;
    await forEachChunk(job, values?.length ?? 0, (start, end) => {
      for (let event = start; event < end; event++) values![event] = getWeightedValue(log, event);
    });
    merged = await mergeRows(job, entries, itemCodes.length, kind);
  }
  staging.releaseChunks();

  const { rowOffsets: offsets } = entries;
  const entryCount = offsets.at(-1)!;
  const users = await retainIds(
    job,
    staging.users.ids,
    userCodes,
    (rank) => offsets[rank + 1] > offsets[rank],
  );
  const items = await retainIds(job, staging.items.ids, itemCodes, (rank) => merged.isItemUsed[rank] === 1);
  const indices = entries.items.subarray(0, entryCount);
  if (items.ids.length < itemCodes.length)
    await forEachChunk(job, entryCount, (start, end) => {
      for (let entry = start; entry < end; entry++) indices[entry] = items.ranks[indices[entry]];
    });
  const events =
    log && kind !== 'ratings' ? await eventLog!.finishEventTable(job, log, items, hasValues) : undefined;
  const data = hasValues ? entries.values?.subarray(0, entryCount) : undefined;
  const usesAllLevels = levels && entryCount === rowCount && !staging.hasRemovedRows;
  const rowOffsets = job.array(Uint32Array, users.ids.length + 1);
  for (let rank = 0, row = 0; row < users.ids.length; rank++)
    if (offsets[rank + 1] > offsets[rank]) rowOffsets[++row] = offsets[rank + 1];
  return {
    users: users.ids.slice(0, users.ids.findLastIndex((id) => !id.startsWith(GUEST)) + 1),
    items: items.ids,
    byUser: { rows: users.ids.length, columns: items.ids.length, rowOffsets, indices },
    values:
      data &&
      (usesAllLevels
        ? createCodedValues(job, data as Uint8Array, levels)
        : await encodeValues(job, data, levels ?? [])),
    times: entries.times?.subarray(0, entryCount),
    // Returns may have canceled every repeat, and the matrix then holds all that the events do.
    events:
      events && (events.orders || events.eventTypes || events.items.length > entryCount) ? events : undefined,
    droppedPairCount: merged.droppedPairCount,
  };
}
