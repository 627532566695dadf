import { createMemoryTable, toCellText, type Table } from './table.ts';

/** Records as they are sent to the worker: one array for each field that any record has. */
export interface RecordColumns {
  columns: Record<string, ArrayLike<unknown>>;
  /** Whether the field names are roles. Otherwise the roles are inferred, as for a file. */
  hasDeclaredRoles: boolean;
}

/** Records are read as a table, so that they are cleaned and merged like a file. Line numbers are positions from 1. */
export function createRecordTable({ columns: fields, hasDeclaredRoles }: RecordColumns): Table {
  const columns = Object.values(fields);
  const rowCount = columns[0].length;
  return {
    ...createMemoryTable('records', rowCount, (row) => columns.map((column) => toCellText(column[row]))),
    names: Object.keys(fields),
    hasDeclaredRoles,
    readBatches: (indices) => [{ columns: indices.map((index) => columns[index]), rowCount, progress: 1 }],
  };
}
