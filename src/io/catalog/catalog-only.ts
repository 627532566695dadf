/** Reads a catalog with no log: the cold start of a blog or a new shop. */
import type { Sparse } from '../../linalg/matrix.ts';
import { createNote } from '../../notes.ts';
import type { Job } from '../../runtime/job.ts';
import type { ReadOptions } from '../../types/ratings.ts';
import { isCatalogSample } from '../schema/catalog.ts';
import { Sample } from '../schema/sample.ts';
import { computeColumnStats, findFrame, type Frame } from '../schema/frame.ts';
import { detectExportSite, findColumn, isAuxiliaryFile, hasMeaning } from '../column-names/match.ts';
import type { Table } from '../formats/table.ts';
import { toCatalog, describeAllItems, readCatalogs, type CatalogFile } from '../ingest/catalog.ts';
import { ignoreItems } from '../ingest/ignore-items.ts';
import { getOfferedItems } from '../ingest/join-catalog.ts';
import type { ReadResult } from '../read-result.ts';
import { StagingTable } from '../ingest/staging.ts';
import { formatQuantity } from '../problems.ts';
import { createEncodingNotes, createProblemNotes } from '../file-notes.ts';
import { selectItems, type ItemTable } from '../../data/catalog/columns.ts';
import { applyCatalogUpdate } from '../../data/catalog/merge.ts';
import { normalizeName } from '../../data/names.ts';
import { isItemId, MAX_COLUMNS } from './infer-schema.ts';

/** The id column of a table that is a catalog even without a log: it has no users or orders, and describes each item. */
function findStandaloneIdColumn(frame: Frame): number | undefined {
  const { hasHeader, names, rows } = frame;
  if (!hasHeader) return names.length > 1 && isCatalogSample(new Sample(frame)) ? 0 : undefined;
  const isLogKey = (name: string): boolean => hasMeaning(name, 'user', 'order');
  if (rows.length === 0 || detectExportSite(names) || names.some(isLogKey)) return undefined;
  const isUnique = (column: number): boolean => {
    const { cells, distinctCount } = computeColumnStats(rows, column);
    return distinctCount === cells.length && distinctCount > rows.length / 2;
  };
  const columns = [...names.slice(0, MAX_COLUMNS).keys()];
  const idColumns = columns.filter((column) => isItemId(names[column]));
  // Beside a row number, item ids that repeat are a log's.
  const variant = idColumns.find((column) => /variant|sku/i.test(names[column]) && isUnique(column));
  const bestIdColumn =
    variant ?? findColumn(names, 'item', (column) => idColumns.includes(column)) ?? idColumns[0];
  if (bestIdColumn !== undefined && !isUnique(bestIdColumn)) return undefined;
  const title = findColumn(names, 'title', (column) => !idColumns.includes(column));
  const id =
    variant ??
    idColumns.find(isUnique) ??
    [findColumn(names, 'url'), title === 0 ? 0 : undefined].find(
      (column) => column !== undefined && isUnique(column),
    );
  const hasContent = columns.some(
    (column) =>
      column !== id &&
      (hasMeaning(names[column], 'category') ||
        /^(tags?|keywords|description|authors?|brand)$/.test(normalizeName(names[column]))),
  );
  // A title beside averages is a table of totals. One that repeats beside ratings is a log's item.
  const hasTitle =
    title !== undefined &&
    title !== id &&
    !names.some((name) => hasMeaning(name, 'total', 'rating', 'count'));
  return hasContent || hasTitle ? id : undefined;
}

/** Reads the tables as catalogs, if one is a standalone catalog and none could be a log. */
async function readStandaloneCatalogs(job: Job, tables: Table[]): Promise<CatalogFile[] | undefined> {
  const frames = tables.map((table) => findFrame(table));
  const idColumns = frames.map(findStandaloneIdColumn);
  const mainIndex = idColumns.findIndex((column) => column !== undefined);
  if (mainIndex < 0) return undefined;
  const name = frames[mainIndex].names[idColumns[mainIndex]!];
  const isCatalogTable = ({ table, names, rows }: Frame, index: number): boolean =>
    idColumns[index] !== undefined ||
    isAuxiliaryFile(table.name) ||
    (names[0] === name &&
      computeColumnStats(rows, 0).distinctCount === rows.length &&
      !names.some((name) => hasMeaning(name, 'user', 'order')));
  if (!frames.every(isCatalogTable)) return undefined;
  return readCatalogs(
    job,
    frames,
    computeColumnStats(frames[mainIndex].rows, idColumns[mainIndex]!).cells,
    name,
  );
}

/** The data set of tables that are all catalogs: it has items, and no users. */
export async function readCatalogOnlyDataset(
  job: Job,
  tables: Table[],
  earlierCatalog: ItemTable,
  options: ReadOptions,
): Promise<ReadResult | undefined> {
  const catalogs = await readStandaloneCatalogs(job, tables);
  if (!catalogs) return undefined;
  const { earlier, notes: ignoreNotes } = await ignoreItems(
    new StagingTable(),
    { catalogs, earlier: earlierCatalog, logTexts: {} },
    options.ignoreItems,
  );
  const { notes, ...fileCatalog } = applyCatalogUpdate(
    earlier,
    describeAllItems(catalogs),
    getOfferedItems(earlier),
  );
  const items = getOfferedItems(fileCatalog);
  const { removed: _, ...catalog } = toCatalog(selectItems(fileCatalog, items));
  const createEmptyMatrix = (rows: number, columns: number): Sparse => ({
    rows,
    columns,
    rowOffsets: job.array(Uint32Array, rows + 1),
    indices: job.array(Uint32Array, 0),
  });
  const files = catalogs.map(({ report }) => report);
  const codedNotes = [
    createNote(
      'CATALOG_ALONE',
      `Read a catalog of ${formatQuantity(items.length, 'item')} and no ratings, so lists can only go by what the items are.`,
      { file: files[0].name },
    ),
    ...createEncodingNotes(tables),
    ...createProblemNotes(files),
    ...ignoreNotes,
    ...notes,
  ];
  const kind = 'events';
  return {
    dataset: {
      users: [],
      items,
      catalog,
      matrix: {
        kind,
        byUser: createEmptyMatrix(0, items.length),
        byItem: createEmptyMatrix(items.length, 0),
      },
    },
    summary: {
      users: 0,
      items: 0,
      ratings: 0,
      min: 1,
      max: 1,
      skipped: 0,
      duplicates: 0,
      guestOrders: 0,
      unrated: 0,
      catalogItems: items.length,
      kind,
      notes: codedNotes.map(({ message }) => message),
      codedNotes,
    },
    files,
    matchKeys: {},
    fileCatalog,
    logTexts: {},
  };
}
