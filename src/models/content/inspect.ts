import { findSharedTerms } from '../../data/catalog/features.ts';
import { createSparseRow, getRowIndices } from '../../linalg/matrix.ts';
import { computeMixBatch } from '../../linalg/scores/mix.ts';
import type { Fitted } from '../fitted.ts';
import { getInspector, type CreateInspector } from '../inspection.ts';
import { getEntryWeight } from '../shared/queries.ts';
import { dropNewItems, type MixInternals } from './mix-scorer.ts';
import type { ContentInternals } from './scorer.ts';

export const inspectContent: CreateInspector<Fitted, ContentInternals> = ({
  loadFeatures,
  computeWeights,
}) => ({
  // The inverse is symmetric, so the explained item's own feature weights give each history entry's contribution.
  async explainScore(job, query, item) {
    const { rows, rowOffsets, indices, values } = (await loadFeatures(job)).byItem;
    const weights = await computeWeights(job, createSparseRow(job, rows, [item]));
    return Float32Array.from(getRowIndices(query.history, 0), (seenItem, entry) => {
      let sum = 0;
      for (let offset = rowOffsets[seenItem]; offset < rowOffsets[seenItem + 1]; offset++)
        sum += values[offset] * weights.data[indices[offset]];
      return sum * getEntryWeight(query, entry);
    });
  },
  findSharedTerms: async (job, first, second) => findSharedTerms(await loadFeatures(job), first, second),
});

export const inspectContentMix: CreateInspector<Fitted, MixInternals> = (scorer, [learned]) => ({
  ...learned,
  // To the learned model a new item is an unknown one, which gets the baseline.
  predictRatings(job, queries, pairs) {
    const trainedCount = scorer.context.raterCounts.length;
    const indices = pairs.indices.map((item) => Math.min(item, trainedCount));
    const clamped = { ...pairs, columns: trainedCount + 1, indices: job.copy(Uint32Array, indices) };
    return learned.predictRatings!(job, dropNewItems(job, queries, trainedCount), clamped);
  },
  findSharedTerms: (job, first, second) =>
    getInspector(job, scorer.content).findSharedTerms!(job, first, second),
  async explainScore(job, query, item) {
    const { raterCounts } = scorer.context;
    const mix = await scorer.computeMix(job, query);
    const [learnedWeight, contentWeight, coldWeight] = (await computeMixBatch(job, mix, 0, 1)).coefficients;
    const learnedQuery = dropNewItems(job, query, raterCounts.length);
    const isLearned = learnedWeight && raterCounts[item] > 0;
    const learnedTerms = isLearned ? await learned.explainScore(job, learnedQuery, item) : [];
    const factor = contentWeight + coldWeight * mix.gates[item];
    const contentTerms = await getInspector(job, scorer.content).explainScore(job, query, item);
    return contentTerms.map((term, entry) => factor * term + (learnedTerms[entry] ?? 0));
  },
});
