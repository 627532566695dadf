/** Selects the tables that hold the log, and infers their schemas. */
import { CovarecError, quoteText } from '../../errors.ts';
import { EXPORT_MARKER } from '../../export-format.ts';
import { COLUMN_ROLES } from '../../roles.ts';
import type { Job } from '../../runtime/job.ts';
import type { ReadOptions } from '../../types/ratings.ts';
import {
  detectExportSite,
  findColumn,
  isAuxiliaryFile,
  isKnownName,
  isListedName,
} from '../column-names/match.ts';
import { createNotRatingsError, type Table } from '../formats/table.ts';
import { resolveColumn } from './explicit-roles.ts';
import { computeColumnStats, findFrame, type Frame } from './frame.ts';
import { isGrid } from './grid.ts';
import { findListFrame } from './lists.ts';
import { createFileReport, createSingleUserError } from './report.ts';
import { inferRowSchema } from './rows.ts';
import { createTableSchema, type InferredTable } from './table-schema.ts';

/** The size of the pooled sample of the files of one export. */
const POOLED_ROWS = 2000;
/** The score that a file needs to extend a log of records or earlier ratings. */
const MIN_LOG_SCORE = 3;

async function inferTable(frame: Frame, options: ReadOptions): Promise<InferredTable> {
  const { table, names, rows, hasHeader } = frame;
  const rejectTable = (predicate: string): never => {
    throw createNotRatingsError(table.name, predicate, createFileReport(frame, 'ratings'));
  };
  const site = detectExportSite(names);
  if (site && !options.columns?.user)
    throw createSingleUserError(frame, `holds one person's ratings, exported from ${site}`);
  if (rows.length === 0) rejectTable(`has ${hasHeader ? 'a header and ' : ''}no rows that can be read`);
  const marker = !options.columns && !options.layout && names.find((name) => name.startsWith(EXPORT_MARKER));
  const exported = marker && (await import('./export-schema.ts')).getExportSchema(frame, marker, options);
  if (exported) return exported;
  const listFrame = findListFrame(frame, options);
  if (listFrame) return (await import('./lists-schema.ts')).inferListSchema(listFrame, options.layout);
  if (names.length < 2) rejectTable('has only one column');
  if (table.names && rows.length === 1 && !names.some(isKnownName) && !options.columns)
    rejectTable('has no list of records');
  if (isGrid(frame, options)) return (await import('./grid-schema.ts')).inferGridSchema(frame, options);
  const modalCount = rows.filter((cells) => cells.length === names.length).length;
  const rowCount = rows.length + (hasHeader ? 0 : frame.preambleLineCount);
  if (
    table.delimiter &&
    modalCount <= rowCount / 2 &&
    !options.columns &&
    names.filter(isKnownName).length < 2
  )
    throw new CovarecError(
      'NOT_RATINGS',
      `Cannot parse ${quoteText(table.name)} as a table of ratings: only ${modalCount} of ${rowCount} sampled rows have ${names.length} columns with delimiter ${quoteText(table.delimiter)}. Set "delimiter" or "columns".`,
      createFileReport(frame, 'ratings'),
    );
  const offsetColumn = names.findIndex((name) => isListedName(name, 'timeOffset'));
  if (offsetColumn < 0) return inferRowSchema(frame, options);
  return (await import('./time-offset.ts')).inferTimeOffsetSchema(frame, offsetColumn, options);
}

/** The evidence that a table holds the log. Positions in `columns` are no evidence, because they fit any file. */
async function scoreAsLog(frame: Frame, { columns = {}, layout }: ReadOptions): Promise<number> {
  const { table, names, rows } = frame;
  const explicitNames = Object.values(columns).filter(
    (name) => typeof name === 'string' && !/^\d+$/.test(name),
  );
  if (explicitNames.length > 1 && explicitNames.every((name) => resolveColumn(names, name!) >= 0)) return 9;
  const isAuxiliary = isAuxiliaryFile(table.name);
  if (layout === 'lists' || layout === 'baskets')
    return isAuxiliary || names.some(isKnownName) ? 0 : MIN_LOG_SCORE;
  const isRatingsFile = /(rating[^/]*|u\.data)$/i.test(table.name);
  const isUnique = (column: number): boolean =>
    computeColumnStats(rows, column).distinctCount === rows.length;
  try {
    const { hasNamedKeys, schema } = await inferTable(frame, {});
    const { user, item, rating, event, order, title } = schema.roles;
    const hasValues = (rating ?? event ?? order ?? schema.grid) !== undefined;
    if (isAuxiliary) return hasNamedKeys && hasValues ? 2.5 : 1;
    if (title !== undefined && isUnique(item!) && item! < user! && !isRatingsFile) return 2;
    if (hasValues && (hasNamedKeys || isRatingsFile)) return 7;
    if (hasNamedKeys) return 6;
    return schema.grid ? 5 : 3 + Number(hasValues) - Number(isUnique(0)) * 1.5;
  } catch (error) {
    if (!(error instanceof CovarecError) || error.code === 'LIMIT_EXCEEDED') throw error;
    if (error.code === 'ONE_PERSON') return detectExportSite(names) ? 2.8 : 0.5;
    if (error.note?.code === 'CATALOG_ALONE') return 0.2;
    if (error.code !== 'AMBIGUOUS_FILE' || isAuxiliary) return 0;
    const hasColumn = (role: 'user' | 'item'): boolean => findColumn(names, role) !== undefined;
    if (isRatingsFile || (hasColumn('user') && hasColumn('item'))) return 6.5;
    return isUnique(0) || error.note?.code === 'NOT_CHOICES' ? 0.1 : frame.hasHeader ? 2.6 : 3.5;
  }
}

