/** Parquet, decoded by hyparquet one row group at a time. */
import {
  asyncBufferFromBlob,
  flatten,
  parquetMetadataAsync,
  parquetRead,
  parquetReadObjects,
} from 'hyparquet';
import { parquetSchema, type ColumnData, type DecodedArray, type FileMetaData } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { quoteText } from '../../errors.ts';
import { forEachChunk } from '../../runtime/chunks.ts';
import type { Job } from '../../runtime/job.ts';
import type { TaskRunner } from '../../runtime/executor.ts';
import { createLimitError, LIMITS } from '../limits.ts';
import { awaitTask } from './await-task.ts';
import { RecordFlattener, sampleRecords } from './json-rows.ts';
import { readBlob, type ByteSource } from './source.ts';
import { createUnreadableError, SAMPLE_ROWS } from './table.ts';
import type { ColumnBatch, ProgressCallback, RowSink, Table } from './table.ts';

type Column = ArrayLike<unknown>;

/** A smaller file is decoded before another thread has warmed up. */
const MIN_PARALLEL_ROWS = 200_000;

/** Decodes times as Unix seconds, to avoid allocating a Date for each. */
const parsers = {
  timestampFromMilliseconds: (time: bigint): number => Number(time) / 1e3,
  timestampFromMicroseconds: (time: bigint): number => Number(time) / 1e6,
  timestampFromNanoseconds: (time: bigint): number => Number(time) / 1e9,
  dateFromDays: (days: number): number => days * 86_400,
};

/**
 * Marks each INT64 column whose statistics show only safe integers as DECIMAL with scale 0. hyparquet then converts
 * each dictionary entry to a number once, instead of returning a BigInt for each row.
 */
function markSafeIntegerColumns({ schema, row_groups: groups }: FileMetaData): void {
  const isSafe = (value: unknown): boolean =>
    typeof value === 'bigint' && Number.isSafeInteger(Number(value));
  schema.slice(1).forEach((element, column) => {
    const statistics = groups.map(({ columns }) => columns[column].meta_data?.statistics);
    const isInt64 = element.type === 'INT64' && !element.converted_type && !element.logical_type;
    if (isInt64 && statistics.every((range) => isSafe(range?.min_value) && isSafe(range?.max_value)))
      element.converted_type = 'DECIMAL';
  });
}

/** Decodes `column` of the only row group in `metadata`, on any thread. Posting `blob` does not copy its bytes. */
export async function decodeColumn(blob: Blob, metadata: FileMetaData, column: string): Promise<Column> {
  const pages: DecodedArray[] = [];
  const onChunk = ({ columnData }: ColumnData): void => void pages.push(columnData);
  await parquetRead({
    file: asyncBufferFromBlob(blob),
    metadata,
    compressors,
    parsers,
    columns: [column],
    onChunk,
  });
  // A typed array is posted with one copy, whereas an Array is serialized element by element.
  const numbers = new Float64Array(pages.reduce((count, page) => count + page.length, 0));
  let row = 0;
  for (const page of pages)
    for (let index = 0; index < page.length; index++) {
      if (typeof page[index] !== 'number') return flatten(pages);
      numbers[row++] = page[index];
    }
  return numbers;
}

