import { quoteText } from '../../errors.ts';
import type { Job } from '../../runtime/job.ts';
import { createJsonDepthError, createLimitError, createLineLengthError, LIMITS } from '../limits.ts';
import { convertDocument } from './json-document.ts';
import { RecordFlattener, sampleRecords } from './json-rows.ts';
import { createNotRatingsError, createUnreadableError, SAMPLE_ROWS, scanText } from './table.ts';
import type { RowSink, Splitter, Table } from './table.ts';
import { decodeChunk, stripPreamble, type TextFile } from './text.ts';

/** Matches strings, to skip them, and integers with more digits than a double preserves. */
const LONG_INTEGER = /"[^"\\]*(?:\\.[^"\\]*)*"|(?<![\d.eE+-])(-?\d{16,})(?![\d.eE])/g;

/** Parses long integers as strings. Returns undefined for invalid JSON. */
function parseJson(text: string): object | undefined {
  const lossless = /\d{16}/.test(text)
    ? text.replace(LONG_INTEGER, (match, digits?: string) => (digits ? `"${digits}"` : match))
    : text;
  try {
    return JSON.parse(lossless) as object;
  } catch {
    return undefined;
  }
}

/**
 * Finds record boundaries, so that JSON.parse receives one record at a time. Records are the lines of JSON Lines, or
 * the objects in an array, which may be nested in an object.
 */
class RecordSplitter implements Splitter {
  private readonly isJsonLines: boolean;
  private readonly hasRecordArray: boolean;
  private readonly openBrackets: number[] = [];
  /** The number of brackets that enclose the current record, or -1 between records. */
  private recordDepth = -1;
  private isInString = false;
  private isEscaped = false;
  private line = 1;
  private recordLine = 1;
  private pendingText = '';

  constructor(
    private readonly file: TextFile,
    private readonly sink: RowSink,
    readonly flattener = new RecordFlattener(sink),
  ) {
    const body = stripPreamble(file.head);
    this.isJsonLines = /^\{.*\}[ \t]*[\r\n]\s*\{/.test(body);
    this.hasRecordArray = !this.isJsonLines && /^\[|:\s*\[\s*\{/.test(body);
  }

  push(text: string): void {
    const { openBrackets, file } = this;
    let start = 0;
    // Character codes: 10 is LF, 34 is ", 92 is \, 91 and 93 are [ and ], 123 and 125 are { and }.
    for (let offset = 0; offset < text.length; offset++) {
      const code = text.charCodeAt(offset);
      if (code === 10) {
        if (this.isJsonLines) this.endLine();
        this.line++;
      } else if (this.isEscaped) this.isEscaped = false;
      else if (code === 34) this.isInString = !this.isInString && openBrackets.length > 0;
      else if (this.isInString) this.isEscaped = code === 92;
      else if (code === 123 || code === 91) {
        if (this.recordDepth < 0 && code === 123 && (!this.hasRecordArray || openBrackets.at(-1) === 91))
          [this.recordDepth, this.recordLine, start] = [openBrackets.length, this.line, offset];
        if (openBrackets.push(code) > LIMITS.jsonDepth) throw createJsonDepthError(file.name, this.line);
      } else if (code === 125 || code === 93) {
        openBrackets.pop();
        if (openBrackets.length === this.recordDepth)
          this.emitRecord(this.pendingText + text.slice(start, offset + 1));
      }
    }
    if (this.recordDepth >= 0) this.pendingText += text.slice(start);
    if (this.pendingText.length > LIMITS.lineLength) throw createLineLengthError(file.name, this.line);
  }

  end(): void {
    if (this.isJsonLines) this.endLine();
    if (this.openBrackets.length > 0)
      throw createUnreadableError(this.file.name, `is JSON that is truncated at line ${this.line}`);
  }

  /** In JSON Lines, a record that is not closed on its line is rejected. */
  private endLine(): void {
    if (this.openBrackets.length > 0) this.emitRecord('');
    this.openBrackets.length = 0;
    this.isInString = this.isEscaped = false;
  }

  private emitRecord(text: string): void {
    const record = parseJson(text);
    this.recordDepth = -1;
    this.pendingText = '';
    if (record) this.flattener.addRecord(record, this.recordLine);
    else this.sink.rejectRow(this.recordLine, 'invalid JSON');
  }
}

/** Whether `text` must be parsed in full: an array of row arrays, or one object with no array of records. */
function isDocument(text: string): boolean {
  if (text.startsWith('[')) return /^\[\s*\[\s*[^\s[\]{]/.test(text);
  if (/\}\s*\{\s*"/.test(text) || /^\{.*[\r\n]+\{/.test(text)) return false;
  return /^\{\s*"schema"/.test(text) || !/:\s*\[\s*\{/.test(text);
}

const exceedsDepth = (value: unknown, maxDepth: number): boolean =>
  typeof value === 'object' &&
  value !== null &&
  (maxDepth === 0 || Object.values(value).some((child) => exceedsDepth(child, maxDepth - 1)));

async function readDocument(job: Job, { name, chunks }: TextFile): Promise<Table> {
  let text = '';
  for await (const chunk of chunks) {
    text += decodeChunk(chunk);
    if (text.length > LIMITS.jsonDocumentLength) {
      const suggestion = 'It is not a list of records. Save it as Parquet, CSV or JSON Lines.';
      throw createLimitError(quoteText(name), LIMITS.jsonDocumentLength, 'characters', suggestion);
    }
    await job.yieldControl();
  }
  const document = parseJson(stripPreamble(text).replace(/```\s*$/, ''));
  if (!document) throw createUnreadableError(name, 'is invalid or truncated JSON');
  if (exceedsDepth(document, LIMITS.jsonDepth)) throw createJsonDepthError(name);
  return convertDocument(name, document);
}

function openRecordStream(file: TextFile): Table {
  const { name, head, isHeadComplete } = file;
  const { names, sample } = sampleRecords((sink) => {
    const splitter = new RecordSplitter(file, sink);
    splitter.push(head);
    if (isHeadComplete) splitter.end();
    return splitter.flattener;
  });
  const scan: Table['scan'] = (sink, onProgress) =>
    scanText(file, new RecordSplitter(file, sink, new RecordFlattener(sink, names)), onProgress);
  return { name, names, sample, isSampleComplete: isHeadComplete && sample.length < SAMPLE_ROWS, scan };
}

export async function openJson(job: Job, file: TextFile): Promise<Table> {
  const table = isDocument(stripPreamble(file.head)) ? await readDocument(job, file) : openRecordStream(file);
  if (table.sample.length === 0 && file.isHeadComplete)
    throw createNotRatingsError(file.name, 'is JSON with no list of records');
  return table;
}
