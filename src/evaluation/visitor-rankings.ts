/** Runs test queries through the pipeline as anonymous visitors, in batches. */
import { Pipeline } from '../pipeline/pipeline.ts';
import type { Interaction } from '../pipeline/queries.ts';
import type { ListRequest } from '../pipeline/request.ts';
import { findItemIndex, type ServedModel } from '../pipeline/served-model.ts';
import { computeRowOffsets, createVisitorBatch } from '../pipeline/visitor-batch.ts';
import type { Job } from '../runtime/job.ts';
import { rankHeldOutItems } from './full-ranking.ts';
import { getListIndices } from './metrics.ts';
import type { TestQuery } from './test-queries.ts';

/** A batch ends at this many history entries or candidates. That bounds a long session's memory, and keeps garbage young. */
const MAX_BATCH = { entries: 20_000, candidates: 10_000 };

/** The model that answers the visitors, and how its items relate to those of the queries and of the metrics. */
export interface VisitorServer {
  /** The trained model, or its published file. */
  served: ServedModel;
  request: ListRequest;
  /** For each item of the queries: its index in `served`, or −1 if it is unknown there. */
  columnByItem: Int32Array;
}

/** The index in `model` of each of `ids`, or −1. */
export const findItemIndices = (model: ServedModel, ids: string[]): Int32Array =>
  Int32Array.from(ids, (id) => findItemIndex(model, id));

/** Converts a history to the served model's indices. Unknown items are dropped, as `recommendFor` drops them. */
export const mapHistory = (history: Interaction[], columnByItem: Int32Array): Interaction[] =>
  history
    .filter(({ item }) => columnByItem[item] >= 0)
    .map((entry) => ({ ...entry, item: columnByItem[entry.item] }));

/** A query whose `history` has only the items that the served model knows, in its indices. */
export interface ServedQuery extends TestQuery {
  /** Unknown items included. */
  historyLength: number;
}

/** `list` is in the served model's indices, padded with −1. `ranks` has each held-out item's full rank, or −1. */
type VisitList = (query: ServedQuery, list: Int32Array, ranks: Int32Array) => void;

/** Calls `visit` for each of `queries` in order. */
export async function forEachVisitorList(
  job: Job,
  { served, request, columnByItem }: VisitorServer,
  queries: Iterable<TestQuery>,
  groupCount: number,
  visit: VisitList,
): Promise<void> {
  const pipeline = new Pipeline(job, served, request);
  const maxRows = Math.ceil(MAX_BATCH.candidates / Math.max(20, pipeline.candidateCount));

  async function rankBatch(job: Job, batch: ServedQuery[]): Promise<void> {
    const rowOffsets = computeRowOffsets(batch.map(({ heldOut }) => heldOut.length));
    const indices = new Uint32Array(rowOffsets[batch.length]);
    // An unknown item becomes 2³² − 1, which is beyond the model's items and so has no rank.
    let offset = 0;
    for (const { heldOut } of batch)
      for (let index = 0; index < heldOut.length; index++)
        indices[offset++] = columnByItem[heldOut[index]] ?? -1;
    const test = { rows: batch.length, columns: served.items.length, rowOffsets, indices };
    const visitors = createVisitorBatch(
      job,
      served,
      batch.map(({ history }) => history),
    );
    const { lists, getRanks } = await rankHeldOutItems(job, pipeline, visitors, test);
    for (const [index, query] of batch.entries()) {
      visit(query, getListIndices(lists, index), getRanks(index));
      if (index % 64 === 0) await job.yieldControl();
    }
  }

  let batch: ServedQuery[] = [];
  let entryCount = 0;
  for (const { row, group, heldOut, history: allEntries } of queries) {
    const history = mapHistory(allEntries, columnByItem);
    batch.push({ row, group, heldOut, history, historyLength: allEntries.length });
    entryCount += history.length;
    if (batch.length < maxRows && entryCount < MAX_BATCH.entries) continue;
    await job.withChildScope((job) => rankBatch(job, batch));
    job.reportProgress('Ranking', (group + 1) / groupCount);
    [batch, entryCount] = [[], 0];
  }
  if (batch.length > 0) await job.withChildScope((job) => rankBatch(job, batch));
}
