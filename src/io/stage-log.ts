/** Stages the log of all sources, and applies the corrections that depend on more than one row. */
import type { Note } from '../notes.ts';
import type { Job } from '../runtime/job.ts';
import type { Kind } from '../types/common.ts';
import type { ReadOptions } from '../types/ratings.ts';
import { ingestTable, resolveDateOrder, type IngestedTable } from './ingest/ingest-table.ts';
import { countLogTexts, type LogTexts } from './ingest/log-texts.ts';
import type { StagingTable } from './ingest/staging.ts';
import type { ReadResult } from './read-result.ts';
import type { InferredTable } from './schema/table-schema.ts';
import { inferKindFromValues, resolveDeclaredKind } from './value-kind.ts';

export const hasOrdersAsUsers = (notes: Note[]): boolean =>
  notes.some(({ code }) => code === 'ORDERS_AS_USERS');

/** `mergeKind` is `kind`, except that events with returns are merged as counts, whose values are then discarded. */
export async function stageLog(
  job: Job,
  staging: StagingTable,
  logTables: InferredTable[],
  previousLogs: ReadResult[],
  options: ReadOptions,
): Promise<{ ingested: IngestedTable[]; kind: Kind; mergeKind: Kind; logTexts: LogTexts; notes: Note[] }> {
  const previousKinds = previousLogs.map(({ summary }) => summary.kind);
  const declaredKind = resolveDeclaredKind(logTables, previousKinds, options);
  for (const { dataset } of previousLogs)
    await (await import('./ingest/previous-dataset.ts')).stagePreviousDataset(job, staging, dataset);
  const ingested = await job.mapSeries(logTables, (job, table) => ingestTable(job, staging, table, options));
  await resolveDateOrder(staging, ingested);
  if (staging.hasColumn('timeOffsets'))
    await (await import('./ingest/time-offsets.ts')).applyTimeOffsets(job, staging, ingested);
  const hasTypes = staging.hasColumn('eventTypes');
  if (staging.hasColumn('statuses') || (staging.hasOrders && ingested.length > 1)) {
    const hasReturns = declaredKind ? declaredKind !== 'ratings' : hasTypes;
    await (await import('./ingest/orders.ts')).removeExcludedLines(job, staging, ingested, hasReturns);
  }
  const kind =
    declaredKind ?? inferKindFromValues(logTables, await staging.listDistinctValues(), staging.rowCount);
  const isRowLayout = logTables.length > 0 && logTables.every(({ schema }) => schema.layout === 'rows');
  const wereOrders = previousLogs.some(({ summary }) => hasOrdersAsUsers(summary.codedNotes));
  const hasExactIds = logTables.every(({ schema }) => schema.exportFlags);
  const notes =
    isRowLayout && (kind !== 'ratings' || staging.hasOrders)
      ? await (await import('./ingest/customers.ts')).assignCustomers(job, staging, wereOrders, hasExactIds)
      : [];
  // Counted before guests' returns are assigned to other users, who did not write their texts.
  const previousTexts = previousLogs.map(({ logTexts }) => logTexts);
  const logTexts = await countLogTexts(job, staging, previousTexts, hasOrdersAsUsers(notes));
  const mergeKind = kind === 'events' && hasTypes && staging.hasNegativeValues ? 'counts' : kind;
  if (mergeKind === 'counts' && staging.hasOrders && staging.hasNegativeValues)
    await (
      await import('./ingest/guest-returns.ts')
    ).assignGuestReturns(job, staging, hasOrdersAsUsers(notes));
  return { ingested, kind, mergeKind, logTexts, notes };
}
