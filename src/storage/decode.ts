/** Reads a model file. Nothing in it is trusted, and no kernel runs before all of it is validated. */
import { CovarecError, quoteText } from '../errors.ts';
import { concatBytes, iterateStream, type ByteSource } from '../io/formats/source.ts';
import { createDense, roundUp } from '../linalg/matrix.ts';
import { assertValid } from '../models/schema.ts';
import type { TrainedModel } from '../pipeline/served-model.ts';
import type { Job } from '../runtime/job.ts';
import type { ArrayType, NumberArray } from '../runtime/scope.ts';
import { fromBytePlanes, viewBytes } from './byte-planes.ts';
import { computeChecksum } from './checksum.ts';
import { ARRAY_TYPES, isModelFile, MAX_BYTES, OFFSETS, VERSION } from './layout.ts';
import type { ArrayName, Placeholder } from './layout.ts';
import { migrateModel } from './migrate.ts';
import { fromStoredModel } from './stored-keys.ts';
import { validateModel } from './validate.ts';

/** `check` gets the size so far and the first chunk, and stops the reading by throwing. */
async function readChunks(
  job: Job,
  source: ByteSource['chunks'],
  check: (size: number, firstChunk: Uint8Array) => void,
): Promise<Uint8Array> {
  const chunks = [];
  let size = 0;
  for await (const chunk of source) {
    chunks.push(chunk);
    check((size += chunk.length), chunks[0]);
    await job.yieldControl();
  }
  return concatBytes(chunks);
}

function getArrayType(name: ArrayName): ArrayType<NumberArray> {
  assertValid(Object.hasOwn(ARRAY_TYPES, name), 'an array type');
  return ARRAY_TYPES[name];
}

/** Replaces the placeholders in `tree`, in order, by arrays that are copied from `bytes`. */
function resolvePlaceholders(job: Job, tree: unknown, bytes: Uint8Array, hasBytePlanes: boolean): object {
  let end = 0;
  const readArray = (name: ArrayName, rows: number, columns = 1): NumberArray => {
    const [Type, start] = [getArrayType(name), roundUp(end, 8)];
    end = start + rows * columns * Type.BYTES_PER_ELEMENT;
    assertValid(rows >>> 0 === rows && columns >>> 0 === columns && end <= bytes.length, 'an array size');
    const array = new Type(new ArrayBuffer(end - start), 0, rows * columns);
    if (hasBytePlanes) fromBytePlanes(array, bytes.subarray(start, end));
    else viewBytes(array).set(bytes.subarray(start, end));
    return array;
  };
  const readTensor = (node: Placeholder): object => {
    if (node.$ !== 'matrix')
      return job.copy(getArrayType(node.$), readArray(node.storedAs ?? node.$, node.length));
    const { rows, columns } = node;
    const [values, matrix] = [readArray('f32', rows, columns), createDense(job, rows, columns)];
    if (matrix.stride === columns) matrix.data.set(values);
    else
      for (let row = 0; row < rows; row++)
        matrix.data.set(values.subarray(row * columns, (row + 1) * columns), row * matrix.stride);
    return matrix;
  };
  const visitNode = (node: unknown): unknown => {
    if (typeof node !== 'object' || !node) return node;
    if (Array.isArray(node)) return node.map(visitNode);
    if ('$' in node) return readTensor(node as Placeholder);
    // Only a placeholder may make a matrix, so that its sizes are integers and its padding is zero.
    assertValid(!('stride' in node), 'a matrix');
    return Object.fromEntries(Object.entries(node).map(([key, value]) => [key, visitNode(value)]));
  };
  return visitNode(tree) as object;
}

function inflateBytes(job: Job, bytes: Uint8Array, maxBytes: number): Promise<Uint8Array> {
  const stream = new Blob([bytes.slice()]).stream().pipeThrough(new DecompressionStream('deflate'));
  return readChunks(job, iterateStream(stream), (size) => assertValid(size <= maxBytes, 'the inflated size'));
}

export async function decodeModel(job: Job, { name, chunks }: ByteSource): Promise<TrainedModel> {
  const rejectFile = (cause: string, suggestion = 'Copy or save it again.'): never => {
    throw new CovarecError('BAD_MODEL_FILE', `${quoteText(name)} ${cause}. ${suggestion}`);
  };
  const rejectSignature = (): never =>
    rejectFile('is not a covarec model', 'Make one with model.save() or covarec train -o.');
  try {
    const file = await readChunks(job, chunks, (size, firstChunk) => {
      if (size > MAX_BYTES.file || (firstChunk.length >= OFFSETS.version && !isModelFile(firstChunk)))
        rejectSignature();
    });
    if (!isModelFile(file)) rejectSignature();
    if (file.length < OFFSETS.manifest) rejectFile('is cut short');
    const readField = (offset: number): number =>
      new DataView(file.buffer, file.byteOffset).getUint32(offset, true);
    const [version, fileBytes] = [OFFSETS.version, OFFSETS.fileBytes].map(readField);
    if (version > VERSION) rejectFile(`has the newer format version ${version}`, 'Update covarec.');
    if (file.length < fileBytes) rejectFile(`is cut short: it has ${file.length} of ${fileBytes} bytes`);
    const checksum = await computeChecksum(job, file.subarray(OFFSETS.fileBytes), version);
    if (version < 1 || readField(OFFSETS.checksum) !== checksum)
      rejectFile('was altered: its checksum does not match');

    const manifestEnd = OFFSETS.manifest + readField(OFFSETS.manifestBytes);
    const manifest = await inflateBytes(
      job,
      file.subarray(OFFSETS.manifest, manifestEnd),
      MAX_BYTES.manifest,
    );
    const { model, deflated, ...metadata } = JSON.parse(new TextDecoder().decode(manifest));
    const payload = file.subarray(roundUp(manifestEnd, 8));
    const arrays = deflated ? await inflateBytes(job, payload, MAX_BYTES.arrays) : payload;
    const stored = { ...resolvePlaceholders(job, model, arrays, deflated), ...metadata };
    migrateModel(job, stored, version);
    return validateModel(job, fromStoredModel(job, stored));
  } catch (error) {
    if (error instanceof CovarecError) throw error;
    const reason = quoteText((error as Error).message);
    return rejectFile(`cannot be read: ${reason}`, 'Save it again, or update covarec.');
  }
}
