/** The audit's folds: held-out users, and the training set of a reference model that never sees them. */
import { selectRows } from '../data/events/regroup.ts';
import type { TrainingSet } from '../data/events/select.ts';
import { createRange, sampleEvenly } from '../data/ranges.ts';
import { getRowLength } from '../linalg/matrix.ts';
import type { Job } from '../runtime/job.ts';
import { shuffleUsers } from '../training/visitor-queries.ts';

const FOLD_COUNT = 8;
export const MAX_HELD_OUT_USERS = 2000;
/** A sample leaves the average item at least this multiple of `minSupport` in raters, and has at least this many pairs. */
const [MIN_SUPPORT_MULTIPLE, MIN_SAMPLE_PAIRS] = [10, 100_000];
/** A larger sample would save too little time. */
const MAX_SAMPLE_FRACTION = 0.6;

export type Fold = { heldOutUsers: TrainingSet; train: TrainingSet };

/** The fraction of the rows that suffices for the reference of a model with these `raterCounts`. */
export function getSampleFraction(raterCounts: Uint32Array, minSupport: number): number {
  const pairCount = raterCounts.reduce((sum, count) => sum + count, 0);
  const fraction =
    Math.max(MIN_SAMPLE_PAIRS, MIN_SUPPORT_MULTIPLE * minSupport * raterCounts.length) / pairCount;
  return fraction > MAX_SAMPLE_FRACTION ? 1 : fraction;
}

/** Returns a builder for each fold, or for only one if `sampleFraction` is below 1. Guest orders are held out like users. */
export function planFolds(data: TrainingSet, sampleFraction: number): ((job: Job) => Promise<Fold>)[] {
  const { byUser } = data.matrix;
  const guestsAsUsers = { ...data, matrix: { ...data.matrix, guests: 0 } };
  const users = shuffleUsers(guestsAsUsers, (row) => getRowLength(byUser, row) > 1);
  const foldSize = Math.min(MAX_HELD_OUT_USERS, Math.ceil(users.length / FOLD_COUNT));
  const length = Math.min(sampleFraction < 1 ? 1 : FOLD_COUNT, Math.ceil(users.length / foldSize));
  return Array.from({ length }, (_, fold) => async (job) => {
    const heldOutRows = new Set(users.subarray(fold * foldSize, (fold + 1) * foldSize));
    const otherRows = createRange(0, byUser.rows).filter((row) => !heldOutRows.has(row));
    const train = await selectRows(
      job,
      data,
      sampleEvenly(otherRows, Math.ceil(sampleFraction * byUser.rows)),
    );
    const heldOutUsers = await selectRows(job, guestsAsUsers, [...heldOutRows]);
    return { heldOutUsers, train: { ...train, catalog: data.catalog } };
  });
}
