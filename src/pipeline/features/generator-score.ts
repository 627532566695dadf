import type { CreateFeatureExtractor } from './contract.ts';

/** The score by which the candidate generator retrieved the item. */
export const createGeneratorScoreExtractor: CreateFeatureExtractor = () => ({
  featureNames: ['generatorScore'],
  extractFeatures: (_job, _queries, candidates) => [candidates.scores],
});
