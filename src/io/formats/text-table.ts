import { CovarecError, quoteText } from '../../errors.ts';
import { createNote } from '../../notes.ts';
import type { Job } from '../../runtime/job.ts';
import { createLineLengthError, LIMITS } from '../limits.ts';
import { detectDelimiter, splitSample } from './delimiter.ts';
import { RowSplitter } from './row-splitter.ts';
import { prepend } from './source.ts';
import { createNotRatingsError, SAMPLE_ROWS, scanText, type Table } from './table.ts';
import { decodeChunk, isJson, type TextChunk, type TextFile } from './text.ts';

const SQL_START = /^(--\s|\/\*|(insert|create|drop|set|use|begin|start|lock|pragma)\s)/i;
const SQL_STATEMENT = /^(insert\s+(\w+\s+)?into|create\s+table)\s/im;

function createBinaryFileError(name: string, prefix: string): CovarecError {
  if (!/^(\0?[^\0]\0){4}/.test(prefix)) return createNotRatingsError(name, 'is not text');
  const cause = createNote(
    'UNMARKED_UTF16',
    `${quoteText(name)} looks like UTF-16 without its byte-order mark.`,
    {
      remedies: [{ options: { encoding: prefix.startsWith('\0') ? 'utf-16be' : 'utf-16le' } }],
    },
  );
  return new CovarecError('NOT_RATINGS', cause.message, undefined, cause);
}

/** Reads enough of a file to detect its format. Rejects binary files, empty files and SQL dumps. */
export async function openText(
  job: Job,
  name: string,
  chunks: AsyncGenerator<TextChunk, void>,
  getProgress: () => number,
): Promise<TextFile> {
  const peeked: TextChunk[] = [];
  let head = '';
  let isHeadComplete = false;
  // In a wide grid, a few rows span many chunks.
  const hasSample = (): boolean =>
    peeked.length > 2 && (isJson(head) || head.split(/[\r\n]+/, 12).length > 11);
  while (!isHeadComplete && !hasSample() && head.length <= LIMITS.lineLength) {
    const next = await chunks.next();
    if (next.done) isHeadComplete = true;
    else head += decodeChunk(peeked[peeked.push(next.value) - 1]);
    await job.yieldControl();
  }
  const prefix = head.slice(0, 2000);
  // eslint-disable-next-line no-control-regex
  const controlCount = prefix.replace(/[^\0-\x08\x0e-\x1a]/g, '').length;
  // A NUL among the first bytes indicates a binary header, even if text follows it.
  if (controlCount > 2 + prefix.length / 20 || prefix.slice(0, 8).includes('\0'))
    throw createBinaryFileError(name, prefix);
  if (isHeadComplete && !head.trim()) throw createNotRatingsError(name, 'is empty');
  if (SQL_START.test(prefix.trimStart()) && SQL_STATEMENT.test(head))
    throw createNotRatingsError(name, 'is an SQL dump: load it into its database, and export the table');
  return { name, head, isHeadComplete, chunks: prepend(peeked, chunks), getProgress };
}

/** `requested` is the `delimiter` option. It always applies if `isOnlyFile`, and otherwise only if it splits rows. */
export function openDelimited(file: TextFile, requested: string | undefined, isOnlyFile: boolean): Table {
  const { name, head, isHeadComplete } = file;
  if (head.length - Math.max(head.lastIndexOf('\n'), head.lastIndexOf('\r')) > LIMITS.lineLength)
    throw createLineLengthError(name);
  const delimiter = (isOnlyFile && requested) || detectDelimiter(head, isHeadComplete, requested);
  const sample = splitSample(head, isHeadComplete, delimiter, SAMPLE_ROWS);
  return {
    name,
    delimiter,
    sample,
    isSampleComplete: isHeadComplete && sample.length < SAMPLE_ROWS,
    scan: (sink, onProgress) => scanText(file, new RowSplitter(name, delimiter, sink), onProgress),
    rawText: file,
  };
}
