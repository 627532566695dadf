import { listColumns } from '../../data/events/event-table.ts';
import { LevelEncoder } from '../../data/value-encoding.ts';
import type { Job } from '../../runtime/job.ts';
import type { ArrayType, NumberArray } from '../../runtime/scope.ts';
import { createLimitError, LIMITS } from '../limits.ts';
import { ProblemLog } from '../problems.ts';
import { EventTypeTable } from './event-types.ts';
import { IdTable } from './id-table.ts';
import {
  CHUNK_ROWS,
  mapFields,
  STAGED_COLUMNS,
  type OptionalColumns,
  type StagedChunk,
} from './staged-chunk.ts';
import { TextTable } from './text-table.ts';

/** The prefix of the user ids of guest orders, which makes them sort last. Alone, it is the id of an unknown user. */
export const GUEST = '\uffff';

/** The prefix of the ids generated for a previous data set's orders, which precede new orders of the same time. */
export const PREVIOUS = '\ufffe';

export type RowVisitor<Result = void> = (chunk: StagedChunk, index: number) => Result;

/** The rows of all tables, in source order. Given a job, the columns that kernels read are in its memory. */
export class StagingTable {
  readonly users = new IdTable('users');
  readonly items = new IdTable('items');
  /** Code 0 means no order. */
  readonly orders = new IdTable('orders', LIMITS.ratings + 1);
  readonly eventTypes = new EventTypeTable();
  readonly texts = mapFields(() => new TextTable());
  readonly valueEncoder = new LevelEncoder();
  /** The length of each user's list so far, because a list may continue in a later row or table. */
  readonly listLengths: number[] = [];
  readonly chunks: StagedChunk[] = [];
  /** The number of rows in `chunks`. */
  rowCount = 0;
  /** If set, some levels of `valueEncoder` may be unused. */
  hasRemovedRows = false;
  /** The problems of the table being read. */
  problems = new ProblemLog();
  private readonly pendingUsers = new Uint32Array(CHUNK_ROWS);
  private readonly pendingItems = new Uint32Array(CHUNK_ROWS);
  private readonly pendingValues = new Float32Array(CHUNK_ROWS);
  /** Each is allocated on its first nonzero cell. */
  private pendingColumns: OptionalColumns = {};
  private pendingCount = 0;
  private firstLine = 0;

  constructor(private readonly job?: Job) {
    this.orders.internId(GUEST);
  }

  get hasOrders(): boolean {
    return this.orders.ids.length > 1;
  }

  get hasNegativeValues(): boolean {
    const isNegative = (value: number): boolean => value < 0;
    return (
      this.eventTypes.ids.some(({ weight }) => weight < 0) ||
      this.chunks.some(({ values, levels }) =>
        (values instanceof Uint8Array ? levels : values).some(isNegative),
      )
    );
  }

  hasColumn(name: keyof OptionalColumns): boolean {
    return this.chunks.some((chunk) => chunk[name]);
  }

  /** Sets a cell of the row that the next call of `addRow` stages. */
  setCell(name: keyof OptionalColumns, value: number): void {
    if (value !== 0) (this.pendingColumns[name] ?? this.allocateColumn(name))[this.pendingCount] = value;
  }

  addRow(user: number, item: number, value: number, line: number, time = 0): void {
    const index = this.pendingCount;
    this.pendingUsers[index] = user;
    this.pendingItems[index] = item;
    // Adding zero turns -0 into 0.
    this.pendingValues[index] = value + 0;
    if (index === 0) this.firstLine = line;
    if (line !== this.firstLine + index) this.setCell('lineDeltas', line - this.firstLine - index);
    // `setCell` with a constant key, which is faster: most rows have a time.
    if (time !== 0) (this.pendingColumns.times ?? this.allocateColumn('times'))[index] = time;
    if (++this.pendingCount === CHUNK_ROWS) this.flushRows();
  }

  /** Appends the pending rows as a chunk. Each table ends with this call. */
  flushRows(): void {
    const { pendingCount: count, pendingColumns: columns } = this;
    if (count === 0) return;
    [this.pendingCount, this.pendingColumns] = [0, {}];
    for (const [name, column] of count < CHUNK_ROWS ? Object.entries(columns) : [])
      Object.assign(columns, { [name]: column.slice(0, count) });
    const [encoder, codes] = [new LevelEncoder(), new Uint8Array(count)];
    const values = this.pendingValues.subarray(0, count);
    this.appendChunk({
      ...columns,
      users: new (this.getCodeType('users'))(this.pendingUsers.subarray(0, count)),
      items: new (this.getCodeType('items'))(this.pendingItems.subarray(0, count)),
      values: encoder.encodeLevels(values, codes) ? codes : values.slice(),
      levels: encoder.levels,
      firstLine: this.firstLine,
      problems: this.problems,
    });
  }

