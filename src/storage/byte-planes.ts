/** Byte shuffling, so that arrays deflate well: all first bytes, then all second bytes. Unsigned integers are delta-coded. */
import type { NumberArray } from '../runtime/scope.ts';

const isDeltaCoded = (array: NumberArray): boolean =>
  array instanceof Uint16Array || array instanceof Uint32Array;

export const viewBytes = (array: NumberArray): Uint8Array =>
  new Uint8Array(array.buffer, array.byteOffset, array.byteLength);

function transposeBytes(output: Uint8Array, input: Uint8Array, rows: number, columns: number): Uint8Array {
  for (let row = 0; row < rows; row++)
    for (let column = 0; column < columns; column++)
      output[column * rows + row] = input[row * columns + column];
  return output;
}

export function toBytePlanes(array: NumberArray): Uint8Array {
  const deltas = isDeltaCoded(array) ? array.map((value, index) => value - (array[index - 1] ?? 0)) : array;
  return transposeBytes(
    new Uint8Array(array.byteLength),
    viewBytes(deltas),
    array.length,
    array.BYTES_PER_ELEMENT,
  );
}

export function fromBytePlanes(output: NumberArray, planes: Uint8Array): void {
  transposeBytes(viewBytes(output), planes, output.BYTES_PER_ELEMENT, output.length);
  if (isDeltaCoded(output))
    for (let index = 1; index < output.length; index++) output[index] += output[index - 1];
}
