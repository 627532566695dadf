import { findIdIndex, getEntryValue, type Dataset, type RatingMatrix } from '../data/dataset.ts';
import type { Split } from '../data/events/split.ts';
import { decodeMatrix, selectRatedEntries } from '../data/matrix-entries.ts';
import { combineArrays } from '../linalg/elementwise.ts';
import { getRowIndices } from '../linalg/matrix.ts';
import type { Fitted } from '../models/contract.ts';
import { getInspector } from '../models/inspection.ts';
import { openScorer } from '../models/open-scorer.ts';
import { predictPairs } from '../pipeline/predict.ts';
import type { ServedModel } from '../pipeline/served-model.ts';
import { createVisitorBatch } from '../pipeline/visitor-batch.ts';
import type { Job } from '../runtime/job.ts';
import { forEachChunk } from '../runtime/chunks.ts';
import { joinRatingErrors } from './per-user.ts';
import type { EvaluationSettings } from './plan.ts';
import type { SplitScores } from './query-collector.ts';
import { createHistoryReader } from './test-queries.ts';
import { findItemIndices, mapHistory, type VisitorServer } from './visitor-rankings.ts';

const VISITORS_PER_BATCH = 1000;

/** Returns prediction − rating for each entry of `test`, which has a row for each of the model's users. */
export function computeResiduals(job: Job, fitted: Fitted, test: RatingMatrix): Promise<Float32Array> {
  return job.withChildScope(async (job) => {
    const pairs = await decodeMatrix(job, test);
    const { predictRatings } = getInspector(job, openScorer(job, fitted, new Uint32Array(pairs.columns)));
    const predictions = await predictRatings!(job, { history: pairs, firstUser: 0 }, pairs);
    return combineArrays(job, predictions, { b: -1, y: pairs.values });
  });
}

/** Like `computeResiduals`, for a test set with its own ids. Unknown users and items get the model's baseline. */
export async function computeResidualsById(
  job: Job,
  model: ServedModel,
  { users, items, matrix }: Dataset,
): Promise<Float32Array> {
  const pairs = users.flatMap((user, row) =>
    Array.from(getRowIndices(matrix.byUser, row), (item) => ({ user, item: items[item] })),
  );
  const { ratings } = await job.withChildScope((job) => predictPairs(job, model, pairs, {}), 1, 1);
  return ratings.map((rating, entry) => rating - getEntryValue(matrix.values, entry));
}

/** Like `computeResidualsById`, with each user folded in as a visitor with their events in `train`. */
export async function computeVisitorResiduals(
  job: Job,
  { served, columnByItem }: VisitorServer,
  train: Dataset,
  { users, items, matrix }: Dataset,
): Promise<Float32Array> {
  const { rowOffsets, indices } = matrix.byUser;
  const [readHistory, unknownColumn] = [createHistoryReader(train), served.items.length];
  const columns = findItemIndices(served, items).map((column) => (column < 0 ? unknownColumn : column));
  const ratings = new Float32Array(rowOffsets[users.length]);
  for (let start = 0; start < users.length; start += VISITORS_PER_BATCH)
    await job.withChildScope(async (job) => {
      const histories = users.slice(start, start + VISITORS_PER_BATCH).map((user) => {
        const row = findIdIndex(train.users, user);
        return row < 0 ? [] : mapHistory(readHistory(row), columnByItem);
      });
      const offsets = rowOffsets.subarray(start, start + histories.length + 1);
      const pairs = {
        rows: histories.length,
        columns: unknownColumn + 1,
        rowOffsets: job.copy(
          Uint32Array,
          offsets.map((offset) => offset - offsets[0]),
        ),
        indices: job.copy(
          Uint32Array,
          indices.subarray(offsets[0], offsets.at(-1)).map((item) => columns[item]),
        ),
      };
      ratings.set(
        await getInspector(job, served.scorer).predictRatings!(
          job,
          createVisitorBatch(job, served, histories),
          pairs,
        ),
        offsets[0],
      );
    });
  return ratings.map((rating, entry) => rating - getEntryValue(matrix.values, entry));
}

export async function computeRatingError(
  job: Job,
  residuals: Float32Array,
): Promise<{ rmse: number; mae: number }> {
  let [squaredError, absoluteError] = [0, 0];
  await forEachChunk(job, residuals.length, (start, end) => {
    for (let entry = start; entry < end; entry++) {
      squaredError += residuals[entry] ** 2;
      absoluteError += Math.abs(residuals[entry]);
    }
  });
  return { rmse: Math.sqrt(squaredError / residuals.length), mae: absoluteError / residuals.length };
}

/** Adds `rmse` and `mae` to `scores`, if the split holds out explicit ratings. */
export async function addRatingErrors(
  job: Job,
  scores: SplitScores,
  dataset: Dataset,
  split: Split,
  { test, perUser }: EvaluationSettings,
  computeHeldOutResiduals: (heldOut: Dataset) => Promise<Float32Array>,
): Promise<void> {
  if (split.test.kind !== 'ratings') return;
  const heldOut = { ...(test ?? dataset), matrix: await selectRatedEntries(job, test?.matrix ?? split.test) };
  const residuals = await computeHeldOutResiduals(heldOut);
  if (residuals.length === 0) return;
  Object.assign(scores.metrics, await computeRatingError(job, residuals));
  const errors = { users: heldOut.users, rowOffsets: heldOut.matrix.byUser.rowOffsets, residuals };
  if (perUser)
    scores.perUser = await joinRatingErrors(job, scores.perUser, errors, { ...dataset, ...split.train });
}
