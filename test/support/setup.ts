import { expect } from 'vitest';

const viewBytes = ({ buffer, byteOffset, byteLength }) => Buffer.from(buffer, byteOffset, byteLength);

/**
 * Accepts two typed arrays with the same type and bytes at once. Any other pair is left to `toEqual`'s own comparison,
 * which takes about a second for a model file.
 */
function compareTypedArrays(actual, expected) {
  const isSameType = ArrayBuffer.isView(actual) && actual.constructor === expected?.constructor;
  return isSameType && viewBytes(actual).equals(viewBytes(expected)) ? true : undefined;
}

expect.addEqualityTesters([compareTypedArrays]);
