/** Subsets of a matrix's entries. A subset has the same users and items as its source, so indices carry over. */
import type { Sparse } from '../linalg/matrix.ts';
import { transpose } from '../linalg/transpose.ts';
import { createOptionError } from '../notes.ts';
import { forEachChunk } from '../runtime/chunks.ts';
import type { Job, Workload } from '../runtime/job.ts';
import type { NumberArray } from '../runtime/scope.ts';
import type { RatingMatrix, RatingValues } from './dataset.ts';

export const ENTRIES_PER_STEP = 500_000;

/** The number of rows that are users with ids. The guest orders follow them. */
export const countUserRows = ({ byUser, guests = 0 }: RatingMatrix): number => byUser.rows - guests;

export const createEntryWorkload = (count: number): Workload => ({ count, work: 30 * count });

/** An array for `length` values in the same encoding. */
export const allocateValues = (job: Job, { levels }: RatingValues, length: number): RatingValues['data'] =>
  levels ? job.array(Uint8Array, length) : job.array(Float32Array, length);

/** The entries whose byte in `mask` is 1. */
export function selectEntries(job: Job, matrix: RatingMatrix, mask: Uint8Array): Promise<RatingMatrix> {
  return job.withChildScope(async (job) => {
    const { values, times } = matrix;
    const { rows, rowOffsets: offsets } = matrix.byUser;
    const workload = { count: rows, work: 15 * mask.length };
    const rowOffsets = job.array(Uint32Array, rows + 1);
    await job.run('countKept', { ...workload, serial: true }, rowOffsets, offsets, mask);
    const count = rowOffsets[rows];
    const copyColumn = async <T extends RatingValues['data'] | Uint32Array>(
      source: T,
      output: T,
    ): Promise<T> => {
      await job.run(
        'copyKept',
        workload,
        output,
        rowOffsets,
        source,
        source.BYTES_PER_ELEMENT,
        offsets,
        mask,
      );
      return output;
    };
    const indices = await copyColumn(matrix.byUser.indices, job.array(Uint32Array, count));
    const byUser = { ...matrix.byUser, rowOffsets, indices };
    return {
      ...matrix,
      byUser,
      byItem: await transpose(job, byUser),
      values: values && {
        ...values,
        data: await copyColumn(values.data, allocateValues(job, values, count)),
      },
      times: times && (await copyMasked(job, mask, times, new Uint32Array(count))),
    };
  });
}

/** Fills `output` with the elements of `source` whose byte in `mask` is 1. For arrays outside the WebAssembly memory. */
export async function copyMasked<T extends NumberArray>(
  job: Job,
  mask: Uint8Array,
  source: T,
  output: T,
): Promise<T> {
  let count = 0;
  const copyRange = (start: number, end: number): void => {
    let offset = count;
    for (let index = start; index < end && offset < output.length; index++) {
      output[offset] = source[index];
      offset += mask[index];
    }
    count = offset;
  };
  await forEachChunk(job, mask.length, copyRange, ENTRIES_PER_STEP);
  return output;
}

/** A 1 for each entry whose value is at least `min` or equals `unrated`. */
async function maskAtLeast(
  job: Job,
  values: RatingValues,
  min: number,
  unrated?: number,
): Promise<Uint8Array> {
  const levels = values.levels && job.copy(Float64Array, values.levels);
  if (levels && levels[0] === unrated) levels[0] = Infinity;
  const mask = job.array(Uint8Array, values.data.length);
  await job.run('markAtLeast', createEntryWorkload(mask.length), mask, values.data, levels, min);
  return mask;
}

/** A 1 for each entry that is positive feedback: rated at least `minRating`, or unrated. */
export async function maskPositiveEntries(
  job: Job,
  { byUser, values, unrated }: RatingMatrix,
  minRating: number | undefined,
): Promise<Uint8Array> {
  if (values && minRating !== undefined) return maskAtLeast(job, values, minRating, unrated);
  // A `minRating` of 0 selects every entry, so it is valid without values.
  if (!minRating) return job.array(Uint8Array, byUser.indices.length).fill(1);
  throw createOptionError('BAD_OPTION', [
    { option: 'minRating' },
    ' needs ratings, but this data holds only events. Omit it.',
  ]);
}

export const selectPositiveEntries = (
  job: Job,
  matrix: RatingMatrix,
  minRating: number | undefined,
): Promise<RatingMatrix> =>
  job.withChildScope(async (job) =>
    minRating === undefined
      ? matrix
      : selectEntries(job, matrix, await maskPositiveEntries(job, matrix, minRating)),
  );

/** The entries whose value is not `matrix.unrated`. */
export const selectRatedEntries = (job: Job, matrix: RatingMatrix): Promise<RatingMatrix> =>
  job.withChildScope(async (job) => {
    const { values, unrated } = matrix;
    if (!values?.levels || values.levels[0] !== unrated) return matrix;
    const mask = await maskAtLeast(job, values, values.levels[1] ?? Infinity);
    return selectEntries(job, { ...matrix, times: undefined }, mask);
  });

/** Users × items with float32 values. The kind `events` has no values. */
export const decodeMatrix = (job: Job, { byUser, values }: RatingMatrix): Promise<Sparse> =>
  job.withChildScope(async (job) => {
    if (!values?.levels) return { ...byUser, values: values?.data as Float32Array | undefined };
    const decoded = job.array(Float32Array, values.data.length);
    const levels = job.copy(Float64Array, values.levels);
    await job.run('decodeValues', createEntryWorkload(decoded.length), decoded, values.data, levels);
    return { ...byUser, values: decoded };
  });
