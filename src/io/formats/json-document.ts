/** JSON documents that must be parsed in full: the orients of pandas' `to_json`, and maps of maps. */
import { isKnownName } from '../column-names/match.ts';
import { isRecord, RecordFlattener } from './json-rows.ts';
import { createMemoryTable, createNotRatingsError, toCellText, type Table } from './table.ts';

type Entries = [string, unknown][];

const isIndexKey = (key: string): boolean => /^\d+$/.test(key);

const isRowArray = (value: unknown): value is unknown[][] =>
  Array.isArray(value) && value.length > 0 && value.every(Array.isArray);

function convertRows(name: string, rows: unknown[][], names?: unknown[]): Table {
  const table = createMemoryTable(name, rows.length, (row) => rows[row].map(toCellText));
  return { ...table, names: names?.map(toCellText) };
}

function convertRecords(name: string, records: object[]): Table {
  const rows: string[][] = [];
  const flattener = new RecordFlattener({ addRow: (cells) => rows.push(cells), rejectRow() {} });
  for (const record of records) flattener.addRecord(record, 0);
  return convertRows(name, rows, [...flattener.columns.keys()]);
}

/** Each column is an array, or a map from row labels to values. */
function convertColumns(name: string, entries: Entries): Table {
  const columns = entries.map(([, column]) => column as Record<string, unknown>);
  const labels = [...new Set(columns.flatMap((column) => Object.keys(column)))];
  const getRow = (row: number): string[] => columns.map((column) => toCellText(column[labels[row]]));
  return { ...createMemoryTable(name, labels.length, getRow), names: entries.map(([key]) => key) };
}

/** `{ user: { item: rating } }` and `{ user: [items] }`. Either level could be the users, so names are left empty. */
function convertNestedMaps(name: string, entries: Entries): Table {
  const rows = entries.flatMap(([outerKey, inner]) =>
    Array.isArray(inner)
      ? inner.map((value) => [outerKey, value])
      : Object.entries(inner as object).flatMap((entry) => (entry[1] === null ? [] : [[outerKey, ...entry]])),
  );
  const names = rows[0]?.map(() => '');
  return convertRows(name, rows, names);
}

function isColumnOriented(entries: Entries): boolean {
  const labels = entries.map(([, column]) => Object.keys(column as object));
  if (labels.some(({ length }) => length !== labels[0].length)) return false;
  if (entries.some(([key]) => isKnownName(key))) return true;
  // With unknown column names, only row labels that count from 0 indicate a data frame.
  const isZeroBased = entries.every(([key, column]) => !isIndexKey(key) && isRecord(column) && '0' in column);
  return isZeroBased && labels[0].every(isIndexKey);
}

export function convertDocument(name: string, document: unknown): Table {
  if (isRowArray(document)) return convertRows(name, document);
  const { columns, data, schema } = document as Record<string, unknown>;
  if (Array.isArray(columns) && isRowArray(data)) return convertRows(name, data, columns);
  if (schema && Array.isArray(data)) return convertRecords(name, data.filter(isRecord));

  const entries = Object.entries(document as object);
  if (entries.length === 0 || !entries.every(([, value]) => isRecord(value) || Array.isArray(value)))
    return convertRecords(name, [document as object]);
  if (entries.length === 1) return convertDocument(name, entries[0][1]);
  if (isColumnOriented(entries)) return convertColumns(name, entries);
  const fields = Object.keys(entries[0][1]);
  const isSequential = entries.every(([key], index) => key === String(index));
  if (fields.some(isKnownName) || (isSequential && !fields.some(isIndexKey))) {
    const records = entries.map(([id, record]) => (isSequential ? record : { id, ...record }));
    return convertRecords(name, records);
  }
  if (entries.some(([, inner]) => Object.values(inner).some((value) => value && typeof value === 'object')))
    throw createNotRatingsError(name, 'is JSON with no list of records');
  return convertNestedMaps(name, entries);
}
