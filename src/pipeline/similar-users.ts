import { tabulateDense } from '../linalg/dense64.ts';
import { createDense, createSparseRow, getRowIndices, getRowLength } from '../linalg/matrix.ts';
import { multiplySparse } from '../linalg/products.ts';
import { scaleRows } from '../linalg/rows.ts';
import { createProductScores, selectTopK, type Scores } from '../linalg/scores/scores.ts';
import { VectorIndex } from '../linalg/scores/vector-index.ts';
import { getInspector } from '../models/inspection.ts';
import { resolveOptions } from '../options.ts';
import type { Job } from '../runtime/job.ts';
import { requireUserIndex } from './ids.ts';
import { requireHistories } from './queries.ts';
import { countOptions } from './request.ts';
import type { ServedModel } from './served-model.ts';
import { readList, truncateAtZero } from './top-k.ts';

/** The cosine of `user`'s history with each other one: |A ∩ B| ÷ √(|A| × |B|). */
async function computeHistoryCosines(job: Job, model: ServedModel, user: number): Promise<Scores> {
  const { byUser } = requireHistories(model).positives;
  const history = createDense(job, byUser.columns, 1);
  for (const item of getRowIndices(byUser, user)) history.data[item * history.stride] = 1;
  const inverseNorms = job.array(Float32Array, byUser.rows);
  for (let row = 0; row < byUser.rows; row++)
    inverseNorms[row] = Math.max(1, getRowLength(byUser, row)) ** -0.5;
  const overlaps = await scaleRows(job, await multiplySparse(job, byUser, history), inverseNorms);
  const userScale = tabulateDense(job, 1, 1, () => inverseNorms[user]);
  return createProductScores(userScale, new VectorIndex(job, overlaps.rows, () => overlaps));
}

export async function findSimilarUsers(
  job: Job,
  model: ServedModel,
  id: unknown,
  rawOptions: object,
): Promise<{ user: string; score: number }[]> {
  const { count } = resolveOptions(countOptions, rawOptions);
  const user = requireUserIndex(model, id);
  const { computeUserSimilarities } = getInspector(job, model.scorer);
  const scores = await (computeUserSimilarities?.(job, user, user + 1) ??
    computeHistoryCosines(job, model, user));
  const excluded = createSparseRow(job, scores.columns, [user]);
  // The rows after the users are guest orders.
  const blocked = job.array(Uint8Array, scores.columns).fill(1, model.users.length);
  const nearest = await selectTopK(job, scores, Math.min(count, scores.columns), { excluded, blocked });
  return readList(truncateAtZero(nearest), 0).map(({ item, score }) => ({ user: model.users[item], score }));
}
