/**
 * Matrices are plain data. Their arrays are views of the WebAssembly memory, so a view's `byteOffset` is its
 * address. Views are never detached (see `runtime/heap.ts`), but a view must not outlive its scope.
 */
import type { Scope } from '../runtime/scope.ts';

/** Row-major float32. `stride` is a multiple of 4, and a row's padding is always zero. */
export interface Dense {
  rows: number;
  columns: number;
  stride: number;
  data: Float32Array;
}

/** CSR, with each row sorted by column. Row r is `rowOffsets[r]` to `rowOffsets[r + 1]`. Without values, all are 1. */
export interface Sparse {
  rows: number;
  columns: number;
  rowOffsets: Uint32Array;
  indices: Uint32Array;
  values?: Float32Array;
}

/** A sparse matrix stored both ways, so that every product gathers. */
export interface DualSparse {
  byRow: Sparse;
  /** The transpose. */
  byColumn: Sparse;
}

export const isDense = (value: unknown): value is Dense => (value as Dense | null)?.stride !== undefined;

export const roundUp = (size: number, multiple = 4): number => Math.ceil(size / multiple) * multiple;

/** A matrix of zeros. */
export function createDense(scope: Scope, rows: number, columns: number): Dense {
  const stride = roundUp(columns);
  return { rows, columns, stride, data: scope.array(Float32Array, rows * stride) };
}

/** A view of one row, without its padding. */
export function getRow(matrix: Dense, index: number): Float32Array {
  return matrix.data.subarray(index * matrix.stride, index * matrix.stride + matrix.columns);
}

/** A view of the rows from `start` up to `end`. */
export function sliceRows(matrix: Dense, start: number, end: number): Dense {
  return {
    ...matrix,
    rows: end - start,
    data: matrix.data.subarray(start * matrix.stride, end * matrix.stride),
  };
}

/** A view of the columns from `start` up to `end`. `start` is a multiple of 4; so is `end`, unless it is the last. */
export function sliceColumns(matrix: Dense, start: number, end: number): Dense {
  return { ...matrix, columns: end - start, data: matrix.data.subarray(start) };
}

/** A view of the rows from `start` up to `end`. Entries keep their positions, so `rowOffsets[0]` need not be 0. */
export function sliceSparse(matrix: Sparse, start: number, end: number): Sparse {
  return { ...matrix, rows: end - start, rowOffsets: matrix.rowOffsets.subarray(start, end + 1) };
}

/** A sparse matrix as the kernels take it. */
export const getCsrArrays = (matrix: Sparse): [Uint32Array, Uint32Array, Float32Array | undefined] => [
  matrix.rowOffsets,
  matrix.indices,
  matrix.values,
];

export const countEntries = (matrix: Sparse): number => matrix.rowOffsets[matrix.rows] - matrix.rowOffsets[0];

export const getRowLength = (matrix: Sparse, index: number): number =>
  matrix.rowOffsets[index + 1] - matrix.rowOffsets[index];

/** A view of the columns that one row holds. */
export function getRowIndices(matrix: Sparse, index: number): Uint32Array {
  return matrix.indices.subarray(matrix.rowOffsets[index], matrix.rowOffsets[index + 1]);
}

/** A matrix of one row. `indices` are sorted. */
export function createSparseRow(
  scope: Scope,
  columns: number,
  indices: ArrayLike<number>,
  values?: ArrayLike<number>,
): Sparse {
  return {
    rows: 1,
    columns,
    rowOffsets: scope.copy(Uint32Array, [0, indices.length]),
    indices: scope.copy(Uint32Array, indices),
    values: values && scope.copy(Float32Array, values),
  };
}

/** The same entries, each a 1. */
export const toBinary = (matrix: Sparse): Sparse => ({ ...matrix, values: undefined });

/** The `rowOffsets` of rows that have `length` entries each. */
export function createUniformOffsets(scope: Scope, rows: number, length: number): Uint32Array {
  const rowOffsets = scope.array(Uint32Array, rows + 1);
  for (let row = 0; row <= rows; row++) rowOffsets[row] = row * length;
  return rowOffsets;
}

/** The identity matrix. */
export function createSparseIdentity(scope: Scope, size: number): Sparse {
  const rowOffsets = createUniformOffsets(scope, size, 1);
  return { rows: size, columns: size, rowOffsets, indices: rowOffsets.subarray(0, size) };
}

/** A row for each of `indices`, with a 1 in that column. */
export const createOneHotRows = (scope: Scope, columns: number, indices: ArrayLike<number>): Sparse => ({
  rows: indices.length,
  columns,
  rowOffsets: createUniformOffsets(scope, indices.length, 1),
  indices: scope.copy(Uint32Array, indices),
});
