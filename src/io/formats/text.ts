import { getBOMEncoding, legacyHookDecode, TextDecoder as Decoder } from '#encoding';
import { createLineLengthError, LIMITS } from '../limits.ts';
import { concatBytes } from './source.ts';

/** The encoding of text that declares none and is not valid UTF-8. */
export const FALLBACK_ENCODING = 'windows-1252';

/** The standard name of the encoding `label`, or undefined if this runtime cannot decode it. */
export function resolveEncoding(label: string): string | undefined {
  try {
    return new TextDecoder(label).encoding;
  } catch {
    return undefined;
  }
}

/** An offset that splits no character: after the last line feed, or else after the last ASCII character. */
function findChunkEnd(bytes: Uint8Array, encoding?: string): number {
  const unitSize = encoding?.startsWith('utf-16') ? 2 : 1;
  const lowByte = encoding === 'utf-16be' ? 1 : 0;
  let asciiEnd = 0;
  for (let offset = bytes.length - (bytes.length % unitSize) - unitSize; offset >= 0; offset -= unitSize) {
    if (unitSize === 2 && bytes[offset + 1 - lowByte] !== 0) continue;
    const byte = bytes[offset + lowByte];
    if (byte === 10) return offset + unitSize;
    // In GB 18030, the byte of an ASCII digit may be inside a multibyte character.
    if (byte < 48 || (byte > 57 && byte < 128)) asciiEnd ||= offset + unitSize;
  }
  return asciiEnd;
}

/** Bytes that can be decoded independently, on any thread. */
export interface TextChunk {
  bytes: Uint8Array;
  /** Undefined if none is declared. `onFallback` is then called if `bytes` is not valid UTF-8. */
  encoding?: string;
  onFallback?(): void;
  /** Cached by `decodeChunk`. */
  text?: string;
}

function decodeBytes({ bytes, encoding, onFallback }: TextChunk): string {
  if (encoding && !/^(utf-|windows-1252)/.test(encoding)) return new TextDecoder(encoding).decode(bytes);
  // Some releases of Node decode Windows-1252 incorrectly, so the common encodings go through a library.
  if (encoding) return legacyHookDecode(bytes, encoding);
  try {
    return new Decoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    onFallback?.();
    return legacyHookDecode(bytes, FALLBACK_ENCODING);
  }
}

export const decodeChunk = (chunk: TextChunk): string => (chunk.text ??= decodeBytes(chunk));

/** Concatenates two views, without a copy if they are adjacent in one buffer. */
const joinViews = (first: Uint8Array, second: Uint8Array): Uint8Array =>
  first.buffer === second.buffer && first.byteOffset + first.length === second.byteOffset
    ? new Uint8Array(first.buffer, first.byteOffset, first.length + second.length)
    : concatBytes([first, second]);

/** Splits `blocks` at character boundaries. A byte-order mark takes precedence over `encodingLabel`. */
export async function* splitTextChunks(
  name: string,
  blocks: AsyncIterable<Uint8Array>,
  encodingLabel?: string,
  onFallback?: () => void,
): AsyncGenerator<TextChunk, void> {
  let encoding: string | undefined;
  let tail: Uint8Array | undefined;
  for await (const block of blocks) {
    if (!tail) encoding = getBOMEncoding(block) ?? (encodingLabel && resolveEncoding(encodingLabel));
    const bytes = tail ? joinViews(tail, block) : block;
    const end = findChunkEnd(bytes, encoding);
    const tailLength = bytes.length - end;
    // A view of `block` is preferred, because the next block may be adjacent to it.
    tail = tailLength <= block.length ? block.subarray(block.length - tailLength) : bytes.subarray(end);
    if (tailLength > LIMITS.lineLength) throw createLineLengthError(name);
    yield { bytes: bytes.subarray(0, end), encoding, onFallback };
  }
  yield { bytes: tail ?? new Uint8Array(), encoding, onFallback };
}

export interface TextFile {
  name: string;
  /** The start of the text, from which the format is detected. */
  head: string;
  /** Whether `head` is the entire text. */
  isHeadComplete: boolean;
  /** All chunks, including those of `head`. Single use. */
  chunks: AsyncIterable<TextChunk>;
  /** The fraction of the file that has been read. */
  getProgress(): number;
}

/** Removes leading comments and an opening Markdown code fence. */
export const stripPreamble = (text: string): string => text.replace(/^(\s*(```|\/\/|#).*){0,20}\s*/, '');

export const isJson = (text: string): boolean => /^(\[\s*[{[\]]|\{\s*["}])/.test(stripPreamble(text));