export async function openParquet(job: Job, { name, chunks }: ByteSource): Promise<Table> {
  const checkLimit = (count: number, limit: number, unit: string, suggestion: string): void => {
    if (count > limit) throw createLimitError(quoteText(name), limit, unit, suggestion);
  };
  const rejectFile = (): never => {
    throw createUnreadableError(name, 'is a Parquet file that is damaged, truncated or encrypted');
  };
  /** Any error from hyparquet means a corrupt file. */
  const decode = <T>(read: () => T | Promise<T>): Promise<T> =>
    Promise.resolve().then(read).catch(rejectFile);

  const blob = await readBlob(job, chunks, (size) =>
    checkLimit(size, LIMITS.bufferedBytes, 'bytes', 'Split it into several files.'),
  );
  const file = asyncBufferFromBlob(blob);
  const metadata = await decode(() => parquetMetadataAsync(file));
  const rowCount = Number(metadata.num_rows);
  checkLimit(rowCount, LIMITS.ratings, 'rows', 'Use a subset, such as the latest ratings.');
  let groupEnd = 0;
  const groups = metadata.row_groups.map((group) => ({
    metadata: { ...metadata, num_rows: group.num_rows, row_groups: [group] },
    rowStart: groupEnd,
    rowEnd: (groupEnd += Number(group.num_rows)),
  }));
  if (groupEnd > LIMITS.ratings) rejectFile();
  const fields = await decode(() => parquetSchema(metadata).children);
  const isFlat = fields.every(
    (field) => !field.children.length && field.element.repetition_type !== 'REPEATED',
  );
  if (isFlat) await decode(() => markSafeIntegerColumns(metadata));
  const readRecords = (rowStart: number, rowEnd: number): Promise<object[]> =>
    decode(() => parquetReadObjects({ file, metadata, compressors, parsers, rowStart, rowEnd }));

  // Lists and structs become rows and columns as they do in JSON.
  const firstRecords = await readRecords(0, Math.min(rowCount, SAMPLE_ROWS));
  const { names, sample } = sampleRecords((sink) => {
    const flattener = new RecordFlattener(sink, isFlat ? fields.map(({ element }) => element.name) : []);
    firstRecords.forEach((record, row) => flattener.addRecord(record, row + 1));
    return flattener;
  });

  async function scan(sink: RowSink, onProgress: ProgressCallback): Promise<void> {
    const flattener = new RecordFlattener(sink, names);
    for (const { rowStart, rowEnd } of groups) {
      const records = await readRecords(rowStart, rowEnd);
      await forEachChunk(job, records.length, (start, end) => {
        for (let row = start; row < end; row++) flattener.addRecord(records[row], rowStart + row + 1);
      });
      await onProgress(rowEnd / rowCount);
    }
  }

  /** Other threads decode groups ahead. Each takes twice as many as this thread, which also ingests the rows. */
  async function* readBatches(columnIndices: number[]): AsyncGenerator<ColumnBatch> {
    const helpers = rowCount < MIN_PARALLEL_ROWS ? [] : job.createTaskRunners();
    const threads = [undefined, ...helpers, ...helpers];
    // Posting strings takes longer than decoding them.
    const getThread = (group: number, column: number): TaskRunner | undefined =>
      fields[column].element.type === 'BYTE_ARRAY' ? undefined : threads[group % threads.length];
    const startTask = (group: number, column: number): Promise<Column | null> => {
      const args = [blob, groups[group].metadata, names[column]] as const;
      const task = getThread(group, column)?.('decodeColumn', ...args) ?? decodeColumn(...args);
      return (task as Promise<Column>).catch(() => null);
    };
    const prefetched: (Promise<Column | null> | undefined)[][] = [];
    for (const [group, { rowStart, rowEnd }] of groups.entries()) {
      for (
        let next = group + prefetched.length;
        next < Math.min(group + 2 * threads.length, groups.length);
        next++
      )
        prefetched.push(columnIndices.map((column) => getThread(next, column) && startTask(next, column)));
      const columns: Column[] = [];
      for (const [index, task] of prefetched.shift()!.entries()) {
        const values = await awaitTask(job, task ?? startTask(group, columnIndices[index]));
        columns.push(values?.length === rowEnd - rowStart ? values : rejectFile());
      }
      yield { columns, rowCount: rowEnd - rowStart, progress: rowEnd / rowCount };
    }
  }

  const isSampleComplete = rowCount < SAMPLE_ROWS && sample.length < SAMPLE_ROWS;
  return { name, names, sample, isSampleComplete, scan, ...(isFlat && { readBatches }) };
}
