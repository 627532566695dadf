/** Selects the held-out ratings that are tested. */
import type { RatingMatrix } from '../data/dataset.ts';
import { selectPositiveEntries, selectEntries } from '../data/matrix-entries.ts';
import type { Split } from '../data/events/split.ts';
import { forEachRow } from '../data/events/select.ts';
import { countEntries, getRowIndices, getRowLength, type Sparse } from '../linalg/matrix.ts';
import type { Job } from '../runtime/job.ts';

export interface TestSetOptions {
  /** Lower ratings are not tested. */
  minRating?: number;
  /** Whether to test repeats: items that the user also has in training. */
  includeSeen?: boolean;
  /** Whether to test items with no training rating (cold start). Unless the model can rank them, they are misses. */
  includeNew?: boolean;
  /** One byte per item, set for the only items to test. */
  only?: Uint8Array;
}

export interface TestSet {
  test: Sparse;
  /** The number of untested held-out ratings that reach `minRating`. */
  leftOut: number;
}

/** Returns the held-out ratings that are hits when listed. `minRating` applies only to a matrix with values. */
export const selectRelevantRatings = (
  job: Job,
  test: RatingMatrix,
  minRating?: number,
): Promise<RatingMatrix> => selectPositiveEntries(job, test, test.values && minRating);

/** Returns the ground truth of the ranking metrics. It includes only users with a training rating. */
export function createTestSet(
  job: Job,
  { train: { matrix: train }, test: heldOut }: Split,
  { minRating, includeSeen, includeNew, only }: TestSetOptions = {},
): Promise<TestSet> {
  return job.withChildScope(async (job) => {
    const relevant = await selectRelevantRatings(
      job,
      heldOut,
      heldOut.kind === train.kind ? minRating : undefined,
    );
    const { columns, rowOffsets, indices } = relevant.byUser;
    const testMask = job.array(Uint8Array, indices.length);
    const lastSeenBy = new Int32Array(columns).fill(-1);
    await forEachRow(job, train.byUser.rows, (user) => {
      if (rowOffsets[user] === rowOffsets[user + 1] || getRowLength(train.byUser, user) === 0) return;
      if (!includeSeen) for (const item of getRowIndices(train.byUser, user)) lastSeenBy[item] = user;
      for (let entry = rowOffsets[user]; entry < rowOffsets[user + 1]; entry++) {
        const item = indices[entry];
        if (only && !only[item]) continue;
        testMask[entry] = Number(
          lastSeenBy[item] !== user && (includeNew || getRowLength(train.byItem, item) > 0),
        );
      }
    });
    const test = (await selectEntries(job, { ...relevant, values: undefined, times: undefined }, testMask))
      .byUser;
    return { test, leftOut: testMask.length - countEntries(test) };
  });
}

/** Returns a note if fewer than half of the users were tested, because the metrics may then be unrepresentative. */
export const describeLowTestCoverage = (testedCount: number, userCount: number): string[] =>
  2 * testedCount < userCount
    ? [
        `Only ${testedCount} of the ${userCount} users could be tested, so the figures may not hold for the others.`,
      ]
    : [];
