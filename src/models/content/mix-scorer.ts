/** The scorer of a learned model of the trained items, extended to all items by the mix of `mix.ts`. */
import { buildSparse } from '../../linalg/build-sparse.ts';
import { createOneHotRows, roundUp, type Sparse } from '../../linalg/matrix.ts';
import { mixScores, type Mix } from '../../linalg/scores/mix.ts';
import type { Job } from '../../runtime/job.ts';
import { lazy, type Lazy } from '../../runtime/lazy.ts';
import type { OpenedScorer, QueryBatch, ScorerDefinition, ServedItems, ServingContext } from '../contract.ts';
import { openScorer } from '../open-scorer.ts';
import type { ContentMixModel } from '../content-mix.ts';
import { defineMix } from './mix.ts';

/** The queries without the items from `itemCount` on. Training users have none of those. */
export function dropNewItems(job: Job, queries: QueryBatch, itemCount: number): QueryBatch {
  if (queries.firstUser !== undefined) return queries;
  const truncate = ({ rows, rowOffsets, indices, values }: Sparse): Sparse =>
    buildSparse(job, rows, itemCount, (row, add) => {
      for (let entry = rowOffsets[row]; entry < rowOffsets[row + 1] && indices[entry] < itemCount; entry++)
        add(indices[entry], values?.[entry] ?? NaN);
    });
  const { history, weightedHistory, getTimeline, excludesSeen } = queries;
  return {
    history: truncate(history),
    weightedHistory: weightedHistory && truncate(weightedHistory),
    excludesSeen,
    getTimeline() {
      const timeline = getTimeline?.();
      if (!timeline) return undefined;
      const { rowOffsets, items, ages, times } = timeline;
      const isTrained = (_: number, event: number): boolean => items[event] < itemCount;
      let [event, count] = [0, 0];
      const countBefore = (offset: number): number => {
        for (; event < offset; event++) if (items[event] < itemCount) count++;
        return count;
      };
      return {
        rowOffsets: rowOffsets.map(countBefore),
        items: items.filter(isTrained),
        ages: ages.filter(isTrained),
        times: times?.filter(isTrained),
      };
    },
  };
}

interface ColdStart {
  content: OpenedScorer;
  getColdness: Lazy<Float32Array>;
}

export interface MixInternals extends ColdStart {
  computeMix(job: Job, queries: QueryBatch): Promise<Mix>;
}

/** A model and its cart model share these. */
const coldStarts = new WeakMap<ServedItems, ColdStart>();

function openColdStart(fitted: ContentMixModel, { scope, raterCounts, catalog }: ServedItems): ColdStart {
  const { halfColdCount } = fitted.numbers;
  return {
    content: openScorer(scope, { ...fitted, format: 'content' }, raterCounts, catalog),
    getColdness: lazy(scope, async (job) => {
      const coldness = job.array(Float32Array, roundUp(raterCounts.length));
      raterCounts.forEach(
        (count, item) => (coldness[item] = count ? 1 / (1 + (count / halfColdCount) ** 2) : 1),
      );
      return coldness;
    }),
  };
}

/** The context is that of the trained items, with `servedItems` set: see `openServedScorer`. */
export function openContentMix(
  fitted: ContentMixModel,
  context: ServingContext,
): ScorerDefinition & MixInternals {
  const [trainedCount, servedItems] = [context.raterCounts.length, context.servedItems!];
  const coldStart = coldStarts.get(servedItems) ?? openColdStart(fitted, servedItems);
  coldStarts.set(servedItems, coldStart);
  const { content, getColdness } = coldStart;
  const learned = context.openMember(fitted.members[0]);
  const { computePenalizedScores, predictsRatings } = learned;

  async function computeMix(
    job: Job,
    queries: QueryBatch,
    computeScores = learned.computeScores,
  ): Promise<Mix> {
    return defineMix(fitted.numbers, {
      learned: await computeScores(job, dropNewItems(job, queries, trainedCount)),
      content: await content.computeScores(job, queries),
      history: queries.history,
      coldness: await getColdness(job),
    });
  }

  return {
    ...coldStart,
    computeMix,
    predictsRatings,
    computeScores: async (job, queries) => mixScores(job, await computeMix(job, queries)),
    computePenalizedScores:
      computePenalizedScores &&
      (async (job, queries) => mixScores(job, await computeMix(job, queries, computePenalizedScores))),

    async computeItemSimilarities(job, start, end) {
      const cosines = await content.computeItemSimilarities(job, start, end);
      if (start >= trainedCount) return cosines;
      const items = Array.from({ length: end - start }, (_, row) => start + row);
      const mix = defineMix(fitted.numbers, {
        learned: await learned.computeItemSimilarities(job, start, Math.min(end, trainedCount)),
        content: cosines,
        history: createOneHotRows(job, cosines.columns, items),
        coldness: await getColdness(job),
        isCosine: true,
      });
      return mixScores(job, mix);
    },
  };
}
