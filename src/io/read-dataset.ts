/** Files → tables → a schema for each → staged rows → the matrix and the event table, joined to the catalog. */
import type { ItemTable } from '../data/catalog/columns.ts';
import { getChargeFlags } from '../data/dataset.ts';
import { CovarecError } from '../errors.ts';
import { transpose } from '../linalg/transpose.ts';
import { createNote } from '../notes.ts';
import { resolveOptions } from '../options.ts';
import type { Job } from '../runtime/job.ts';
import type { FileReport, ReadOptions } from '../types/ratings.ts';
import { createEncodingNotes, createProblemNotes, createTableNotes } from './file-notes.ts';
import { openTables, type RejectedFile } from './formats/open.ts';
import type { ByteSource } from './formats/source.ts';
import { createNotRatingsError, type Table } from './formats/table.ts';
import { buildMatrix } from './ingest/build-matrix.ts';
import { describeAllItems, readCatalogs, toCatalog } from './ingest/catalog.ts';
import { joinCatalog, mergeEarlierCatalogs } from './ingest/join-catalog.ts';
import { StagingTable } from './ingest/staging.ts';
import { findUnrated } from './ingest/unrated.ts';
import { readOptions } from './options.ts';
import { formatQuantity } from './problems.ts';
import type { ReadResult } from './read-result.ts';
import { createFileReport } from './schema/report.ts';
import { selectLogTables, type TableSelection } from './schema/select-tables.ts';
import { hasOrdersAsUsers, stageLog } from './stage-log.ts';
import { buildSummary } from './summary.ts';
import { findDatasetAmbiguity } from './validate-dataset.ts';

export type { ReadResult };

/** A file, a program's records, or the result of an earlier read. */
export type Source = ByteSource | Table | ReadResult;

interface OpenedSources {
  tables: Table[];
  rejectedFiles: RejectedFile[];
  previousLogs: ReadResult[];
  previousCatalog: ItemTable;
  options: ReadOptions;
}

function createRejectedReport({ name }: RejectedFile): FileReport {
  return { name, use: 'ignored', layout: 'rows', header: false, columns: [], preview: [], problems: [] };
}

