/** Streams and async iterables, which cannot be posted to the worker. */
import { iterateStream, concatBytes } from '../io/formats/source.ts';
import { LIMITS, createLimitError } from '../io/limits.ts';
import { createCanceledError, CovarecError } from '../errors.ts';

export type Stream = ReadableStream | AsyncIterable<unknown>;

export const isStream = (value: unknown): value is Stream =>
  value instanceof ReadableStream || Symbol.asyncIterator in Object(value);

/** Reads `stream` to its end. It yields either the bytes of a file, or records, singly or in arrays. */
export async function drainStream(stream: Stream, signal?: AbortSignal): Promise<Uint8Array | unknown[]> {
  const [chunks, records] = [[] as Uint8Array[], [] as unknown[]];
  const { bufferedBytes, streamedRecords } = LIMITS;
  let byteCount = 0;
  try {
    for await (const value of stream instanceof ReadableStream ? iterateStream(stream) : stream) {
      if (signal?.aborted) throw createCanceledError();
      if (value instanceof Uint8Array || typeof value === 'string') {
        // Copied, because a producer may reuse its buffer.
        chunks.push(typeof value === 'string' ? new TextEncoder().encode(value) : new Uint8Array(value));
        byteCount += chunks.at(-1)!.length;
      } else for (const record of Array.isArray(value) ? value : [value]) records.push(record);
      if (byteCount > bufferedBytes)
        throw createLimitError('A stream', bufferedBytes, 'bytes', 'Give it as a file.');
      if (records.length > streamedRecords)
        throw createLimitError('A stream', streamedRecords, 'records', 'Give them as a file or as columns.');
    }
  } catch (error) {
    if (error instanceof CovarecError) throw error;
    throw new CovarecError('UNREADABLE_FILE', `Reading a stream failed (${(error as Error)?.message}).`);
  }
  if (records.length > 0 && chunks.length > 0)
    throw new CovarecError('BAD_OPTION', 'A stream must give only bytes or only records.');
  return records.length > 0 ? records : concatBytes(chunks);
}
