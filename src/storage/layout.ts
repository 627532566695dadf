/** The fixed parts of a model file, which docs/model-format.md describes. */

/** The first byte begins no UTF-8 text, so no ratings file is mistaken for a model. */
export const SIGNATURE = '\x89covarec';
export const VERSION = 3;

/** The byte offset of each 32-bit header field, and of the manifest. */
export const OFFSETS = { version: 8, checksum: 12, fileBytes: 16, manifestBytes: 20, manifest: 24 };

/** `manifest` and `arrays` limit the inflated sizes. */
export const MAX_BYTES = { file: 2 ** 31 - 1, manifest: 2 ** 28, arrays: 2 ** 30 };

export const ARRAY_TYPES = {
  u8: Uint8Array,
  u16: Uint16Array,
  u32: Uint32Array,
  i32: Int32Array,
  f32: Float32Array,
  f64: Float64Array,
};
export type ArrayName = keyof typeof ARRAY_TYPES;

/** Stands in the manifest for the next array in the file. */
export type Placeholder =
  { $: 'matrix'; rows: number; columns: number } | { $: ArrayName; length: number; storedAs?: ArrayName };

/**
 * Whether a file is a saved model.
 *
 * @param firstBytes - At least the file's first 8 bytes.
 */
export const isModelFile = (firstBytes: Uint8Array): boolean =>
  String.fromCharCode(...firstBytes.subarray(0, SIGNATURE.length)) === SIGNATURE;
