import type { Job } from '../../runtime/job.ts';

/** A file as a single-use sequence of chunks of any size. */
export interface ByteSource {
  name: string;
  /** In bytes, if known. Used only for progress. */
  size?: number;
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

export const BLOCK_BYTES = 65_536;

export type ByteStream = AsyncGenerator<Uint8Array, void>;

/** Safari's ReadableStream is not async iterable. */
export async function* iterateStream(stream: ReadableStream<Uint8Array>): ByteStream {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    reader.cancel().catch(() => {});
  }
}

export function concatBytes(chunks: Uint8Array[]): Uint8Array {
  if (chunks.length === 1) return chunks[0];
  const bytes = new Uint8Array(chunks.reduce((length, chunk) => length + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, offset);
    offset += chunk.length;
  }
  return bytes;
}

/** Buffers `chunks` for random access. `checkSize` receives the running total of bytes, and may throw. */
export async function readBlob(
  job: Job,
  chunks: ByteSource['chunks'],
  checkSize: (byteCount: number) => void,
): Promise<Blob> {
  const blobs: Blob[] = [];
  let byteCount = 0;
  for await (const chunk of chunks) {
    checkSize((byteCount += chunk.length));
    blobs.push(new Blob([chunk as BlobPart]));
    await job.yieldControl();
  }
  return new Blob(blobs);
}

/** Yields blocks of exactly `blockSize` bytes, except the last, so that no result depends on the chunk sizes. */
export async function* splitIntoBlocks(chunks: ByteSource['chunks'], blockSize: number): ByteStream {
  const slices: Uint8Array[] = [];
  let capacity = blockSize;
  for await (const chunk of chunks) {
    for (let offset = 0; offset < chunk.length;) {
      const slice = chunk.subarray(offset, offset + capacity);
      slices.push(slice);
      offset += slice.length;
      capacity -= slice.length;
      if (capacity > 0) continue;
      yield concatBytes(slices.splice(0));
      capacity = blockSize;
    }
  }
  if (slices.length > 0) yield concatBytes(slices);
}

/** Restores the `peeked` elements to the front of the stream `rest`. */
export async function* prepend<T>(peeked: T[], rest: AsyncIterable<T>): AsyncGenerator<T, void> {
  yield* peeked;
  yield* rest;
}
