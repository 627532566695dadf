import { CovarecError, quoteText } from '../errors.ts';

export const LIMITS = {
  /** Rows with a rating, including duplicates. A browser tab has less memory than a Node process. */
  ratings: 'process' in globalThis ? 120_000_000 : 50_000_000,
  /** Distinct users, and distinct items. */
  ids: 10_000_000,
  /** Characters in a line or a JSON record. */
  lineLength: 4_000_000,
  /** Characters in a row with a multi-line quoted cell. */
  quotedRowLength: 1_000_000,
  columns: 200_000,
  jsonDepth: 32,
  /** Files in one call, including those inside archives. */
  files: 1000,
  /** Entries of one archive or directory. The Netflix Prize's 17,770 files count as one toward `files`. */
  archiveEntries: 20_000,
  archiveDepth: 3,
  /** The total uncompressed size of the archives of one call. */
  unpackedBytes: 4_000_000_000,
  /** The uncompressed size of a workbook, which is parsed in memory. */
  workbookBytes: 250_000_000,
  /** The size of a Parquet file or a stream, which is buffered in memory. */
  bufferedBytes: 2_000_000_000,
  /** Records from a stream, which are buffered as objects until it ends. */
  streamedRecords: 10_000_000,
  /** Characters of JSON that is not a list of records, which is parsed in memory. */
  jsonDocumentLength: 250_000_000,
};

export const formatCount = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

export function createLimitError(
  subject: string,
  limit: number,
  unit: string,
  suggestion: string,
): CovarecError {
  const message = `${subject} exceeds the limit of ${formatCount(limit)} ${unit}. ${suggestion}`;
  return new CovarecError('LIMIT_EXCEEDED', message);
}

const formatLocation = (name: string, line?: number): string =>
  line ? `Line ${line} of ${quoteText(name)}` : quoteText(name);

export const createLineLengthError = (name: string, line?: number): CovarecError =>
  createLimitError(
    formatLocation(name, line),
    LIMITS.lineLength,
    'characters in a line',
    'Write one rating per line.',
  );

export const createJsonDepthError = (name: string, line?: number): CovarecError =>
  createLimitError(formatLocation(name, line), LIMITS.jsonDepth, 'levels of nesting', 'Use flat records.');

export const createFileCountError = (limit = LIMITS.files): CovarecError =>
  createLimitError('The input', limit, 'files', 'Pass only the ratings and their catalog.');