  appendChunk(chunk: StagedChunk): void {
    this.flushRows();
    this.rowCount += chunk.users.length;
    if (this.rowCount > LIMITS.ratings)
      throw createLimitError(
        'The data',
        LIMITS.ratings,
        'ratings',
        'Use a subset, such as the latest ratings.',
      );
    this.valueEncoder.encodeLevels(Float32Array.from(chunk.levels));
    this.valueEncoder.hasOverflowed ||= chunk.values instanceof Float32Array;
    if (this.hasOrders) chunk.orders ??= new Uint32Array(chunk.users.length);
    for (const name of ['users', 'items', 'values', 'times'] as const)
      if (chunk[name]) this.replaceColumn(chunk, name, chunk[name]);
    this.chunks.push(chunk);
  }

  /** The narrowest array type for the codes of the users or items so far. */
  getCodeType(name: 'users' | 'items'): new (source: ArrayLike<number>) => Uint16Array | Uint32Array {
    return this[name].ids.length > 65_536 ? Uint32Array : Uint16Array;
  }

  /** Replaces a column that kernels read. */
  replaceColumn(chunk: StagedChunk, name: 'users' | 'items' | 'values' | 'times', column: NumberArray): void {
    const copy = this.job?.copy(column.constructor as ArrayType<NumberArray>, column) ?? column;
    this.job?.release(chunk[name]);
    Object.assign(chunk, { [name]: copy });
  }

  getWeight({ eventTypes }: StagedChunk, index: number): number {
    return this.eventTypes.ids[eventTypes?.[index] ?? 0].weight;
  }

  getWeightedValue(chunk: StagedChunk, index: number): number {
    const { values, levels } = chunk;
    const value = values instanceof Uint8Array ? levels[values[index]] : values[index];
    return Math.fround(value * this.getWeight(chunk, index));
  }

  /** The first 256 distinct weighted values. */
  async listDistinctValues(): Promise<number[]> {
    if (!this.hasRemovedRows && !this.hasColumn('eventTypes')) return this.valueEncoder.levels;
    const encoder = new LevelEncoder();
    await this.visitChunks((chunk) => {
      const values = new Float32Array(chunk.users.length);
      encoder.encodeLevels(values.map((_, index) => this.getWeightedValue(chunk, index)));
    });
    return encoder.levels;
  }

  async visitChunks(visit: (chunk: StagedChunk) => void, chunks = this.chunks): Promise<void> {
    for (const chunk of chunks) {
      visit(chunk);
      await this.job?.yieldControl();
    }
  }

  visitRows(visit: RowVisitor, chunks = this.chunks): Promise<void> {
    return this.visitChunks((chunk) => {
      for (let index = 0; index < chunk.users.length; index++) visit(chunk, index);
    }, chunks);
  }

  /** Removes the rows that match `predicate`, in place, and returns their number. */
  async removeRows(predicate: RowVisitor<boolean>, chunks = this.chunks): Promise<number> {
    const oldCount = this.rowCount;
    await this.visitChunks((chunk) => {
      const { length } = chunk.users;
      const retained: number[] = [];
      for (let index = 0; index < length; index++) if (!predicate(chunk, index)) retained.push(index);
      if (retained.length === length) return;
      this.rowCount -= length - retained.length;
      this.hasRemovedRows = true;
      const lineDeltas = (chunk.lineDeltas ??= new Int32Array(length));
      retained.forEach((oldIndex, index) => (lineDeltas[oldIndex] += oldIndex - index));
      for (const [name, column] of listColumns(STAGED_COLUMNS, chunk)) {
        for (let index = 0; index < retained.length; index++) column[index] = column[retained[index]];
        Object.assign(chunk, { [name]: column.subarray(0, retained.length) });
      }
    }, chunks);
    return oldCount - this.rowCount;
  }

  releaseChunks(): void {
    this.job?.release(this.chunks.splice(0));
  }

  private allocateColumn(name: keyof OptionalColumns): NumberArray {
    return Object.assign(this.pendingColumns, { [name]: new STAGED_COLUMNS[name](CHUNK_ROWS) })[name]!;
  }
}
