import { createNote, type Note } from '../../notes.ts';
import type { Job } from '../../runtime/job.ts';
import type { ReadOptions } from '../../types/ratings.ts';
import { swapDayAndMonth } from '../cells/times.ts';
import { isTotalLabel } from '../cells/values.ts';
import { scanTable } from '../formats/table.ts';
import { RowIngester } from './row-ingester.ts';
import { ProblemLog } from '../problems.ts';
import type { InferredTable, TableSchema } from '../schema/table-schema.ts';
import type { Ingester } from './ingester.ts';
import { getLine, type StagedChunk } from './staged-chunk.ts';
import { GUEST, type StagingTable } from './staging.ts';

const PROGRESS_STAGE = 'Reading the ratings';

export interface IngestedTable {
  inferred: InferredTable;
  ingester: Ingester;
  problems: ProblemLog;
  notes: Note[];
  chunks: StagedChunk[];
  /** The number of rows that the ingester accepted. */
  stagedRowCount: number;
}

/** If every id in the column is digits followed by `.0`, a program wrote integers as floats. Removes that suffix. */
function stripFloatSuffix(staging: StagingTable, chunks: StagedChunk[], name: 'users' | 'items'): void {
  const { ids } = staging[name];
  const newCodes = new Map<number, number>();
  for (const chunk of chunks)
    for (const code of chunk[name]) {
      if (newCodes.has(code)) continue;
      if (ids[code] !== GUEST && !/^\d+\.0$/.test(ids[code])) return;
      newCodes.set(code, code);
    }
  for (const code of newCodes.keys()) newCodes.set(code, staging[name].internId(ids[code].replace('.0', '')));
  const getNewCode = (code: number): number => newCodes.get(code)!;
  for (const chunk of chunks)
    staging.replaceColumn(chunk, name, new Uint32Array(chunk[name]).map(getNewCode));
}

/** Removes the last row of `chunk` if its order, or a user that occurs nowhere else in the chunk, is a totals label. */
async function removeTotalsRow(staging: StagingTable, chunk: StagedChunk): Promise<void> {
  const lastIndex = chunk.users.length - 1;
  const [user, order] = [chunk.users[lastIndex], chunk.orders?.[lastIndex] ?? 0];
  const isTotalsUser = isTotalLabel(staging.users.ids[user]) && chunk.users.indexOf(user) === lastIndex;
  if (chunk.statuses?.[lastIndex] || !(isTotalsUser || isTotalLabel(staging.orders.ids[order]))) return;
  chunk.problems.addProblem('skipped', 'totals', getLine(chunk, lastIndex));
  await staging.removeRows((_, index) => index === lastIndex, [chunk]);
}

/** False if a row's meaning depends on its position or on the rows before it. */
const hasIndependentRows = ({ roles, layout, fillsOrderDown }: TableSchema): boolean =>
  layout === 'rows' ? !fillsOrderDown : layout === 'grid' && (roles.user ?? roles.item) !== undefined;

/** Stages the rows of one table, as its schema describes them. */
export async function ingestTable(
  job: Job,
  staging: StagingTable,
  inferred: InferredTable,
  options: ReadOptions,
): Promise<IngestedTable> {
  const [{ table }, schema] = [inferred.frame, inferred.schema];
  const firstChunk = staging.chunks.length;
  const problems = (staging.problems = new ProblemLog());
  const ingester =
    schema.layout === 'rows'
      ? new RowIngester(staging, schema, options)
      : (await import('./create-ingester.ts')).createIngester(staging, schema, options);
  if (table.rawText && hasIndependentRows(schema) && job.createTaskRunners().length > 0)
    await (await import('./parallel-scan.ts')).scanInParallel(job, PROGRESS_STAGE, table, ingester);
  else if (table.readBatches && schema.layout === 'rows')
    await (await import('./column-batches.ts')).scanBatches(job, PROGRESS_STAGE, table, ingester);
  else await scanTable(job, PROGRESS_STAGE, table, ingester);
  staging.flushRows();

  const chunks = staging.chunks.slice(firstChunk);
  if (chunks.length > 0 && !schema.exportFlags) {
    if (schema.layout === 'rows') await removeTotalsRow(staging, chunks.at(-1)!);
    for (const name of ['users', 'items'] as const) stripFloatSuffix(staging, chunks, name);
  }
  let stagedRowCount = 0;
  for (const { users, statuses } of chunks)
    stagedRowCount += users.length - (statuses?.filter(Boolean).length ?? 0);
  return { inferred, ingester, problems, notes: [...inferred.notes], chunks, stagedRowCount };
}

const listDateOrders = (tables: IngestedTable[]): string[] =>
  (['day', 'month'] as const).filter((order) =>
    tables.some(({ ingester }) => ingester.timeParser.dateOrders.has(order)),
  );

/** Resolves ambiguous dates as day first or month first. The date that decides may be the last, or in another table. */
export async function resolveDateOrder(staging: StagingTable, tables: IngestedTable[]): Promise<void> {
  const message =
    'Dates such as 01/02/2024 are ambiguous, and were read month first. 2024-01-02 is unambiguous.';
  for (const table of tables.filter(({ ingester }) => ingester.timeParser.dateOrders.has('either'))) {
    const orders = listDateOrders(listDateOrders([table]).length > 0 ? [table] : tables);
    if (orders.length !== 1) table.notes.push(createNote('MONTH_FIRST', message));
    else if (orders[0] === 'day')
      await staging.visitChunks(({ times }) => times?.set(times.map(swapDayAndMonth)), table.chunks);
  }
}
