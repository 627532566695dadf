/** The settings to try, and a model file unpacked and packed as docs/model-format.md describes it. */
import { deflateSync, gzipSync, inflateSync } from 'node:zlib';
import { describeOptions } from '../../src/index.ts';
import { VERSION } from '../../src/storage/layout.ts';

/** Every method with its defaults, and the settings that lead to other formats or tensors. */
export const SETTINGS = [
  ...(await describeOptions()).methods.map(({ name }) => ({ method: name })),
  { reduction: 'nmf', rank: 5, neighbors: 4, minRating: 3 },
  { formulation: 'user', rank: 6, unknownWeight: 0.3 },
  { formulation: 'user', reduction: 'nmf', rank: 3 },
];
export const USER_NEIGHBORS = { formulation: 'user', rank: 6, neighbors: 15 };

const alignSize = (size) => 8 * Math.ceil(size / 8);

/** Changes each array from byte planes, with delta-coded integers, to its values or back. */
function convertBytePlanes(file, isDecoding) {
  for (const { view } of listArrays(file)) {
    const { length, BYTES_PER_ELEMENT: width } = view;
    const isDeltaCoded = view instanceof Uint16Array || view instanceof Uint32Array;
    if (isDeltaCoded && !isDecoding)
      for (let index = length - 1; index > 0; index--) view[index] -= view[index - 1];
    const bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
    const [rows, columns] = isDecoding ? [width, length] : [length, width];
    bytes
      .slice()
      .forEach((byte, index) => (bytes[(index % columns) * rows + Math.floor(index / columns)] = byte));
    if (isDeltaCoded && isDecoding)
      for (let index = 1; index < length; index++) view[index] += view[index - 1];
  }
  return file;
}

/** The manifest, and the arrays decoded. `layout` is the manifest as it was. */
export function unpackFile(bytes) {
  const file = Buffer.from(bytes);
  const end = 24 + file.readUInt32LE(20);
  const [manifest, rest] = [JSON.parse(inflateSync(file.subarray(24, end))), file.subarray(alignSize(end))];
  const numbers = new Uint8Array(manifest.deflated ? inflateSync(rest) : rest);
  const unpacked = { manifest, numbers, layout: structuredClone(manifest) };
  return manifest.deflated ? convertBytePlanes(unpacked, true) : unpacked;
}

/** A file with a correct header, whatever it holds. */
export function packFile({ manifest, numbers, layout }, version = VERSION) {
  // Version 2 has the learned model at the root.
  if (version === 2)
    manifest = { ...manifest, model: { ...manifest.model, fitted: manifest.model.fitted.members[0] } };
  const deflated = deflateSync(typeof manifest === 'string' ? manifest : JSON.stringify(manifest));
  const rest = layout?.deflated
    ? deflateSync(convertBytePlanes({ manifest: layout, numbers: numbers.slice() }, false).numbers)
    : numbers;
  const file = Buffer.concat([Buffer.alloc(24 + alignSize(deflated.length)), rest]);
  file.write('\x89covarec', 'latin1');
  file.writeUInt32LE(version, 8);
  file.writeUInt32LE(file.length, 16);
  file.writeUInt32LE(deflated.length, 20);
  deflated.copy(file, 24);
  // A gzip stream ends in the CRC-32 and the size of what it holds.
  const zipped = gzipSync(file.subarray(16), { level: 0 });
  zipped.copy(file, 12, zipped.length - 8, zipped.length - 4);
  if (version >= 3) file[12] ^= version;
  return new Uint8Array(file);
}

const TYPES = { u8: Uint8Array, u16: Uint16Array, u32: Uint32Array, i32: Int32Array, f64: Float64Array };

/** Every placeholder of an unpacked file, with its path and a view of its numbers. */
export function listArrays({ manifest, numbers }) {
  const arrays = [];
  let index = numbers.byteOffset;
  const visitNode = (node, path) => {
    if (!node?.$) {
      if (node && typeof node === 'object') for (const key in node) visitNode(node[key], `${path}.${key}`);
      return;
    }
    const Type = TYPES[node.storedAs ?? node.$] ?? Float32Array;
    const view = new Type(numbers.buffer, index, node.length ?? node.rows * node.columns);
    index += alignSize(view.byteLength);
    arrays.push({ path, node, view });
  };
  visitNode(manifest.model, 'model');
  return arrays;
}
