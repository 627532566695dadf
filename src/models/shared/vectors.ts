/** Float32 vectors in the WebAssembly memory, with one number per element or per sparse row. */
import { getRowLength, type Sparse } from '../../linalg/matrix.ts';
import type { Scope } from '../../runtime/scope.ts';

export function tabulateVector(
  scope: Scope,
  length: number,
  getValue: (index: number) => number,
): Float32Array {
  const vector = scope.array(Float32Array, length);
  for (let index = 0; index < length; index++) vector[index] = getValue(index);
  return vector;
}

export const mapVector = (
  scope: Scope,
  values: ArrayLike<number>,
  map: (value: number) => number,
): Float32Array => tabulateVector(scope, values.length, (index) => map(values[index]));

export const mapRowLengths = (scope: Scope, matrix: Sparse, map: (length: number) => number): Float32Array =>
  tabulateVector(scope, matrix.rows, (row) => map(getRowLength(matrix, row)));

/** (length + `offset`) to the power `exponent` for each row. A base of 0 counts as 1. */
export const raiseRowLengths = (scope: Scope, matrix: Sparse, exponent: number, offset = 0): Float32Array =>
  mapRowLengths(scope, matrix, (length) => Math.max(1, length + offset) ** exponent);
