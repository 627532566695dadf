/** Maximal marginal relevance (MMR): penalizes a candidate by its highest similarity to an already selected item. */
import { getContentColumns } from '../../data/catalog/columns.ts';
import { computeFeatureCosine, getFeatures } from '../../data/catalog/features.ts';
import { selectTopK } from '../../linalg/scores/scores.ts';
import { defineNumber } from '../../options.ts';
import type { Job } from '../../runtime/job.ts';
import type { ServedModel } from '../served-model.ts';
import { readList } from '../top-k.ts';
import { defineReranker } from './contract.ts';

/** A candidate is first compared with this many of the most recently selected items. */
const WINDOW_SIZE = 30;
/** Without content columns, only this many nearest neighbors of an item have a nonzero similarity to it. */
const NEIGHBOR_COUNT = 50;

/** The similarity of `otherItem` to one fixed item, from 0 to 1. */
type ItemSimilarity = (otherItem: number) => number;

/** The cosine of the catalog's words and categories. */
async function getContentSimilarity(job: Job, model: ServedModel, item: number): Promise<ItemSimilarity> {
  const features = await getFeatures(job, model.catalog, model.items.length);
  return (otherItem) => computeFeatureCosine(features, item, otherItem);
}

const neighborCaches = new WeakMap<ServedModel['scorer'], Map<number, number[]>>();

/** Decreases linearly with the rank among the model's similar items. */
async function getNeighborSimilarity(job: Job, model: ServedModel, item: number): Promise<ItemSimilarity> {
  const { items, scorer } = model;
  const cache = neighborCaches.get(scorer) ?? neighborCaches.set(scorer, new Map()).get(scorer)!;
  if (!cache.has(item))
    await job.withChildScope(async (job) => {
      const scores = await scorer.computeItemSimilarities(job, item, item + 1);
      const nearest = readList(await selectTopK(job, scores, Math.min(NEIGHBOR_COUNT, items.length)), 0);
      const neighbors = nearest.flatMap(({ item, score }) => (score > 0 ? item : []));
      cache.set(item, neighbors);
    });
  const neighbors = cache.get(item)!;
  return (otherItem) =>
    neighbors.includes(otherItem) ? 1 - neighbors.indexOf(otherItem) / NEIGHBOR_COUNT : 0;
}

export const diversity = defineReranker({
  options: {
    diversity: defineNumber({
      min: 0,
      max: 1,
      default: 0,
      help: 'How much an item falls back for being like those above it',
    }),
  },
  resolveConfig: ({ diversity }, { catalog }) =>
    diversity > 0 && {
      weight: diversity / Math.max(1 - diversity, 1e-3),
      getSimilarity: getContentColumns(catalog).length > 0 ? getContentSimilarity : getNeighborSimilarity,
    },
  getCandidateCount: (count) => count + Math.min(4 * count, 100),
  createConstraints(job, { model, config: { weight, getSimilarity } }) {
    const selected: ItemSimilarity[] = [];
    // Per candidate: its highest similarity to the selected items before `nextRank`.
    const maxima = new Map<number, { nextRank: number; max: number }>();
    const getPenalty = (item: number): number => {
      const state = maxima.get(item) ?? { nextRank: Math.max(0, selected.length - WINDOW_SIZE), max: 0 };
      while (state.nextRank < selected.length)
        state.max = Math.max(state.max, selected[state.nextRank++](item));
      maxima.set(item, state);
      return weight * state.max;
    };
    const recordSelection = async (item: number): Promise<void> =>
      void selected.push(await getSimilarity(job, model, item));
    return [{ getPenalty, recordSelection }];
  },
});
