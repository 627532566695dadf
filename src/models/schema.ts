/** Valibot schemas for the numbers and arrays of a fitted model. */
import * as v from 'valibot';
import { roundUp, type Dense, type Sparse } from '../linalg/matrix.ts';
import type { ArrayType, NumberArray } from '../runtime/scope.ts';

/** The largest size that the kernels' r × r systems are given. */
export const MAX_RANK = 1024;
/** Products of two such numbers, summed over a row, stay finite in float32. */
export const MAX_MAGNITUDE = 1e15;

export function assertValid(isValid: boolean, subject: string): void {
  if (!isValid) throw new Error(`not valid: ${subject}`);
}

function isWithinRange(numbers: NumberArray, min: number, max: number): boolean {
  for (let index = 0; index < numbers.length; index++)
    if (!(numbers[index] >= min && numbers[index] <= max)) return false;
  return true;
}

export const real = (min = -MAX_MAGNITUDE, max = MAX_MAGNITUDE): v.GenericSchema =>
  v.pipe(v.number(), v.minValue(min), v.maxValue(max));

export const integer = (min: number, max: number): v.GenericSchema =>
  v.pipe(v.number(), v.integer(), v.minValue(min), v.maxValue(max));

export const flag = integer(0, 1);
export const absent = v.optional(v.never());

export function requireRank({ columns }: Dense): number {
  assertValid(columns <= MAX_RANK, 'the rank');
  return columns;
}

export const vector = (
  length: number,
  Type: ArrayType<NumberArray> = Float32Array,
  min = -MAX_MAGNITUDE,
  max = MAX_MAGNITUDE,
): v.GenericSchema =>
  v.custom((value) => value instanceof Type && value.length === length && isWithinRange(value, min, max));

export const matrix = (rows: number, columns: number): v.GenericSchema =>
  v.strictObject({
    rows: v.literal(rows),
    columns: v.literal(columns),
    stride: v.literal(roundUp(columns)),
    data: vector(rows * roundUp(columns)),
  });

function hasSortedRows({ rows, rowOffsets, indices }: Sparse): boolean {
  for (let row = 0; row < rows; row++) {
    if (rowOffsets[row] > rowOffsets[row + 1] || rowOffsets[row + 1] > indices.length) return false;
    for (let index = rowOffsets[row] + 1; index < rowOffsets[row + 1]; index++)
      if (indices[index] <= indices[index - 1]) return false;
  }
  return rowOffsets[0] === 0;
}

/** A CSR matrix whose rows are strictly ascending. */
export const sparse = (rows: number, columns: number, hasValues = true): v.GenericSchema =>
  v.lazy((value) => {
    const entryCount = (value as Sparse | undefined)?.rowOffsets?.[rows] ?? -1;
    const fields = v.strictObject({
      rows: v.literal(rows),
      columns: v.literal(columns),
      rowOffsets: vector(rows + 1, Uint32Array),
      indices: vector(entryCount, Uint32Array, 0, columns - 1),
      values: hasValues ? vector(entryCount) : absent,
    });
    return v.pipe(
      fields,
      v.check((value) => hasSortedRows(value as Sparse)),
    );
  });
