/** Runs the active re-rankers on each list of a batch, and refills the lists that they leave short. */
import type { TopK } from '../../linalg/scores/scores.ts';
import type { Job } from '../../runtime/job.ts';
import type { CandidateFilter, CandidateGenerator } from '../candidates/contract.ts';
import { mergeMasks } from '../candidates/filters.ts';
import { sliceQuery, type ListQueries } from '../queries.ts';
import type { ServedModel } from '../served-model.ts';
import { createEmptyLists, readList, writeList, type ScoredItem } from '../top-k.ts';
import type { Reranker, RerankQuery } from './contract.ts';
import { fillList, type FetchPage } from './fill-list.ts';

/** A re-ranker with the result of its `resolveConfig`. */
export type ActiveReranker = Reranker & { config: unknown };

export interface RerankBatch {
  model: ServedModel;
  queries: ListQueries;
  filter: CandidateFilter;
  rerankers: ActiveReranker[];
  /** The batch's ranked candidates, and the generator that retrieved them. */
  ranked: TopK;
  generator: CandidateGenerator;
  /** Runs feature extraction and the ranker on further candidates. */
  rankCandidates(job: Job, queries: ListQueries, candidates: TopK): Promise<TopK>;
}

/** Returns lists of `count` items. */
export async function rerankLists(job: Job, batch: RerankBatch, count: number): Promise<TopK> {
  const { model, queries, filter, rerankers, ranked, generator, rankCandidates } = batch;
  const { includeSeen, endsAtZero } = filter;
  const retrievals = new Map<Uint8Array, TopK>();

  function createQuery(rerankerIndex: number, row: number, isRefill = false): RerankQuery<unknown> {
    async function retrieveExcept(mask: Uint8Array): Promise<ScoredItem[]> {
      if (!retrievals.has(mask)) {
        // Without `endsAtZero`, so that an unrelated item can be pinned among similar items.
        const maskFilter = { includeSeen, blockedItems: mergeMasks(job, [filter.blockedItems, mask]) };
        const candidates = await generator.generateCandidates(job, queries, ranked.count, maskFilter);
        retrievals.set(mask, await rankCandidates(job, queries, candidates));
      }
      const list = readList(retrievals.get(mask)!, row);
      return rerankerIndex === 0 ? list : applyRerankers(list, row, isRefill, rerankerIndex);
    }
    const { config } = rerankers[rerankerIndex];
    return { model, config, queries, row, includeSeen, isRefill, retrieveExcept };
  }

  /** Chains the `rerankItems` of the re-rankers before index `end`. */
  async function applyRerankers(
    list: ScoredItem[],
    row: number,
    isRefill: boolean,
    end = rerankers.length,
  ): Promise<ScoredItem[]> {
    for (let index = 0; index < end; index++)
      if (rerankers[index].rerankItems)
        list = await rerankers[index].rerankItems!(job, list, createQuery(index, row, isRefill));
    return list;
  }

  function createPager(job: Job, row: number, firstPageLength: number): FetchPage {
    const fetchedItems: number[] = [];
    let [pageSize, pageLength, selectedCount] = [ranked.count, firstPageLength, -1];
    let rowGenerator: CandidateGenerator | undefined;
    let query: ListQueries | undefined;
    return async (selectedItems, rejectedItems) => {
      if (pageLength < pageSize) return undefined;
      // Doubling after a page that added nothing keeps the number of catalog scans logarithmic.
      if (selectedItems.length === selectedCount) pageSize = Math.min(2 * pageSize, model.items.length);
      selectedCount = selectedItems.length;
      rowGenerator ??= await generator.narrowToQuery(job, row);
      query ??= sliceQuery(model, queries, row);
      const page = await job.withChildScope(async (job) => {
        const blockedItems =
          mergeMasks(job, [filter.blockedItems]) ?? job.array(Uint8Array, model.items.length);
        for (const items of [fetchedItems, selectedItems, ...rejectedItems])
          for (let index = 0; index < items.length; index++) blockedItems[items[index]] = 1;
        const pageFilter = { blockedItems, includeSeen, endsAtZero };
        const candidates = await rowGenerator!.generateCandidates(job, query!, pageSize, pageFilter);
        return readList(await rankCandidates(job, query!, candidates), 0);
      });
      pageLength = page.length;
      for (const { item } of page) fetchedItems.push(item);
      return applyRerankers(page, row, true);
    };
  }

  const lists = createEmptyLists(ranked.rows, count);
  const hasConstraints = rerankers.some((reranker) => reranker.createConstraints);
  for (let row = 0; row < lists.rows; row++) {
    const candidates = readList(ranked, row);
    const pageLength = candidates.length;
    let list = await applyRerankers(candidates, row, false);
    if (hasConstraints || list.length < count)
      list = await job.withChildScope(async (job) => {
        const constraints = [];
        for (const [index, reranker] of rerankers.entries())
          constraints.push(...((await reranker.createConstraints?.(job, createQuery(index, row))) ?? []));
        return fillList(count, constraints, list, createPager(job, row, pageLength));
      });
    writeList(lists, row, list);
    await job.yieldControl();
  }
  return lists;
}
