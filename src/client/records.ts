/** Packs records for the worker. One array per field is cloned many times faster than objects are. */
import type { RecordColumns } from '../io/formats/records.ts';
import { COLUMN_ROLES } from '../roles.ts';
import { CovarecError, quoteText } from '../errors.ts';

type Fields = Record<string, unknown>;

const FIELDS: string[] = [...COLUMN_ROLES, 'category', 'url', 'image'];
const MAX_FIELDS = 1000;

export const isRecord = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const isColumn = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);

export const isColumns = (value: unknown): value is Record<string, ArrayLike<unknown>> =>
  isRecord(value) && Object.values(value).length > 1 && Object.values(value).every(isColumn);

/** If the fields are named for their roles, selects only those and `namedColumns`. Otherwise selects all. */
function pickFields(
  names: string[],
  namedColumns: unknown[],
  getColumn: (name: string) => ArrayLike<unknown>,
): RecordColumns {
  const declared = names.includes('item') && (names.includes('user') || names.includes('order'));
  const selected = declared
    ? names.filter((name) => FIELDS.includes(name) || namedColumns.includes(name))
    : names;
  return {
    columns: Object.fromEntries(selected.map((name) => [name, getColumn(name)])),
    hasDeclaredRoles: declared,
  };
}

export function packColumns(
  columns: Record<string, ArrayLike<unknown>>,
  namedColumns: unknown[],
): RecordColumns {
  const [[first, { length }], ...others] = Object.entries(columns);
  const mismatch = others.find(([, column]) => column.length !== length);
  if (mismatch)
    throw new CovarecError(
      'BAD_OPTION',
      `The column ${quoteText(first)} has ${length} entries and ${quoteText(mismatch[0])} has ${mismatch[1].length}. Give each one for every row.`,
    );
  return pickFields(Object.keys(columns), namedColumns, (name) => columns[name]);
}

export function packRecords(records: Fields[], namedColumns: unknown[]): RecordColumns {
  const names = new Set<string>();
  for (const record of records)
    for (const name in record) if (record[name] !== undefined && names.size < MAX_FIELDS) names.add(name);
  // The fields of a class may be getters, which are not enumerable.
  for (const name of FIELDS) if (records[0][name] !== undefined) names.add(name);
  if (names.size < 2)
    throw new CovarecError('NOT_RATINGS', 'The list holds no records such as { user, item, rating }.');
  const ordered = [...FIELDS.filter((name) => names.has(name) && names.has('user')), ...names];
  return pickFields([...new Set(ordered)], namedColumns, (name) => {
    const values = records.map((record) => record[name]);
    return values.every((value) => typeof value === 'number') ? new Float64Array(values) : values;
  });
}
