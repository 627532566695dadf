/** Turns a subset of a read's events into a result of its own, as if only those events had been read. */
import { gatherItems } from '../data/catalog/columns.ts';
import type { Dataset } from '../data/dataset.ts';
import { regroupPairs } from '../data/events/regroup.ts';
import { forEachRow, type TrainingSet } from '../data/events/select.ts';
import { createRange } from '../data/ranges.ts';
import { getRowLength, type Sparse } from '../linalg/matrix.ts';
import type { Note } from '../notes.ts';
import type { Job } from '../runtime/job.ts';
import { selectNewItems } from './ingest/join-catalog.ts';
import { findUnrated } from './ingest/unrated.ts';
import type { ReadResult } from './read-result.ts';
import { buildSummary } from './summary.ts';

const listNonEmptyRows = (matrix: Sparse): Uint32Array =>
  createRange(0, matrix.rows).filter((row) => getRowLength(matrix, row) > 0);

/** The ids of the catalog's items that have no event in `subset` and may be recommended, sorted. */
function listColdItems({ items, catalog, newItems }: Dataset, { matrix }: TrainingSet): string[] {
  const isCold = (_: string, item: number): boolean =>
    getRowLength(matrix.byItem, item) === 0 && Boolean(catalog.listed?.[item]) && !catalog.removed?.[item];
  return items
    .filter(isCold)
    .concat(newItems?.items ?? [])
    .sort();
}

/**
 * `subset` has the rows and columns of `source`, and values with only the levels that it uses. The result has only the
 * users and items with an event, and shares no array of the WebAssembly memory with `source`.
 * @param keepsColdItems Whether the catalog's other items stay, as cold-start items.
 */
export async function deriveResult(
  job: Job,
  source: ReadResult,
  subset: TrainingSet,
  { notes, keepsColdItems }: { notes: Note[]; keepsColdItems: boolean },
): Promise<ReadResult> {
  const { byUser, byItem } = subset.matrix;
  const [rows, retainedItems] = [listNonEmptyRows(byUser), listNonEmptyRows(byItem)];
  const rowByEntry = new Int32Array(byUser.indices.length);
  await forEachRow(job, rows.length, (row) => {
    rowByEntry.fill(row, byUser.rowOffsets[rows[row]], byUser.rowOffsets[rows[row] + 1]);
  });
  const userRows = rows.filter((row) => row < source.dataset.users.length);
  const guests = rows.length - userRows.length || undefined;
  const { matrix, events } = await regroupPairs(job, subset, {
    rows: rows.length,
    guests,
    rowByEntry,
    retainedItems,
  });
  const { fileCatalog } = source;
  const dataset: Dataset = {
    users: Array.from(userRows, (row) => source.dataset.users[row]),
    items: Array.from(retainedItems, (item) => source.dataset.items[item]),
    catalog: gatherItems(source.dataset.catalog, retainedItems),
    matrix,
    events,
    newItems: keepsColdItems ? selectNewItems(fileCatalog, listColdItems(source.dataset, subset)) : undefined,
  };
  // The marker of unrated interactions needs a real rating above it.
  if (matrix.values?.levels?.length === 1) matrix.unrated = undefined;
  const unrated =
    matrix.unrated === undefined
      ? undefined
      : await findUnrated(job, matrix.values!, matrix.byUser.rowOffsets[userRows.length], matrix.unrated);
  const summary = await buildSummary(job, {
    dataset,
    fileCatalog,
    unrated,
    notes,
    options: { unrated: matrix.unrated },
    logTables: [],
    files: [],
    catalogs: [],
    coverageNotes: [],
  });
  const matchKeys = gatherItems(source.matchKeys as object, retainedItems) as ReadResult['matchKeys'];
  return { ...source, dataset, summary, matchKeys };
}
