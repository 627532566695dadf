import type { Job } from '../../runtime/job.ts';
import type { FileReport } from '../../types/ratings.ts';
import {
  parseCategoryColumn,
  findModalCell,
  parseAttribute,
  type Cells,
} from '../catalog/parse-attributes.ts';
import { inferCatalogSchema, type CatalogSchema } from '../catalog/infer-schema.ts';
import { findColumnByName, getAttributeKey } from '../../data/catalog/columns.ts';
import type { CatalogUpdate } from '../../data/catalog/merge.ts';
import { findActiveFlags } from '../catalog/product-status.ts';
import { CATALOG_FIELDS, type Attribute, type Catalog } from '../../data/dataset.ts';
import { detachString, isMissingId } from '../cells/values.ts';
import { normalizeCatalogId } from '../schema/catalog.ts';
import type { Frame } from '../schema/frame.ts';
import { listFieldColumns, FIELDS, type Field } from '../schema/table-schema.ts';
import { createFileReport } from '../schema/report.ts';
import { scanTable } from '../formats/table.ts';
import { ProblemLog } from '../problems.ts';

/** Shops list all of a product's images in one cell, the main one first. A URL may itself contain commas. */
export const getFirstImage = (cell: string): string => cell.split(/ ?[,;|\s]\s?(?=https?:\/\/)/)[0];

/** Item metadata, including the columns that a model does not store. Each is an array parallel to the item ids. */
export type ItemColumns = CatalogUpdate['catalog'] & { [Name in Field]?: (string | undefined)[] };

/** A table that is not part of the log, parsed as a catalog. */
export interface CatalogFile {
  report: FileReport;
  /** The items that it lists. */
  ids: Set<string>;
  /** Each item's index in `columns`. */
  rowById: Map<string, number>;
  columns: ItemColumns;
}

/** A shop's export describes a product in one row, and leaves those cells blank in the rows of its other variants. */
function inheritTexts(columns: ItemColumns, rowById: Map<string, number>): void {
  const { title, parent, active = [], attributes = [] } = columns;
  if (!title || !parent) return;
  const sourceRows = new Map<string, number>();
  for (const id of [...rowById.keys()].sort().reverse()) {
    const row = rowById.get(id)!;
    if (title[row]) sourceRows.set(parent[row] ?? id, row);
  }
  const texts = attributes.flatMap(({ type, values }) =>
    type === 'text' || type === 'categories' ? [values] : [],
  );
  const inherited = [...CATALOG_FIELDS.map((field) => columns[field] ?? []), active, ...texts];
  for (const [row, product] of parent.entries()) {
    const source = title[row] || product === undefined ? undefined : sourceRows.get(product);
    if (source !== undefined) for (const column of inherited) column[row] ??= column[source];
  }
}

function createIgnoredFile(frame: Frame, ids = new Set<string>()): CatalogFile {
  return { report: createFileReport(frame, 'ignored'), ids, rowById: new Map(), columns: {} };
}

async function readCatalog(
  job: Job,
  frame: Frame,
  { roles, parent, attributes, hints, userColumn }: CatalogSchema,
  knownIds: Set<string>,
): Promise<CatalogFile> {
  const fields: [Field | 'parent', number][] = listFieldColumns(roles);
  if (parent !== undefined) fields.push(['parent', parent]);
  const userRows =
    userColumn === undefined
      ? undefined
      : new (await import('../catalog/user-rows.ts')).UserRowCounter(hints, roles, userColumn, attributes);
  const [rowById, problems] = [new Map<string, number>(), new ProblemLog()];
  // By column index, each item's cells.
  const cells = new Map(
    [...fields.map(([, index]) => index), ...attributes].map((index) => [index, [] as Cells[]]),
  );
  await scanTable(job, 'Reading the catalog', frame.table, {
    addRow(rowCells, line) {
      const id = normalizeCatalogId(rowCells[roles.item!], knownIds);
      if (line < frame.firstLine || isMissingId(id)) return;
      if (!rowById.has(id)) rowById.set(detachString(id), rowById.size);
      const row = rowById.get(id)!;
      userRows?.addRow(row, rowCells);
      cells.forEach((column, index) => {
        const [cell, existing] = [detachString(rowCells[index]?.trim() ?? '') || undefined, column[row]];
        if (existing === undefined) column[row] = cell;
        else if (cell && Array.isArray(existing)) existing.push(cell);
        else if (cell) column[row] = [existing as string, cell];
      });
    },
    rejectRow: (line, reason) => problems.addProblem('skipped', reason, line),
  });
  const ids = new Set(userRows ? [] : rowById.keys());
  if (![...rowById.keys()].some((id) => knownIds.has(id))) return createIgnoredFile(frame, ids);

  const columns: ItemColumns = {};
  for (const [field, index] of fields) {
    const column = cells.get(index)!;
    columns[field] =
      field === 'category' ? parseCategoryColumn(hints[index], column) : column.map(findModalCell);
  }
  if (columns.parent)
    columns.parent = columns.parent.map((id) => (id && !isMissingId(id) && id !== '0' ? id : undefined));
  for (const index of attributes) {
    const attribute = parseAttribute(hints[index], cells.get(index)!);
    if (attribute) (columns.attributes ??= []).push(attribute);
    await job.yieldControl();
  }
  if (columns.image) columns.image = columns.image.map((cell) => cell && getFirstImage(cell));
  columns.userTexts = userRows?.buildUserTexts(columns, rowById.size);
  columns.active = findActiveFlags(attributes.map((index) => [hints[index], cells.get(index)!]));
  inheritTexts(columns, rowById);
  const hasMetadata = [...CATALOG_FIELDS, 'parent', 'attributes'].some((name) => name in columns);
  const report = {
    ...createFileReport(frame, hasMetadata ? 'titles' : 'links', roles),
    problems: problems.list,
  };
  return { report, ids, rowById, columns };
}

