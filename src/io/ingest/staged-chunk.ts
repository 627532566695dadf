/** The columns of the rows that are staged between parsing and building the matrix. */
import { EVENT_COLUMNS, type Columns } from '../../data/events/event-table.ts';
import type { ProblemLog } from '../problems.ts';
import { FIELDS, type Field } from '../schema/table-schema.ts';

export const CHUNK_ROWS = 1 << 16;

export const mapFields = <T>(create: (field: Field) => T): Record<Field, T> =>
  Object.fromEntries(FIELDS.map((field) => [field, create(field)])) as Record<Field, T>;

/** The event table's columns, and those that only ingestion needs. An absent column is all zeros. */
export const STAGED_COLUMNS = {
  users: Uint32Array,
  ...EVENT_COLUMNS,
  /** Fractions of a second, in 65,536ths. */
  ticks: Uint16Array,
  /** In the unit that the table's schema gives. NaN for a cell that is not a number. */
  timeOffsets: Float64Array,
  /** Nonzero for a row that is excluded once all tables are read. See `STATUS_CODES`. */
  statuses: Uint8Array,
  /** A row's line number, minus `firstLine` and its index. */
  lineDeltas: Int32Array,
  /** Codes of the `TextTable` of each field. */
  ...mapFields(() => Uint32Array),
};

export type OptionalColumns = Omit<Columns<typeof STAGED_COLUMNS>, 'users' | 'items' | 'values'>;

/** The columns that hold codes of the `StagingTable` member with the same name. */
export const DICTIONARY_COLUMNS = ['users', 'items', 'orders', 'eventTypes'] as const;

/** Consecutive rows of one table. The required columns have the narrowest type that holds them. */
export interface StagedChunk extends OptionalColumns {
  users: Uint16Array | Uint32Array;
  items: Uint16Array | Uint32Array;
  /** Not weighted. Indices into `levels`, unless more than 256 values are distinct. */
  values: Uint8Array | Float32Array;
  /** The first 256 distinct values, in order of first occurrence. */
  levels: number[];
  firstLine: number;
  problems: ProblemLog;
}

export const getLine = ({ firstLine, lineDeltas }: StagedChunk, index: number): number =>
  firstLine + index + (lineDeltas?.[index] ?? 0);

export function setStatus(chunk: StagedChunk, index: number, status: number): void {
  (chunk.statuses ??= new Uint8Array(chunk.users.length))[index] = status;
}
