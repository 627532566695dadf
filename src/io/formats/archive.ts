import {
  BlobReader,
  WARNING_MISMATCHED_LOCAL_FILE_HEADER_FILENAME,
  ZipReader,
} from '@zip.js/zip.js/lib/zip-core-custom.js';
import { Z_BUF_ERROR, Z_NO_FLUSH, Z_OK, Z_STREAM_END, ZStream } from 'pako';
import { zlibInflate, zlibInflateInit2, zlibInflateReset } from 'pako';
import { quoteText } from '../../errors.ts';
import type { Job } from '../../runtime/job.ts';
import { createFileCountError, createLimitError, LIMITS } from '../limits.ts';
import { BLOCK_BYTES, iterateStream, readBlob, type ByteSource, type ByteStream } from './source.ts';
import { createUnreadableError } from './table.ts';

/** zlib's `windowBits` for a gzip stream. */
const GZIP_WINDOW_BITS = 31;
/** Directories, and the files that operating systems add. */
const HIDDEN_PATH = /\/$|(^|\/)(\.[^/.][^/]*$|__MACOSX\/)/;

function rejectArchive(name: string): never {
  throw createUnreadableError(
    name,
    'is an archive that is damaged, truncated, encrypted or of an unsupported type',
  );
}

function checkUnpackedSize(name: string, byteCount: number): void {
  if (byteCount <= LIMITS.unpackedBytes) return;
  const suggestion = 'Extract it, and pass only the ratings.';
  throw createLimitError(quoteText(name), LIMITS.unpackedBytes, 'uncompressed bytes', suggestion);
}

/** Uses pako because browsers' DecompressionStream rejects multi-member files and zero padding. */
async function* inflateGzip({ name, chunks }: ByteSource): ByteStream {
  const stream = new ZStream();
  zlibInflateInit2(stream, GZIP_WINDOW_BITS);
  let status: number = Z_OK;
  for await (const input of chunks) {
    Object.assign(stream, { input, next_in: 0, avail_in: input.length });
    while (stream.avail_in > 0 || (status === Z_OK && stream.avail_out === 0)) {
      if (status === Z_STREAM_END) {
        for (; stream.avail_in > 0 && input[stream.next_in] === 0; stream.next_in++) stream.avail_in--;
        if (stream.avail_in === 0) break;
        zlibInflateReset(stream);
      }
      const output = new Uint8Array(BLOCK_BYTES);
      Object.assign(stream, { output, next_out: 0, avail_out: output.length });
      status = zlibInflate(stream, Z_NO_FLUSH);
      if (status !== Z_OK && status !== Z_STREAM_END && status !== Z_BUF_ERROR) rejectArchive(name);
      yield output.subarray(0, stream.next_out);
    }
  }
  if (status !== Z_STREAM_END) rejectArchive(name);
}

/** Opens the archives of one call, and applies `LIMITS.unpackedBytes` to their total. */
export class ArchiveReader {
  private unpackedBytes = 0;
  private readonly streams: ByteStream[] = [];

  constructor(private readonly job: Job) {}

  gunzip(source: ByteSource): ByteStream {
    return this.trackStream(source.name, inflateGzip(source));
  }

  /** The entries of a zip archive. They stay compressed in memory until they are read. */
  async unzip({ name, chunks }: ByteSource): Promise<ByteSource[]> {
    const blob = await readBlob(this.job, chunks, (size) => checkUnpackedSize(name, size));
    const reader = new ZipReader(new BlobReader(blob), {
      useWebWorkers: false,
      checkCrc32: true,
      // Some writers' local headers differ harmlessly from the central directory, so this is only a warning.
      checkLocalDirectory: false,
      checkLocalFilename: true,
    });
    // Strict mode detects a central directory with missing entries. File names are never used as paths.
    const directory = reader.getEntriesGenerator({
      strictness: 'strict',
      maxAppendedDataSize: 65_535,
      filenameValidation: 'tolerant',
    });
    const files: ByteSource[] = [];
    let declaredSize = 0;
    for (let next; !(next = await directory.next().catch(() => rejectArchive(name))).done;) {
      const entry = next.value;
      checkUnpackedSize(name, (declaredSize += entry.uncompressedSize));
      await this.job.yieldControl();
      if (entry.directory) {
        if (entry.uncompressedSize > 0) rejectArchive(name);
        continue;
      }
      const extractEntry = async function* (): ByteStream {
        const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
        const controller = new AbortController();
        const extraction = entry.getData(writable).catch((error) => controller.abort(error));
        try {
          yield* iterateStream(readable.pipeThrough(new TransformStream(), controller));
          await extraction;
          controller.signal.throwIfAborted();
        } catch {
          rejectArchive(name);
        }
        // The checksum does not cover the file name, which decides whether the file is read.
        if (entry.warnings?.some(({ reason }) => reason === WARNING_MISMATCHED_LOCAL_FILE_HEADER_FILENAME))
          rejectArchive(name);
      };
      const chunks = this.trackStream(name, extractEntry());
      if (HIDDEN_PATH.test(entry.filename)) continue;
      if (files.push({ name: entry.filename, size: entry.uncompressedSize, chunks }) > LIMITS.archiveEntries)
        throw createFileCountError(LIMITS.archiveEntries);
    }
    return files;
  }

  /** Drains every stream to check its checksum, because corruption may be why a file was not recognized. */
  async verifyChecksums(): Promise<void> {
    for (const stream of this.streams.splice(0).reverse()) while (!(await stream.next()).done);
  }

  private trackStream(name: string, blocks: ByteStream): ByteStream {
    const stream = this.countBytes(name, blocks);
    this.streams.push(stream);
    return stream;
  }

  private async *countBytes(name: string, blocks: ByteStream): ByteStream {
    for await (const block of blocks) {
      checkUnpackedSize(name, (this.unpackedBytes += block.length));
      await this.job.yieldControl();
      yield block;
    }
  }
}
