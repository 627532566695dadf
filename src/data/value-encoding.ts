/** Dictionary encoding of matrix values: a one-byte code for each, where at most 256 are distinct. */
import { forEachChunk } from '../runtime/chunks.ts';
import type { Job } from '../runtime/job.ts';
import type { RatingValues } from './dataset.ts';

const VALUES_PER_STEP = 1 << 18;

/** Assigns codes to distinct values in order of first occurrence, until there are more than 256. */
export class LevelEncoder {
  readonly levels: number[] = [];
  hasOverflowed = false;
  /** Open addressing on the value's bits. A slot holds its code plus 1. */
  private readonly codes = new Uint16Array(2048);
  private readonly keys = new Int32Array(2048);

  /** Writes each value's code to `output`. Returns whether every value so far has one. */
  encodeLevels(values: Float32Array, output: Uint8Array = new Uint8Array(values.length)): boolean {
    const { codes, keys } = this;
    const bits = new Int32Array(values.buffer, values.byteOffset, values.length);
    if (this.hasOverflowed) return false;
    for (let index = 0; index < bits.length; index++) {
      const key = bits[index];
      let slot = Math.imul(key, 0x9e3779b1) >>> 21;
      while (codes[slot] !== 0 && keys[slot] !== key) slot = (slot + 1) & 2047;
      if (codes[slot] === 0) {
        if ((this.hasOverflowed = this.levels.length === 256)) return false;
        codes[slot] = this.levels.push(values[index]);
        keys[slot] = key;
      }
      output[index] = codes[slot] - 1;
    }
    return true;
  }
}

/** The shortest decimal that rounds to the float32 `value`, as the file had it: 0.1, not 0.10000000149. */
export function toShortestDecimal(value: number): number {
  for (let digits = 1; digits < 9 && !Number.isInteger(value); digits++) {
    const decimal = Number(value.toPrecision(digits));
    if (Math.fround(decimal) === value) return decimal;
  }
  return value;
}

/** The index in `sortedLevels` of each of `levels`. */
export const getLevelCodes = (sortedLevels: number[], levels: number[]): Uint8Array =>
  Uint8Array.from(levels, (level) => sortedLevels.indexOf(level));

/** `data` holds indices into the ascending `levels`, all of which are used. */
export const createCodedValues = (job: Job, data: Uint8Array, levels: number[]): RatingValues => ({
  data,
  levels: job.copy(Float64Array, levels.map(toShortestDecimal)),
});

/** Drops the unused `levels`, sorts the others, and renumbers the codes in `data` in place. */
async function compactLevels(job: Job, data: Uint8Array, levels: number[]): Promise<RatingValues> {
  const isUsed = new Uint8Array(256);
  const markUsed = (start: number, end: number): void => {
    for (let index = start; index < end; index++) isUsed[data[index]] = 1;
  };
  await forEachChunk(job, data.length, markUsed, VALUES_PER_STEP);
  const sortedLevels = levels.filter((_, code) => isUsed[code]).sort((a, b) => a - b);
  const codes = getLevelCodes(sortedLevels, levels);
  const renumberCodes = (start: number, end: number): void => {
    for (let index = start; index < end; index++) data[index] = codes[data[index]];
  };
  await forEachChunk(job, data.length, renumberCodes, VALUES_PER_STEP);
  return createCodedValues(job, data, sortedLevels);
}

/** The canonical encoding of `data`, which holds floats or indices into `levels`. It is reused or released. */
export async function encodeValues(
  job: Job,
  data: RatingValues['data'],
  levels: number[],
): Promise<RatingValues> {
  if (data instanceof Uint8Array) return compactLevels(job, data, levels);
  const encoder = new LevelEncoder();
  const codes = job.array(Uint8Array, data.length);
  const encodeRange = (start: number, end: number): unknown =>
    encoder.encodeLevels(data.subarray(start, end), codes.subarray(start));
  await forEachChunk(job, data.length, encodeRange, VALUES_PER_STEP);
  job.release(encoder.hasOverflowed ? codes : data);
  return encoder.hasOverflowed ? { data } : compactLevels(job, codes, encoder.levels);
}

export async function computeValueRange(
  job: Job,
  values?: RatingValues,
): Promise<{ min: number; max: number }> {
  const numbers = values?.levels ?? values?.data ?? [1];
  let [min, max] = [Infinity, -Infinity];
  await forEachChunk(job, numbers.length, (start, end) => {
    for (let index = start; index < end; index++) {
      if (numbers[index] < min) min = numbers[index];
      if (numbers[index] > max) max = numbers[index];
    }
  });
  return { min: toShortestDecimal(min), max: toShortestDecimal(max) };
}
