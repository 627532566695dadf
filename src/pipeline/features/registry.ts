import type { CreateFeatureExtractor } from './contract.ts';
import { createGeneratorScoreExtractor } from './generator-score.ts';

/** Each feature extractor, with the linear ranker's weight for each of its `featureNames`. */
export const featureExtractors: { create: CreateFeatureExtractor; weights: Record<string, number> }[] = [
  { create: createGeneratorScoreExtractor, weights: { generatorScore: 1 } },
];