async function readLog(job: Job, sources: OpenedSources, selection: TableSelection): Promise<ReadResult> {
  const { previousLogs, options } = sources;
  const { logTables, otherFrames } = selection;
  const staging = new StagingTable(job);
  const staged = await job.withChildScope(
    (job) => stageLog(job, staging, logTables, previousLogs, options),
    0,
    0.8,
  );
  const { ingested, kind, mergeKind, logTexts, notes } = staged;
  let earlier = sources.previousCatalog;
  const itemName = logTables[0]?.frame.names[logTables[0].schema.roles.item!] ?? '';
  const itemIds = staging.items.ids.concat(earlier.items);
  const catalogs = await job.withChildScope(
    (job) => readCatalogs(job, otherFrames, itemIds, itemName),
    0.8,
    0.83,
  );
  if (options.ignoreItems) {
    const { ignoreItems } = await import('./ingest/ignore-items.ts');
    const result = await ignoreItems(staging, { catalogs, earlier, logTexts }, options.ignoreItems);
    earlier = result.earlier;
    notes.push(...result.notes);
  }

  const { users, items, events, droppedPairCount, ...entries } = await job.withChildScope(
    (job) => buildMatrix(job, staging, mergeKind, kind !== 'events'),
    0.83,
    0.97,
  );
  const logFiles = ingested.map(({ inferred: { frame, schema }, problems }) => ({
    ...createFileReport(frame, 'ratings', schema.roles, schema.layout),
    problems: problems.list,
  }));
  const files = [
    ...logFiles,
    ...catalogs.map(({ report }) => report),
    ...sources.rejectedFiles.map(createRejectedReport),
  ];
  notes.unshift(
    ...createTableNotes(ingested),
    ...createEncodingNotes(sources.tables),
    ...createProblemNotes(files),
  );
  if (droppedPairCount > 0) {
    const message = `Dropped ${formatQuantity(droppedPairCount, 'pair')} whose counts sum to zero or less.`;
    notes.push(createNote('RETURNED', message, { pairs: droppedPairCount }));
  }
  if (users.length === 0) {
    const predicate = `has no usable ratings. ${notes.map(({ message }) => message).join(' ')}`.slice(0, -1);
    throw createNotRatingsError(logFiles[0]?.name ?? 'The earlier log', predicate, logFiles[0]);
  }

  const { byUser, values } = entries;
  const previous = previousLogs.map(({ dataset }) => dataset);
  const areBaskets =
    logTables.every(({ schema }) => schema.layout === 'baskets') &&
    previous.every(({ matrix }) => matrix.anonymous);
  const unratedValue =
    options.unrated ?? previous[0]?.matrix.unrated ?? logTables[0]?.schema.exportFlags?.unrated;
  const userEntryCount = byUser.rowOffsets[users.length];
  const unrated =
    kind === 'ratings' ? await findUnrated(job, values!, userEntryCount, unratedValue) : undefined;
  const matrix = {
    ...entries,
    kind,
    byItem: await transpose(job, byUser),
    guests: byUser.rows - users.length || undefined,
    anonymous: hasOrdersAsUsers(notes) || areBaskets || undefined,
    unrated: unrated?.value,
  };
  const isShop =
    previous.some(({ catalog }) => getChargeFlags(catalog)) ||
    logTables.some(({ schema }) => schema.exportFlags?.charges ?? schema.roles.order !== undefined);
  const update = describeAllItems(catalogs);
  const { columns, newItems, ...joined } = joinCatalog({ items, matrix, logTexts, earlier, update, isShop });
  const dataset = { users, items, catalog: toCatalog(columns), matrix, events, newItems };
  const ambiguity = previous.length === 0 && findDatasetAmbiguity(dataset, ingested, options);
  if (ambiguity) throw ambiguity;
  const summary = await buildSummary(job, {
    ...joined,
    dataset,
    logTables,
    files,
    catalogs,
    unrated,
    notes,
    options,
  });
  const matchKeys = { year: columns.year, imdb: columns.imdb, goodreads: columns.goodreads };
  return { dataset, summary, files, matchKeys, fileCatalog: joined.fileCatalog, logTexts };
}

async function readTables(job: Job, sources: OpenedSources): Promise<ReadResult> {
  const { tables, rejectedFiles, previousCatalog, options } = sources;
  const hasLog = sources.previousLogs.length > 0;
  // A directory may hold anything, but a file that was meant to extend an earlier log must not be ignored.
  if (tables.length === 0 && rejectedFiles.length > 0) throw rejectedFiles[0].error;
  if (tables.length === 0 && !hasLog) throw createNotRatingsError('The earlier catalog', 'has no ratings');
  return selectLogTables(job, tables, options, hasLog).then(
    (selection) => readLog(job, sources, selection),
    async (error: unknown) => {
      const expectsLog = hasLog || options.columns?.user || options.layout;
      if (expectsLog || !(error instanceof CovarecError) || error.code === 'ONE_PERSON') throw error;
      const { readCatalogOnlyDataset } = await import('./catalog/catalog-only.ts');
      return (await readCatalogOnlyDataset(job, tables, previousCatalog, options)) ?? Promise.reject(error);
    },
  );
}

/** The matrix's arrays belong to `job`. */
export async function readDataset(job: Job, sources: Source[], rawOptions: object = {}): Promise<ReadResult> {
  const options = resolveOptions(readOptions, rawOptions);
  const results = sources.filter((source) => 'dataset' in source);
  const files = sources.filter((source): source is ByteSource | Table => !('dataset' in source));
  const previousLogs = results.filter(({ dataset }) => dataset.users.length > 0);
  const previousCatalog = mergeEarlierCatalogs(results.map(({ fileCatalog }) => fileCatalog));
  const result = await openTables(job, files, options, (tables, rejectedFiles) =>
    readTables(job, { tables, rejectedFiles, previousLogs, previousCatalog, options }),
  );
  if (!options.minUserRatings && !options.minItemRatings) return result;
  return (await import('./k-core-filter.ts')).filterKCore(job, result, options);
}
