/** Evaluates a model's lists, and the full rankings behind them, against held-out ratings. */
import type { RatingMatrix } from '../data/dataset.ts';
import { getRowIndices, getRowLength, type Sparse } from '../linalg/matrix.ts';
import { Pipeline } from '../pipeline/pipeline.ts';
import { createPopularMask } from '../pipeline/popular-items.ts';
import { forEachUserBatch } from '../pipeline/queries.ts';
import type { ListRequest } from '../pipeline/request.ts';
import type { ServedModel } from '../pipeline/served-model.ts';
import type { Job } from '../runtime/job.ts';
import { rankHeldOutItems } from './full-ranking.ts';
import { getListIndices } from './metrics.ts';
import { QueryCollector, type SplitScores } from './query-collector.ts';
import type { Cutoffs } from './report-options.ts';

/** `test` may hold item indices beyond the model's. `coldItemTest` is its cold-start subset, which is reported separately. */
export async function evaluateRankings(
  job: Job,
  model: ServedModel,
  train: RatingMatrix,
  { test, coldItemTest }: { test: Sparse; coldItemTest?: Sparse },
  request: ListRequest,
  cutoffs: Cutoffs = { count: request.count },
): Promise<SplitScores> {
  const pipeline = new Pipeline(job, model, request);
  const popularMask = createPopularMask(model, request.popularCount as number | undefined);
  const collector = new QueryCollector(cutoffs, popularMask, train);
  await forEachUserBatch(job, model, pipeline.candidateCount, async (job, queries, firstUser) => {
    const { lists, getRanks } = await rankHeldOutItems(job, pipeline, queries, test);
    for (let row = 0; row < lists.rows; row++) {
      const historyLength = getRowLength(queries.seenItems, row);
      if (historyLength === 0) continue;
      const heldOut = getRowIndices(test, firstUser + row);
      collector.addQuery({
        user: model.users[firstUser + row],
        historyLength,
        list: getListIndices(lists, row),
        heldOut,
        ranks: heldOut.length > 0 ? getRanks(row) : undefined,
        coldHeldOut: coldItemTest && getRowIndices(coldItemTest, firstUser + row),
      });
      if (row % 64 === 0) await job.yieldControl();
    }
  });
  return collector.summarize();
}