/** Reads the tables that describe some of `items`. Those with a header take precedence. */
export async function readCatalogs(
  job: Job,
  frames: Frame[],
  items: string[],
  itemName: string,
): Promise<CatalogFile[]> {
  const knownIds = new Set(frames.length > 0 ? items : []);
  const files: CatalogFile[] = [];
  for (const frame of frames.toSorted((a, b) => Number(b.hasHeader) - Number(a.hasHeader))) {
    const schema = inferCatalogSchema(frame, knownIds, itemName);
    files.push(schema ? await readCatalog(job, frame, schema, knownIds) : createIgnoredFile(frame));
    await job.yieldControl();
  }
  return files;
}

/** Each column of each item in `ids`, from the first of `files` that has a value. */
export function describeItems(ids: string[], files: CatalogFile[]): ItemColumns {
  const merged: ItemColumns = {};
  const rowIndices = files.map(({ rowById }) => ids.map((id) => rowById.get(id)));
  function mergeColumn<T>(
    key: string,
    getColumn: (columns: ItemColumns) => T[] | undefined,
  ): (T | undefined)[] | undefined {
    let values: (T | undefined)[] | undefined;
    for (const [file, { columns }] of files.entries()) {
      const column = getColumn(columns);
      if (!column) continue;
      values = rowIndices[file].map((row, item) => {
        if (row === undefined || values?.[item] !== undefined) return values?.[item];
        const publicText = columns.userTexts?.[row]?.[key];
        if (publicText !== undefined && column[row] !== undefined) {
          const userTexts = (merged.userTexts ??= ids.map(() => undefined));
          userTexts[item] = { ...userTexts[item], [key]: publicText };
        }
        return column[row];
      });
    }
    return values;
  }

  const listingFiles = files.filter(({ report }) => report.use === 'titles');
  if (listingFiles.length > 0)
    merged.listed = ids.map((id) => listingFiles.some((file) => file.ids.has(id)) || undefined);
  const active = mergeColumn('active', (columns) => columns.active);
  if (active) {
    const isWithdrawn = (id: string, item: number): boolean =>
      files.some(
        (file, index) => file.ids.has(id) && file.columns.active?.[rowIndices[index][item]!] === false,
      );
    merged.active = active;
    merged.removed = ids.map((id, item) => (isWithdrawn(id, item) ? 'withdrawn' : undefined));
  }
  for (const field of [...FIELDS, 'parent'] as const) {
    const values = mergeColumn(field, (columns) => columns[field]);
    if (values) merged[field] = values;
  }
  for (const { columns } of files) {
    const earlierColumns = [...(merged.attributes ?? [])];
    for (const { name, type } of columns.attributes ?? []) {
      if (findColumnByName(earlierColumns, name)) continue;
      const values = mergeColumn<unknown>(getAttributeKey(name), ({ attributes = [] }) => {
        const column = findColumnByName(attributes, name);
        return column?.type === type ? column.values : undefined;
      });
      (merged.attributes ??= []).push({ name, type, values } as Attribute);
    }
  }
  return merged;
}

/** Every item that has a row in one of `files`, sorted. */
export function describeAllItems(files: CatalogFile[]): { items: string[]; catalog: ItemColumns } {
  const items = [...new Set(files.flatMap(({ rowById }) => [...rowById.keys()]))].sort();
  return { items, catalog: describeItems(items, files) };
}

/** The columns that a model stores. */
export function toCatalog(columns: ItemColumns): Catalog {
  const { active: _active, year: _year, imdb: _imdb, goodreads: _goodreads, ...catalog } = columns;
  return catalog;
}
