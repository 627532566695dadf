/** Ranks for held-out users with the scorer that a model would be served with, content mix included. */
import { findIdIndex } from '../data/dataset.ts';
import { selectPairs, type TrainingSet } from '../data/events/select.ts';
import { createRange } from '../data/ranges.ts';
import { getListIndices } from '../evaluation/metrics.ts';
import { getRowLength } from '../linalg/matrix.ts';
import { selectTopK } from '../linalg/scores/scores.ts';
import { getServedItems, openServedScorer } from '../models/served-scorer.ts';
import type { Job } from '../runtime/job.ts';
import type { Scope } from '../runtime/scope.ts';
import { createVisitorQueries } from '../training/visitor-queries.ts';
import type { Refit } from './refit.ts';
import type { PrivateModel } from './source.ts';

export type ListRanker = (
  job: Job,
  users: TrainingSet,
  count: number,
  forCarts?: boolean,
) => Promise<Int32Array[]>;

/** Renumbers the items of `data`, and drops those whose column is −1. The result's `byItem` is stale. */
async function mapToColumns(
  job: Job,
  data: TrainingSet,
  columnByItem: Int32Array,
  columns: number,
): Promise<TrainingSet> {
  const mask = data.matrix.byUser.indices.map((item) => Number(columnByItem[item] >= 0));
  const { matrix, events } = await selectPairs(job, data, job.copy(Uint8Array, mask));
  const { byUser, values, times } = matrix;
  const indices = byUser.indices.map((item) => columnByItem[item]);
  // Each row must stay sorted by column.
  const order = createRange(0, indices.length);
  for (let row = 0; row < byUser.rows; row++)
    order
      .subarray(byUser.rowOffsets[row], byUser.rowOffsets[row + 1])
      .sort((a, b) => indices[a] - indices[b]);
  const reorder = <T extends Uint8Array | Uint32Array | Float32Array>(array: T): T =>
    array.map((_, entry) => array[order[entry]]) as T;
  return {
    matrix: {
      ...matrix,
      byUser: { ...byUser, columns, indices: reorder(indices) },
      values: values && { ...values, data: reorder(values.data) },
      times: times && reorder(times),
    },
    events: events && { ...events, items: events.items.map((item) => columnByItem[item]) },
  };
}

/**
 * Returns a function that gives the top `count` items for each row of `users`. Both are in the private model's item
 * indices, and the index after its last stands for any new item. A row with no item that `model` knows gets an empty list.
 */
export function createListRanker(
  scope: Scope,
  { items, info: { predictsRatings } }: PrivateModel,
  model: Refit,
): ListRanker {
  const servedItems = getServedItems(scope, model);
  const [mainScorer, cartScorer] = [undefined, model.carts].map((learned) =>
    openServedScorer(scope, model, learned, servedItems),
  );
  const columnByItem = new Int32Array(items.length).fill(-1);
  const itemByColumn = servedItems.items.map((id, column) => {
    const item = findIdIndex(items, id);
    if (item >= 0) columnByItem[item] = column;
    return item >= 0 ? item : items.length;
  });
  return async (job, users, count, forCarts) => {
    const scorer = forCarts ? cartScorer : mainScorer;
    const data = await mapToColumns(job, users, columnByItem, itemByColumn.length);
    const { byUser } = data.matrix;
    const rows = createRange(0, byUser.rows).filter((row) => getRowLength(byUser, row) > 0);
    const lists = Array.from({ length: byUser.rows }, () => new Int32Array());
    if (rows.length === 0) return lists;
    await job.withChildScope(async (job) => {
      const queries = await createVisitorQueries(job, data, rows);
      const scores = await scorer.computeScores(
        job,
        predictsRatings ? { history: queries.history } : queries,
      );
      const top = await selectTopK(job, scores, Math.min(count, byUser.columns), {
        excluded: queries.history,
      });
      for (const [index, row] of rows.entries())
        lists[row] = getListIndices(top, index).map((column) => itemByColumn[column] ?? -1);
    });
    return lists;
  };
}
