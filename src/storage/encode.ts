import { deflate, Z_RLE } from 'pako';
import { createOptionError } from '../notes.ts';
import { getRow, isDense, roundUp, type Dense } from '../linalg/matrix.ts';
import type { TrainedModel } from '../pipeline/served-model.ts';
import type { Job } from '../runtime/job.ts';
import type { NumberArray } from '../runtime/scope.ts';
import { toBytePlanes, viewBytes } from './byte-planes.ts';
import { computeChecksum } from './checksum.ts';
import { ARRAY_TYPES, MAX_BYTES, OFFSETS, SIGNATURE, VERSION } from './layout.ts';
import type { ArrayName, Placeholder } from './layout.ts';
import { toStoredModel } from './stored-keys.ts';

function removePadding(matrix: Dense): Float32Array {
  const { rows, columns, stride, data } = matrix;
  if (stride === columns) return data.subarray(0, rows * columns);
  const values = new Float32Array(rows * columns);
  for (let row = 0; row < rows; row++) values.set(getRow(matrix, row), row * columns);
  return values;
}

function fitsUint16(array: Uint32Array): boolean {
  for (let index = 0; index < array.length; index++) if (array[index] > 0xffff) return false;
  return true;
}

/** Returns the placeholder of an array or a matrix, and its values as they are stored. */
function toStoredArray(value: Dense | NumberArray): [Placeholder, NumberArray] {
  if (isDense(value))
    return [{ $: 'matrix', rows: value.rows, columns: value.columns }, removePadding(value)];
  const $ = (Object.keys(ARRAY_TYPES) as ArrayName[]).find((name) => value instanceof ARRAY_TYPES[name])!;
  return value instanceof Uint32Array && fitsUint16(value)
    ? [{ $, length: value.length, storedAs: 'u16' }, new Uint16Array(value)]
    : [{ $, length: value.length }, value];
}

function checkSize(subject: string, bytes: number, maxBytes: number): void {
  const cause = `${subject} would take ${bytes} bytes, and a model file allows ${maxBytes}. Raise `;
  if (bytes > maxBytes)
    throw createOptionError('LIMIT_EXCEEDED', [cause, { option: 'minRaters' }, ', or lower the rank.']);
}

/** Concatenates `blocks` from `offset` on, each at a multiple of 8. The last is not padded. */
async function concatAligned(
  job: Job,
  blocks: Uint8Array[],
  offset: number,
  maxBytes: number,
): Promise<Uint8Array> {
  const size = blocks.reduce((end, block) => roundUp(end, 8) + block.length, offset);
  checkSize('This model', size, maxBytes);
  const bytes = new Uint8Array(size);
  for (const block of blocks) {
    bytes.set(block, offset);
    offset = roundUp(offset + block.length, 8);
    await job.yieldControl();
  }
  return bytes;
}

export async function encodeModel(job: Job, trained: TrainedModel): Promise<Uint8Array> {
  const { info, items, catalog, newItems, users, ...model } = toStoredModel(job, trained);
  // A public file is optimized for its download size, and a private one for opening quickly.
  const deflated = !model.histories;

  let blocks: Uint8Array[] = [];
  const json = JSON.stringify({ info, items, catalog, newItems, users, deflated, model }, (_, value) => {
    if (!ArrayBuffer.isView(value) && !isDense(value)) return value;
    const [placeholder, array] = toStoredArray(value as Dense | NumberArray);
    blocks.push(deflated ? toBytePlanes(array) : viewBytes(array));
    return placeholder;
  });
  const manifest = new TextEncoder().encode(json);
  checkSize('The ids and titles', manifest.length, MAX_BYTES.manifest);
  // Unlike CompressionStream, pako gives the same bytes on every platform. Byte planes have runs but few other matches.
  if (deflated)
    blocks = [deflate(await concatAligned(job, blocks, 0, MAX_BYTES.arrays), { strategy: Z_RLE })];
  blocks.unshift(deflate(manifest));

  const file = await concatAligned(job, blocks, OFFSETS.manifest, MAX_BYTES.file);
  file.set(Array.from(SIGNATURE, (letter) => letter.charCodeAt(0)));
  const header = new DataView(file.buffer);
  header.setUint32(OFFSETS.version, VERSION, true);
  header.setUint32(OFFSETS.fileBytes, file.length, true);
  header.setUint32(OFFSETS.manifestBytes, blocks[0].length, true);
  header.setUint32(
    OFFSETS.checksum,
    await computeChecksum(job, file.subarray(OFFSETS.fileBytes), VERSION),
    true,
  );
  return file;
}