/** Files with the same header are parts of one export, and must get the same roles. */
async function groupByHeader(job: Job, tables: Table[]): Promise<Frame[][]> {
  const groups = new Map<string | Table, Frame[]>();
  for (const table of tables) {
    const frame = findFrame(table);
    const hasKnownHeader = frame.names.slice(0, 100).some(isKnownName) && !isAuxiliaryFile(table.name);
    const key = hasKnownHeader && !table.hasDeclaredRoles ? JSON.stringify(frame.names) : table;
    groups.set(key, [...(groups.get(key) ?? []), frame]);
    await job.yieldControl();
  }
  return [...groups.values()];
}

/** One frame with sample rows from all `frames`. */
function poolFrames(frames: Frame[]): Frame {
  if (frames.length === 1) return frames[0];
  const rowsPerFile = Math.max(8, Math.ceil(POOLED_ROWS / frames.length));
  const isSampleComplete = frames.every(
    ({ table, rows }) => table.isSampleComplete && rows.length <= rowsPerFile,
  );
  const first = frames.find(({ rows }) => rows.length > 0) ?? frames[0];
  const rows = frames.flatMap(({ rows }) => rows.slice(0, rowsPerFile));
  return { ...first, table: { ...first.table, isSampleComplete }, rows };
}

/** Infers the layout and roles from the pooled sample of `group`, and the rest of each schema from its own file. */
async function inferGroup(group: Frame[], options: ReadOptions): Promise<InferredTable[]> {
  const frames =
    options.header === undefined ? group : group.map(({ table }) => findFrame(table, options.header));
  const pooled = await inferTable(poolFrames(frames), options);
  if (frames.length === 1) return [pooled];
  const { layout } = pooled.schema;
  if (layout !== 'rows') return Promise.all(frames.map((frame) => inferTable(frame, { ...options, layout })));
  return frames.map((frame) => ({ ...pooled, frame, schema: createTableSchema(frame, pooled.schema) }));
}

/** The field names of declared records are their roles. `options.columns` applies to them only if `isOnlySource`. */
function inferRecords(frame: Frame, options: ReadOptions, isOnlySource: boolean): InferredTable {
  const { names } = frame;
  const explicit = isOnlySource ? options.columns : {};
  const explicitColumns = Object.values(explicit ?? {}).map((name) =>
    name ? resolveColumn(names, name) : -1,
  );
  const declared = COLUMN_ROLES.filter(
    (role) => role !== 'status' && (role !== 'rating' || options.kind !== 'events'),
  )
    .filter((role) => names.includes(role) && !explicitColumns.includes(names.indexOf(role)))
    .map((role) => [role, role]);
  return inferRowSchema(frame, { ...options, columns: { ...Object.fromEntries(declared), ...explicit } });
}

export interface TableSelection {
  logTables: InferredTable[];
  otherFrames: Frame[];
}

/** The tables with the highest score hold the log. `hasLog` is true if they extend earlier ratings. */
export async function selectLogTables(
  job: Job,
  tables: Table[],
  options: ReadOptions,
  hasLog: boolean,
): Promise<TableSelection> {
  const groups = await groupByHeader(job, tables);
  const isOnlySource = groups.length === 1 && !hasLog;
  const scores: number[] = [];
  for (const group of groups) {
    scores.push(
      isOnlySource || group[0].table.hasDeclaredRoles ? 0 : await scoreAsLog(poolFrames(group), options),
    );
    await job.yieldControl();
  }
  const extendsLog = hasLog || tables.some((table) => table.hasDeclaredRoles);
  const minScore = Math.max(...scores, extendsLog ? MIN_LOG_SCORE : 0);
  const logTables: InferredTable[] = [];
  const otherFrames: Frame[] = [];
  for (const [index, group] of groups.entries()) {
    if (group[0].table.hasDeclaredRoles) logTables.push(inferRecords(group[0], options, isOnlySource));
    else if (scores[index] < minScore) otherFrames.push(...group);
    else logTables.push(...(await inferGroup(group, options)));
    await job.yieldControl();
  }
  logTables.sort((a, b) => tables.indexOf(a.frame.table) - tables.indexOf(b.frame.table));
  return { logTables, otherFrames };
}
