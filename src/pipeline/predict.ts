/** Rating prediction, for one (user, item) pair or for many. */
import { findIdIndex } from '../data/dataset.ts';
import { CovarecError } from '../errors.ts';
import { createSparseRow, getRowLength, type Sparse } from '../linalg/matrix.ts';
import type { QueryBatch } from '../models/contract.ts';
import { getInspector, type Inspector } from '../models/inspection.ts';
import { resolveOptions, validateId } from '../options.ts';
import type { Job } from '../runtime/job.ts';
import type { Prediction, Predictions } from '../types/model.ts';
import { parseVisitorQuery } from './ids.ts';
import { createUserQueries, createVisitorQuery } from './queries.ts';
import type { ServedModel } from './served-model.ts';

const BATCH_SIZE = 16_384;

function requirePredictor(job: Job, { scorer, info }: ServedModel): NonNullable<Inspector['predictRatings']> {
  if (scorer.predictsRatings) return getInspector(job, scorer).predictRatings!;
  throw new CovarecError(
    'UNSUPPORTED',
    `The method ${info.method} ranks items and predicts no ratings. Train one that does, such as ensemble.`,
  );
}

/** Scorers represent an unknown item (−1) by the column after the last. */
const getItemColumn = ({ items }: ServedModel, item: number): number => (item < 0 ? items.length : item);

/** Returns `count` users from `firstUser` on, or a visitor with an empty history if `firstUser` is −1. */
const createQueries = (job: Job, model: ServedModel, firstUser: number, count = 1): QueryBatch =>
  firstUser < 0 ? createVisitorQuery(job, model, []) : createUserQueries(model, firstUser, firstUser + count);

export async function predictRating(
  job: Job,
  model: ServedModel,
  userOrHistory: unknown,
  id: unknown,
  rawOptions: object,
): Promise<Prediction> {
  resolveOptions({}, rawOptions);
  const predictRatings = requirePredictor(job, model);
  const query = Array.isArray(userOrHistory)
    ? parseVisitorQuery(job, model, userOrHistory, true).queries
    : createQueries(job, model, findIdIndex(model.users, validateId('user', userOrHistory)));
  const item = findIdIndex(model.trained.items, validateId('item', id));
  const pair = createSparseRow(job, model.items.length + 1, [getItemColumn(model, item)]);
  const [rating] = await predictRatings(job, query, pair);
  return { rating, baseline: item < 0 || getRowLength(query.history, 0) === 0 };
}

/** `index` is the pair's index in the caller's array. `user` and `item` are −1 if unknown. */
type Pair = Record<'index' | 'user' | 'item', number>;

function parsePair({ users, trained }: ServedModel, rawPairs: unknown[], index: number): Pair {
  const { user, item } = (rawPairs[index] ?? {}) as Record<string, unknown>;
  if (![user, item].every((id) => typeof id === 'string' || Number.isFinite(id)))
    throw new CovarecError(
      'BAD_OPTION',
      `Pair ${index + 1} must be { user, item }, each a string or a number. With a history, give the item too.`,
    );
  return { index, user: findIdIndex(users, String(user)), item: findIdIndex(trained.items, String(item)) };
}

/** Converts `pairs`, sorted by user, to a CSR matrix with a row for each user from the first to the last. */
function buildPairMatrix(job: Job, model: ServedModel, pairs: Pair[]): Sparse {
  const firstUser = pairs[0].user;
  const rows = pairs[pairs.length - 1].user - firstUser + 1;
  const rowOffsets = job.array(Uint32Array, rows + 1);
  for (const { user } of pairs) rowOffsets[user - firstUser + 1]++;
  for (let row = 0; row < rows; row++) rowOffsets[row + 1] += rowOffsets[row];
  const columns = pairs.map(({ item }) => getItemColumn(model, item));
  return { rows, columns: model.items.length + 1, rowOffsets, indices: job.copy(Uint32Array, columns) };
}

export async function predictPairs(
  job: Job,
  model: ServedModel,
  rawPairs: unknown[],
  rawOptions: object,
): Promise<Predictions> {
  resolveOptions({}, rawOptions);
  const predictRatings = requirePredictor(job, model);
  const [ratings, baseline] = [new Float32Array(rawPairs.length), new Uint8Array(rawPairs.length)];
  for (let start = 0; start < rawPairs.length; start += BATCH_SIZE) {
    const length = Math.min(BATCH_SIZE, rawPairs.length - start);
    const batch = Array.from({ length }, (_, offset) => parsePair(model, rawPairs, start + offset));
    await job.yieldControl();
    const knownUserPairs = batch.filter(({ user }) => user >= 0).sort((a, b) => a.user - b.user);
    for (const pairs of [knownUserPairs, batch.filter(({ user }) => user < 0)]) {
      if (pairs.length === 0) continue;
      await job.withChildScope(async (job) => {
        const matrix = buildPairMatrix(job, model, pairs);
        const queries = createQueries(job, model, pairs[0].user, matrix.rows);
        const predictions = await predictRatings(job, queries, matrix);
        for (const [entry, { index, user, item }] of pairs.entries()) {
          ratings[index] = predictions[entry];
          baseline[index] = Number(user < 0 || item < 0);
        }
      });
    }
    job.reportProgress('Predicting', (start + length) / rawPairs.length);
  }
  return { ratings, baseline };
}
