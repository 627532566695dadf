/** Item-to-item lists: the pipeline over the model's similarities instead of its scores. */
import { createSparseIdentity, createSparseRow, sliceSparse, type Sparse } from '../linalg/matrix.ts';
import type { TopK } from '../linalg/scores/scores.ts';
import type { Job } from '../runtime/job.ts';
import type { Recommendation } from '../types/common.ts';
import type { Lists } from '../types/model.ts';
import { describeList, requireItemIndex } from './ids.ts';
import { Pipeline } from './pipeline.ts';
import { createItemQueries } from './queries.ts';
import { allocateLists, storeLists } from './recommend-all.ts';
import { parseSimilarRequest } from './request.ts';
import type { ServedModel } from './served-model.ts';

const BATCH_SIZE = 1024;

/** `items` has one row for each item from `firstItem` on. */
async function createSimilarLists(
  job: Job,
  pipeline: Pipeline,
  items: Sparse,
  firstItem: number,
): Promise<TopK> {
  const scores = await pipeline.model.scorer.computeItemSimilarities(job, firstItem, firstItem + items.rows);
  const queries = createItemQueries(items);
  return pipeline.createLists(job, queries, await pipeline.retrieveCandidates(job, queries, [{ scores }]));
}

export async function findSimilarItems(
  job: Job,
  model: ServedModel,
  id: unknown,
  rawOptions: object,
): Promise<Recommendation[]> {
  const pipeline = new Pipeline(job, model, parseSimilarRequest(job, model, rawOptions));
  const item = requireItemIndex(model, id);
  const itemRow = createSparseRow(job, model.items.length, [item]);
  return describeList(model, await createSimilarLists(job, pipeline, itemRow, item));
}

export async function findAllSimilarItems(job: Job, model: ServedModel, rawOptions: object): Promise<Lists> {
  const pipeline = new Pipeline(job, model, parseSimilarRequest(job, model, rawOptions));
  const allItems = createSparseIdentity(job, model.items.length);
  const lists = allocateLists(model, allItems.rows, pipeline.count);
  for (let start = 0; start < allItems.rows; start += BATCH_SIZE) {
    const items = sliceSparse(allItems, start, Math.min(allItems.rows, start + BATCH_SIZE));
    await job.withChildScope(async (job) =>
      storeLists(lists, await createSimilarLists(job, pipeline, items, start), start),
    );
    job.reportProgress('Finding similar items', (start + items.rows) / allItems.rows);
  }
  return lists;
}
