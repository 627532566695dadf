import { CovarecError, quoteText } from '../../errors.ts';
import type { Job } from '../../runtime/job.ts';
import type { ReadOptions } from '../../types/ratings.ts';
import { createFileCountError, createLimitError, LIMITS } from '../limits.ts';
import type { ArchiveReader } from './archive.ts';
import { BLOCK_BYTES, prepend, splitIntoBlocks, type ByteSource, type ByteStream } from './source.ts';
import { createNotRatingsError, type Table } from './table.ts';
import { openDelimited, openText } from './text-table.ts';
import { FALLBACK_ENCODING, isJson, splitTextChunks, type TextFile } from './text.ts';

/** Signatures of unsupported formats, so that the error can name the format. */
const UNSUPPORTED_FORMATS: [signature: RegExp, description: string][] = [
  [/^(\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF[^]{4}WEBP)/, 'an image'],
  [/^%PDF-/, 'a PDF'],
  [/^\xd0\xcf\W\xe0/, 'a legacy (.xls) or encrypted Office file'],
  [/^SQLite format/, 'an SQLite database'],
  [/^(7z\xbc\xaf|Rar!\W|BZh\d1AY|\xfd7zXZ|\(\xb5\/\xfd|[^]{257}ustar)/, 'an archive other than .zip or .gz'],
  [/^\W*<(!doctype|html|\?xml)/i, 'a web page or XML'],
];
const NETFLIX_RATINGS = /^\s*\d+:[ \t]*[\r\n]/;
const NETFLIX_TITLES = /^\d+,(\d{4}|NULL),/;

type TextOptions = Pick<ReadOptions, 'delimiter' | 'encoding'>;

/** A file that holds no table. */
export interface RejectedFile {
  name: string;
  error: CovarecError;
}

/** A file whose first block has been read, after any gzip decompression. */
interface PeekedFile extends ByteSource {
  chunks: ByteStream;
  /** The first bytes, one character each. */
  signature: string;
  /** The number of enclosing archives. */
  depth: number;
  getProgress(): number;
}

/** The same for all files of a numbered series, such as mv_0001.txt and mv_0002.txt. */
const getSeriesKey = (name: string): string => name.replace(/\d+/g, '0');

/**
 * Turns files into tables, detecting each format by content. Only the head of a text file is read until it is scanned.
 * The less common formats are imported on demand, to keep them out of the page's first download.
 */
class TableOpener {
  readonly tables: Table[] = [];
  readonly rejectedFiles: RejectedFile[] = [];
  archiveReader?: ArchiveReader;
  private readonly streams: ByteStream[] = [];
  /** For each series of Netflix Prize files, functions that open the files after its first. */
  private readonly series = new Map<string, (() => Promise<TextFile>)[]>();

  constructor(
    private readonly job: Job,
    private readonly options: TextOptions,
  ) {}

  async openAll(sources: (ByteSource | Table)[], depth = 0): Promise<void> {
    for (const source of sources) {
      if ('sample' in source) {
        this.tables.push(source);
        continue;
      }
      if (this.tables.length + this.rejectedFiles.length >= LIMITS.files) throw createFileCountError();
      const series = this.series.get(getSeriesKey(source.name));
      try {
        if (series) series.push(async () => this.readHead(await this.peekFile(source, depth)));
        else await this.openFile(await this.peekFile(source, depth), sources.length === 1);
      } catch (error) {
        if (!(error instanceof CovarecError && error.code === 'NOT_RATINGS')) throw error;
        this.rejectedFiles.push({ name: source.name, error });
      }
    }
  }

  /** Closes the files and downloads that were not read to their end. */
  async close(): Promise<void> {
    await Promise.allSettled(this.streams.map((stream) => stream.return()));
  }

  private async loadArchiveReader(): Promise<ArchiveReader> {
    const { ArchiveReader } = await import('./archive.ts');
    return (this.archiveReader ??= new ArchiveReader(this.job));
  }

  private async peekFile(source: ByteSource, depth: number): Promise<PeekedFile> {
    const { name } = source;
    if (depth > LIMITS.archiveDepth)
      throw createLimitError(quoteText(name), LIMITS.archiveDepth, 'nested archives', 'Extract it first.');
    let bytesRead = 0;
    const blocks = (async function* (): ByteStream {
      for await (const block of splitIntoBlocks(source.chunks, BLOCK_BYTES)) {
        bytesRead += block.length;
        yield block;
      }
    })();
    // If the size is unknown, progress approaches 1 asymptotically.
    const getProgress = (): number => Math.min(1, bytesRead / (source.size || bytesRead + 3e7));
    this.streams.push(blocks);
    await this.job.yieldControl();
    const firstBlock = (await blocks.next()).value ?? new Uint8Array();
    const chunks = prepend([firstBlock], blocks);
    const signature = String.fromCharCode(...firstBlock.subarray(0, 300));
    if (!signature.startsWith('\x1f\x8b')) return { name, chunks, signature, depth, getProgress };
    const decompressed = (await this.loadArchiveReader()).gunzip({ name, chunks });
    return { ...(await this.peekFile({ name, chunks: decompressed }, depth + 1)), getProgress };
  }

  private readHead({ name, chunks, getProgress }: PeekedFile, onFallback?: () => void): Promise<TextFile> {
    const textChunks = splitTextChunks(name, chunks, this.options.encoding, onFallback);
    return openText(this.job, name, textChunks, getProgress);
  }

  private async openFile(file: PeekedFile, isOnlyFile: boolean): Promise<void> {
    const { name, signature } = file;
    if (signature.startsWith('PK\x03\x04') || signature.startsWith('PK\x05\x06')) return this.openZip(file);
    if (/^PAR1\W/.test(signature))
      return void this.tables.push(await (await import('./parquet.ts')).openParquet(this.job, file));
    const unsupported = UNSUPPORTED_FORMATS.find(([pattern]) => pattern.test(signature));
    if (unsupported) throw createNotRatingsError(name, `is ${unsupported[1]}`);
    // The first invalid UTF-8 may be decoded before the table is created, or during its scan.
    const table: Partial<Table> = {};
    const textFile = await this.readHead(file, () => (table.guessedEncoding = FALLBACK_ENCODING));
    this.tables.push(Object.assign(table, await this.openTextTable(textFile, isOnlyFile)));
  }

  private async openZip(file: PeekedFile): Promise<void> {
    const { name } = file;
    const entries = await (await this.loadArchiveReader()).unzip(file);
    if (entries.some((entry) => entry.name === 'xl/workbook.xml')) {
      const { openWorkbook } = await import('./workbook.ts');
      return void this.tables.push(...(await openWorkbook(this.job, name, entries)));
    }
    if (entries.length === 0) throw createNotRatingsError(name, 'is an empty archive');
    if (entries.some((entry) => /^(mimetype|\[Content_Types\]\.xml)$/.test(entry.name)))
      throw createNotRatingsError(name, 'is an office document other than an .xlsx workbook');
    return this.openAll(entries, file.depth + 1);
  }

  private async openTextTable(file: TextFile, isOnlyFile: boolean): Promise<Table> {
    const { name, head } = file;
    if (isJson(head)) return (await import('./json.ts')).openJson(this.job, file);
    if (/^\s*%+MatrixMarket/i.test(head)) return (await import('./line-formats.ts')).openMatrixMarket(file);
    if (NETFLIX_RATINGS.test(head)) {
      const laterFiles: (() => Promise<TextFile>)[] = [];
      const table = (await import('./line-formats.ts')).openNetflixRatings(file, laterFiles);
      if (/\d/.test(name)) this.series.set(getSeriesKey(name), laterFiles);
      return table;
    }
    if (/titles/i.test(name) && head.split(/[\r\n]+/, 50).every((line) => !line || NETFLIX_TITLES.test(line)))
      return (await import('./line-formats.ts')).openNetflixTitles(file);
    return openDelimited(file, this.options.delimiter, isOnlyFile);
  }
}

/** Opens `sources` as tables, awaits `callback`, verifies the archives' checksums, and closes the files. */
export async function openTables<T>(
  job: Job,
  sources: (ByteSource | Table)[],
  options: TextOptions,
  callback: (tables: Table[], rejectedFiles: RejectedFile[]) => Promise<T>,
): Promise<T> {
  const opener = new TableOpener(job, options);
  try {
    await opener.openAll(sources);
    const result = await callback(opener.tables, opener.rejectedFiles);
    await opener.archiveReader?.verifyChecksums();
    return result;
  } finally {
    await opener.close();
  }
}
