import { CATALOG_FIELDS } from '../../data/dataset.ts';
import type { ExportFlags } from '../../export-format.ts';
import type { Note, Remedy } from '../../notes.ts';
import type { Kind } from '../../types/common.ts';
import type { ColumnRole, Layout } from '../../types/ratings.ts';
import { inferTimeEncoding, type TimeEncoding } from '../cells/times.ts';
import { isListedName } from '../column-names/match.ts';
import type { Frame } from './frame.ts';

/** The last three are never displayed. They match other sites' exports to the items. */
export const FIELDS = [...CATALOG_FIELDS, 'year', 'imdb', 'goodreads'] as const;
export type Field = (typeof FIELDS)[number];

/**
 * The zero-based column index of each role. `user`, `item` and `order` are the table's keys. `lineType` distinguishes
 * products from shipping and fees, and `parentLine` is filled on the child lines of another line. `timeOffset` is
 * added to the dates in `time`, and `weight` is that of the row's event type.
 */
export type Roles = {
  [Role in ColumnRole | Field | 'lineType' | 'parentLine' | 'timeOffset' | 'weight']?: number;
};

export const listFieldColumns = (roles: Roles): [Field, number][] =>
  FIELDS.flatMap((field) => (roles[field] === undefined ? [] : [[field, roles[field]]]));

/** The part of a schema that all files of one export share. */
interface SharedSchema {
  layout: Layout;
  roles: Roles;
  /** Undefined if only the full range of values can distinguish ratings from counts. */
  kind?: Kind;
  /** Whether a blank order key continues the previous row's order. */
  fillsOrderDown?: boolean;
  /** How the numbers in the `timeOffset` column are written. */
  timeOffset?: { unitsPerSecond: number; thousandsSeparators: string };
  /** Set for a file that covarec exported. Its cells are escaped as by `toCsv`, and no id has a special meaning. */
  exportFlags?: ExportFlags;
  /** `columnIds` holds the user or item id of each column. */
  grid?: { firstValueColumn: number; zeroIsMissing: boolean; columnIds: string[] };
}

/** All that ingestion knows about a table, as JSON-serializable data. Ingestion never interprets a column name. */
export interface TableSchema extends SharedSchema {
  firstDataLine: number;
  columnCount: number;
  /** False if the format names each cell, as JSON does. The cell count of a row then needs no check. */
  isPositional: boolean;
  /** Whether extra cells can only come from unquoted free text after the columns that are read. */
  allowsExtraCells: boolean;
  /** The characters that group digits in the rating column. */
  thousandsSeparators: string;
  timeEncoding: TimeEncoding;
  /** Whether a status applies to the entire order or only to its own line. */
  statusScope?: 'order' | 'line';
  /** The header's cells in the key columns. A row with the same cells is a repeated header. */
  headerKeys?: { user?: string; item: string };
}

export interface InferredTable {
  frame: Frame;
  schema: TableSchema;
  /** Whether the user and item columns were identified by name rather than by position. */
  hasNamedKeys: boolean;
  notes: Note[];
  /** Other role assignments that fit the sample, for an implausible result. Undefined if options fix the keys. */
  suggestAlternatives?: () => Remedy[];
}

/** Completes `shared` with the facts that come from the header and the sample of `frame`. */
export function createTableSchema(frame: Frame, shared: SharedSchema): TableSchema {
  const { table, names, rows, hasHeader } = frame;
  const { user, item, rating, time, order, event, status } = shared.roles;
  const getCells = (column = -1): string[] => rows.map((cells) => cells[column] ?? '');
  const isPositional = !table.names;
  const parsedColumns = [user, item, rating, time, order, event].filter((column) => column !== undefined);
  const endsInText =
    parsedColumns.every((column) => column < parsedColumns.length) &&
    names.length > parsedColumns.length &&
    getCells(names.length - 1).some((cell) => /\p{L}/u.test(cell));
  // Only counts are large enough to have digit groups.
  const separators = shared.kind !== 'counts' ? [] : table.delimiter === ';' ? [',', '.'] : [','];
  const isDecimalSeparator = (separator: string): boolean =>
    getCells(rating).some((cell) => /^(\d{1,2}|\d{4,})$/.test(cell.split(separator)[1]));
  const canRepeatHeader = hasHeader && isPositional && item !== undefined && !shared.exportFlags;
  return {
    ...shared,
    firstDataLine: frame.firstLine,
    columnCount: names.length,
    isPositional,
    allowsExtraCells: !isPositional || endsInText,
    thousandsSeparators: separators.filter((separator) => !isDecimalSeparator(separator)).join(''),
    timeEncoding: shared.exportFlags ? 'unix' : inferTimeEncoding(getCells(time)),
    statusScope:
      status === undefined ? undefined : isListedName(names[status], 'orderStatus') ? 'order' : 'line',
    headerKeys: canRepeatHeader ? { user: names[user ?? -1], item: names[item] } : undefined,
  };
}
