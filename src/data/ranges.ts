import type { NumberArray } from '../runtime/scope.ts';

/** The integers in [start, end). */
export const createRange = (start: number, end: number): Uint32Array =>
  new Uint32Array(end - start).map((_, index) => start + index);

/** At most `maxCount` of `values`, evenly spaced. */
export const sampleEvenly = (values: Uint32Array, maxCount: number): Uint32Array =>
  values.length <= maxCount
    ? values
    : new Uint32Array(maxCount).map((_, index) => values[Math.floor((index * values.length) / maxCount)]);

/** New CSR rows, with the index in the source of each of their elements. */
export interface RowMapping {
  rowOffsets: Uint32Array;
  sourceIndices: Uint32Array;
}

/** Maps the source's `rows`, in that order, to consecutive rows. */
export function mapRows(sourceOffsets: Uint32Array, rows: ArrayLike<number>): RowMapping {
  const rowOffsets = new Uint32Array(rows.length + 1);
  for (let row = 0; row < rows.length; row++)
    rowOffsets[row + 1] = rowOffsets[row] + sourceOffsets[rows[row] + 1] - sourceOffsets[rows[row]];
  const sourceIndices = new Uint32Array(rowOffsets[rows.length]);
  for (let row = 0; row < rows.length; row++)
    for (let index = rowOffsets[row], source = sourceOffsets[rows[row]]; index < rowOffsets[row + 1]; index++)
      sourceIndices[index] = source++;
  return { rowOffsets, sourceIndices };
}

/** Sets `output[i]` to `source[indices[i]]`. */
export function gatherElements<T extends NumberArray>(
  source: ArrayLike<number>,
  indices: ArrayLike<number>,
  output: T,
): T {
  for (let index = 0; index < indices.length; index++) output[index] = source[indices[index]];
  return output;
}
