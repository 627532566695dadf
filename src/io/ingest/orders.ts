/** Exclusions that depend on all tables: canceled and unpaid orders, and lines that overlapping exports repeat. */
import { forEachRow } from '../../data/events/select.ts';
import type { Job } from '../../runtime/job.ts';
import { STATUS_CODES } from '../cells/order-status.ts';
import { excludeReturnsOfCanceled } from './canceled-returns.ts';
import type { IngestedTable } from './ingest-table.ts';
import { getStatusReason } from './ingester.ts';
import { CHUNK_ROWS, getLine, setStatus } from './staged-chunk.ts';
import type { StagingTable } from './staging.ts';

const OVERLAP = "an order's line that an earlier file has too";
const MULTIPLE_TABLES = -1;

/**
 * Extends each order's status, which may be on its first line only, to its other lines. A final status applies to every
 * table. "Unpaid" applies to its own table only, because another export may list the order as paid.
 */
async function propagateStatuses(staging: StagingTable, tables: IngestedTable[]): Promise<void> {
  const finalStatuses = new Uint8Array(staging.orders.ids.length);
  const unpaidOrders = tables.map(() => new Set<number>());
  for (const [table, { inferred, chunks }] of tables.entries())
    if (inferred.schema.statusScope === 'order')
      await staging.visitRows(({ orders, statuses }, index) => {
        const [order, status] = [orders?.[index], statuses?.[index]];
        if (order && status === STATUS_CODES.unpaid) unpaidOrders[table].add(order);
        else if (order && status) finalStatuses[order] = Math.max(finalStatuses[order], status);
      }, chunks);
  for (const [table, { chunks }] of tables.entries())
    await staging.visitRows((chunk, index) => {
      const order = chunk.orders?.[index] ?? 0;
      const status = finalStatuses[order] || (unpaidOrders[table].has(order) && STATUS_CODES.unpaid);
      if (!status || chunk.statuses?.[index]) return;
      setStatus(chunk, index, status);
      chunk.problems.addProblem('skipped', getStatusReason(status), getLine(chunk, index));
    }, chunks);
}

/** Retains each order line as often as the table that has it most often does, whatever the order of the tables. */
async function removeOverlap(job: Job, staging: StagingTable, tables: IngestedTable[]): Promise<void> {
  const chunks = tables.flatMap((table) => table.chunks);
  const tableNumbers = tables.flatMap((table, index) => table.chunks.map(() => index + 1));
  const visitLines = (visit: (order: number, chunkIndex: number, index: number) => void): Promise<void> =>
    forEachRow(
      job,
      chunks.length,
      (chunkIndex) =>
        chunks[chunkIndex].orders?.forEach((order, index) => order && visit(order, chunkIndex, index)),
      1,
    );
  const tableByOrder = new Int32Array(staging.orders.ids.length);
  await visitLines((order, chunkIndex) => {
    if ((tableByOrder[order] ||= tableNumbers[chunkIndex]) !== tableNumbers[chunkIndex])
      tableByOrder[order] = MULTIPLE_TABLES;
  });
  if (!tableByOrder.includes(MULTIPLE_TABLES)) return;
  // The lines of each order that is in multiple tables, as chunk index × CHUNK_ROWS + row index.
  const groups: number[][] = [];
  const groupNumbers = new Int32Array(tableByOrder.length);
  await visitLines((order, chunkIndex, index) => {
    if (tableByOrder[order] === MULTIPLE_TABLES)
      groups[(groupNumbers[order] ||= groups.push([])) - 1].push(chunkIndex * CHUNK_ROWS + index);
  });

  const duplicateFlags = new Map(chunks.map((chunk) => [chunk, new Uint8Array(chunk.users.length)]));
  const flagDuplicates = (group: number): void => {
    const counts = new Map<string, { retained: number; table: number; inTable: number }>();
    for (const position of groups[group]) {
      const [chunkIndex, index] = [Math.floor(position / CHUNK_ROWS), position % CHUNK_ROWS];
      const [chunk, table] = [chunks[chunkIndex], tableNumbers[chunkIndex]];
      const cells = [chunk.users, chunk.items, chunk.times, chunk.ticks, chunk.statuses].map(
        (column) => column?.[index] ?? 0,
      );
      const key = `${cells} ${staging.getWeightedValue(chunk, index)}`;
      const count = counts.get(key) ?? { retained: 0, table, inTable: 0 };
      const inTable = count.table === table ? count.inTable + 1 : 1;
      if (inTable <= count.retained) duplicateFlags.get(chunk)![index] = 1;
      counts.set(key, { retained: Math.max(count.retained, inTable), table, inTable });
    }
  };
  await forEachRow(job, groups.length, flagDuplicates, 256);
  await staging.removeRows((chunk, index) => {
    const isDuplicate = duplicateFlags.get(chunk)![index] === 1;
    if (isDuplicate && !chunk.statuses?.[index])
      chunk.problems.addProblem('merged', OVERLAP, getLine(chunk, index));
    return isDuplicate;
  }, chunks);
}

/** `hasReturns` says whether negative values are returns, as opposed to ratings. */
export async function removeExcludedLines(
  job: Job,
  staging: StagingTable,
  tables: IngestedTable[],
  hasReturns: boolean,
): Promise<void> {
  const hasStatuses = staging.hasColumn('statuses');
  const orderTables = tables.filter(({ inferred }) => inferred.schema.roles.order !== undefined);
  if (hasStatuses) await propagateStatuses(staging, tables);
  if (orderTables.length > 1) await removeOverlap(job, staging, orderTables);
  if (!hasStatuses) return;
  if (hasReturns && staging.hasNegativeValues) await excludeReturnsOfCanceled(job, staging);
  await staging.removeRows(({ statuses }, index) => Boolean(statuses?.[index]));
}
