import { iterateStream, type ByteSource } from '../io/formats/source.ts';
import { CovarecError, quoteText } from '../errors.ts';
import type { Context, Host } from './context.ts';

/** A file, in a form that can be sent to the worker. */
export type FileLocation = { name: string } & (
  { blob: Blob } | { bytes: Uint8Array } | { url: string } | { path: string }
);

const SLICE_BYTES = 1 << 21;

type OpenFile = Omit<ByteSource, 'name'>;

async function openUrl(url: string): Promise<OpenFile> {
  const createError = (cause: string): CovarecError =>
    new CovarecError(
      'FETCH_FAILED',
      `Could not fetch ${url}: ${cause}. Download the file and open that instead.`,
    );
  const response = await fetch(url).catch(() => {
    throw createError('the server cannot be reached, or does not let other sites read it');
  });
  if (!response.ok || !response.body) throw createError(`the server answered ${response.status}`);
  return {
    size: Number(response.headers.get('content-length')) || undefined,
    chunks: iterateStream(response.body),
  };
}

/** Prefetches each slice while the previous one is parsed. `blob.stream()` stalls the reader on small chunks. */
async function* readBlobSlices(blob: Blob): AsyncGenerator<Uint8Array> {
  const readSlice = (offset: number): Promise<ArrayBuffer> =>
    blob.slice(offset, offset + SLICE_BYTES).arrayBuffer();
  for (let offset = 0, next = readSlice(0); offset < blob.size;) {
    const bytes = new Uint8Array(await next);
    // A rejection is reported if and when it is awaited.
    (next = readSlice((offset += SLICE_BYTES))).catch(() => {});
    yield bytes;
  }
}

async function openFile(host: Host, source: Exclude<FileLocation, { bytes: Uint8Array }>): Promise<OpenFile> {
  if ('url' in source) return openUrl(source.url);
  if ('blob' in source) return { size: source.blob.size, chunks: readBlobSlices(source.blob) };
  return host.openPath!(source.path).catch(({ message }: Error) => {
    throw new CovarecError(
      'UNREADABLE_FILE',
      `Could not open ${quoteText(source.path)}: ${message.split(',')[0]}.`,
    );
  });
}

/** Opens the file when its first chunk is requested, and closes it when the iteration ends. */
export function createByteSource({ environment }: Context, location: FileLocation): ByteSource {
  const name = location.name || 'input';
  if ('bytes' in location) return { name, size: location.bytes.length, chunks: [location.bytes] };
  async function* readChunks(location: Parameters<typeof openFile>[1]): AsyncGenerator<Uint8Array> {
    const file = await openFile(environment.host!, location);
    source.size = file.size;
    try {
      yield* file.chunks;
    } catch (error) {
      throw new CovarecError(
        'url' in location ? 'FETCH_FAILED' : 'UNREADABLE_FILE',
        `Reading ${quoteText(name)} failed (${(error as Error).message}). Check that it is a file and still there, then try again.`,
      );
    }
  }
  const source: ByteSource = { name, chunks: readChunks(location) };
  return source;
}
