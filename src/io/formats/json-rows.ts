/** Flattens nested records into the rows that a CSV export would have. */
import { isListedName } from '../column-names/match.ts';
import { collectSample, toCellText, type Row, type RowSink } from './table.ts';

const MAX_FIELDS = 1000;
/** Bit flags for the keys that a record has. */
const [USER_KEY, ITEM_KEY] = [1, 2];
/** Lists that repeat or reverse an order's lines, or that describe a product. They are never unnested. */
const AUXILIARY_LIST = /(refund|fulfil|tax|shipping|discount|fee|coupon|variant)[^.]*$/i;

type ListField = [path: string, values: unknown[]];

interface FlatRecord {
  scalars: [path: string, text: string][];
  lists: ListField[];
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);

/** `{ user: { id } }` gives the field `user.id`. */
function flattenValue(
  value: unknown,
  path: string,
  flat: FlatRecord = { scalars: [], lists: [] },
): FlatRecord {
  if (Array.isArray(value)) flat.lists.push([path, value]);
  else if (!isRecord(value)) flat.scalars.push([path, toCellText(value)]);
  else for (const key in value) flattenValue(value[key], path ? `${path}.${key}` : key, flat);
  return flat;
}

/** A list that is not unnested becomes one cell: its values, or their `name` fields, joined by "|". */
const joinList = (values: unknown[]): string =>
  values
    .map((value) => toCellText(isRecord(value) ? value.name : value))
    .filter(Boolean)
    .join('|');

/** Segment uses the same field names in `properties` and in `properties.products`, so both get one path. */
const flattenEntry = (path: string, entry: unknown): FlatRecord =>
  flattenValue(entry, path.replace(isRecord(entry) ? /(?<=\bproperties)\.products$/ : /s$/, ''));

/**
 * Emits one row for each record, unless one of its lists supplies the user or item key that it lacks, as an order's
 * lines do. That list is unnested: each entry gives a row, with the record's other fields.
 */
export class RecordFlattener {
  /** The column index of each field seen so far. */
  readonly columns = new Map<string, number>();
  private readonly keyFlagCache = new Map<string, number>();

  constructor(
    private readonly sink: RowSink,
    names: string[] = [],
  ) {
    for (const name of names) this.columns.set(name, this.columns.size);
  }

  addRecord(record: object, line: number): void {
    this.emitRows(flattenValue(record, ''), new Array<string>(this.columns.size).fill(''), 0, line);
  }

  private emitRows(flat: FlatRecord, cells: string[], parentKeys: number, line: number): void {
    for (const [path, text] of flat.scalars) this.setCell(cells, path, text);
    const keys = flat.lists.length > 0 ? parentKeys | this.getKeyFlags(flat) : 0;
    const unnested = this.findListToUnnest(flat, keys);
    for (const list of flat.lists) if (list !== unnested) this.setCell(cells, list[0], joinList(list[1]));
    if (!unnested) return this.sink.addRow(cells, line);
    for (const entry of unnested[1]) this.emitRows(flattenEntry(unnested[0], entry), [...cells], keys, line);
  }

  private setCell(cells: string[], path: string, text: string): void {
    const { columns } = this;
    let column = columns.get(path);
    if (column === undefined) {
      // A column is created by its first value, so that an empty list or a null creates none.
      if (!text || columns.size >= MAX_FIELDS) return;
      columns.set(path, (column = columns.size));
    }
    while (cells.length < column) cells.push('');
    cells[column] = text;
  }

  /** The list that supplies a key missing from `keys`. Of several, one named for items, or else the first. */
  private findListToUnnest({ lists }: FlatRecord, keys: number): ListField | undefined {
    if (keys === (USER_KEY | ITEM_KEY)) return undefined;
    const suppliesKey = ([path, values]: ListField): boolean => {
      if (values.length === 0 || AUXILIARY_LIST.test(path)) return false;
      const entry = flattenEntry(path, values[0]);
      return (this.getKeyFlags(entry) & ~keys) !== 0 || entry.lists.some(suppliesKey);
    };
    const candidates = lists.filter(suppliesKey);
    return candidates.find(([path]) => /(item|product)s$/i.test(path)) ?? candidates[0];
  }

  private getKeyFlags({ scalars }: FlatRecord): number {
    return scalars.reduce((flags, [path, text]) => (text ? flags | this.getKeyFlag(path) : flags), 0);
  }

  private getKeyFlag(path: string): number {
    let flag = this.keyFlagCache.get(path);
    if (flag === undefined) {
      flag = isListedName(path, 'userKey') ? USER_KEY : isListedName(path, 'itemKey') ? ITEM_KEY : 0;
      if (this.keyFlagCache.size < 10 * MAX_FIELDS) this.keyFlagCache.set(path, flag);
    }
    return flag;
  }
}

/** The first rows that `scan` emits, each padded to the final column count. */
export function sampleRecords(scan: (sink: RowSink) => RecordFlattener): { names: string[]; sample: Row[] } {
  let names: string[] = [];
  const sample = collectSample((sink) => (names = [...scan(sink).columns.keys()]));
  for (const row of sample) row.cells = names.map((_, column) => row.cells[column] ?? '');
  return { names, sample };
}
