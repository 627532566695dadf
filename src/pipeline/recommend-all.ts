/** Lists for all users at once. */
import type { TopK } from '../linalg/scores/scores.ts';
import { createOutOfMemoryError } from '../runtime/heap.ts';
import type { Job } from '../runtime/job.ts';
import type { Lists, UserLists } from '../types/model.ts';
import { requireUsers } from './ids.ts';
import { Pipeline } from './pipeline.ts';
import { forEachUserBatch } from './queries.ts';
import { parseListRequest } from './request.ts';
import type { ServedModel } from './served-model.ts';

const MAX_LIST_ENTRIES = 400_000_000;

/** Allocates `rows` lists outside the WebAssembly memory, so that they can be transferred to the caller. */
export function allocateLists({ items, catalog }: ServedModel, rows: number, count: number): Lists {
  if (rows * count > MAX_LIST_ENTRIES) throw createOutOfMemoryError('Ask for shorter lists.');
  const [indices, scores] = [new Int32Array(rows * count), new Float32Array(rows * count)];
  const titles = catalog.title && { titles: catalog.title };
  return { count, lengths: new Uint32Array(rows), indices, scores, items, ...titles };
}

/** Copies `batch` to the rows of `lists` from `firstRow` on. */
export function storeLists(lists: Lists, batch: TopK, firstRow: number): void {
  const { count } = lists;
  lists.indices.set(batch.indices, firstRow * count);
  lists.scores.set(batch.scores, firstRow * count);
  for (let row = 0; row < batch.rows; row++) {
    let length = count;
    while (length > 0 && batch.indices[row * count + length - 1] < 0) length--;
    lists.lengths[firstRow + row] = length;
  }
}

export async function recommendAll(job: Job, model: ServedModel, rawOptions: object): Promise<UserLists> {
  requireUsers(model);
  const pipeline = new Pipeline(job, model, parseListRequest(job, model, rawOptions));
  const lists = allocateLists(model, model.users.length, pipeline.count);
  await forEachUserBatch(job, model, pipeline.count, async (job, queries, firstUser) =>
    storeLists(lists, await pipeline.createLists(job, queries), firstUser),
  );
  return { users: model.users, ...lists };
}
