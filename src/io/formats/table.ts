import { CovarecError, quoteText } from '../../errors.ts';
import type { Job } from '../../runtime/job.ts';
import { decodeChunk, type TextFile } from './text.ts';

export interface Row {
  cells: string[];
  /** One-based line number. */
  line: number;
}

export interface RowSink {
  /** `cells` may be reused for the next row. */
  addRow(cells: string[], line: number): void;
  /** Reports a row that could not be split into cells. */
  rejectRow(line: number, reason: string): void;
}

/** Consecutive rows of a columnar table. */
export interface ColumnBatch {
  columns: ArrayLike<unknown>[];
  rowCount: number;
  /** The fraction of the table up to the end of this batch. */
  progress: number;
}

/** Awaited between chunks, with the fraction of the table that has been read. */
export type ProgressCallback = (fraction: number) => Promise<void>;

/** Rows of text cells, from a file of any format. */
export interface Table {
  name: string;
  delimiter?: string;
  /** Set when text with no declared encoding turns out not to be UTF-8. */
  guessedEncoding?: string;
  /** The column names, if the format defines them. */
  names?: string[];
  /** The first non-blank rows. Schema inference sees only these. */
  sample: Row[];
  /** Whether `sample` holds every row. */
  isSampleComplete?: boolean;
  /** Whether the rows are a program's records, with roles as field names. */
  hasDeclaredRoles?: boolean;
  /** Passes every row to `sink`. Single use. */
  scan(sink: RowSink, onProgress: ProgressCallback): Promise<void>;
  /** For delimited text, the unsplit alternative to `scan`. The chunks of the sample are already decoded. */
  rawText?: Pick<TextFile, 'chunks' | 'getProgress'>;
  /** For a columnar table, the alternative to `scan` that does not convert values to text. */
  readBatches?(columnIndices: number[]): AsyncIterable<ColumnBatch> | Iterable<ColumnBatch>;
}

export const SAMPLE_ROWS = 500;

export const isBlank = (cells: string[]): boolean => cells.every((cell) => !cell.trim());

/** The first `maxRows` non-blank rows that `scan` emits, with their cells trimmed. */
export function collectSample(
  scan: (sink: RowSink, isFull: () => boolean) => void,
  maxRows = SAMPLE_ROWS,
): Row[] {
  const sample: Row[] = [];
  const isFull = (): boolean => sample.length >= maxRows;
  const addRow = (cells: string[], line: number): void => {
    if (!isFull() && !isBlank(cells)) sample.push({ cells: cells.map((cell) => cell.trim()), line });
  };
  scan({ addRow, rejectRow() {} }, isFull);
  return sample;
}

/** Converts a value of a workbook, a record or JSON to the text that a CSV file would hold. */
export function toCellText(value: unknown): string {
  if (value instanceof Date) return value.toJSON() ?? '';
  if (Array.isArray(value))
    return value.map((entry) => (Array.isArray(entry) ? '' : toCellText(entry))).join('|');
  return typeof value === 'object' || Number.isNaN(value) ? '' : String(value ?? '');
}

/** A table whose rows are already in memory. */
export function createMemoryTable(name: string, rowCount: number, getRow: (row: number) => string[]): Table {
  const emitRows = (sink: RowSink, start: number, count: number): void => {
    for (let row = start; row < Math.min(start + count, rowCount); row++) sink.addRow(getRow(row), row + 1);
  };
  return {
    name,
    sample: collectSample((sink) => emitRows(sink, 0, SAMPLE_ROWS)),
    isSampleComplete: rowCount <= SAMPLE_ROWS,
    async scan(sink, onProgress) {
      for (let start = 0; start < rowCount; start += 256) {
        emitRows(sink, start, 256);
        await onProgress(start / rowCount);
      }
    },
  };
}

/** A streaming parser that turns text chunks of any size into rows. */
export interface Splitter {
  push(text: string): void;
  end(): void;
}

export async function scanText(
  file: TextFile,
  splitter: Splitter,
  onProgress: ProgressCallback,
): Promise<void> {
  for await (const chunk of file.chunks) {
    splitter.push(decodeChunk(chunk));
    await onProgress(file.getProgress());
  }
  splitter.end();
}

/** Scans `table`, and reports progress to `job` under the label `stage`. */
export function scanTable(job: Job, stage: string, table: Table, sink: RowSink): Promise<void> {
  return table.scan(sink, (fraction) => {
    job.reportProgress(stage, fraction);
    return job.yieldControl();
  });
}

/** `predicate` completes a sentence whose subject is the file `name`. */
export function createNotRatingsError(name: string, predicate: string, details?: unknown): CovarecError {
  return new CovarecError(
    'NOT_RATINGS',
    `${quoteText(name)} ${predicate}. Expected a CSV, JSON, Parquet or .xlsx table with a user, an item and an optional rating in each row.`,
    details,
  );
}

export const createUnreadableError = (name: string, predicate: string): CovarecError =>
  new CovarecError('UNREADABLE_FILE', `${quoteText(name)} ${predicate}. Download or export it again.`);
