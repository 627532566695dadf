import type { Format } from '../format.ts';
import { createNonPersonalizedScorer } from '../shared/popularity/scorer.ts';

export const popular: Format = {
  schema: () => ({}),
  storedKeys: {},
  open: (_, { scope, raterCounts }) => createNonPersonalizedScorer(scope, raterCounts),
};
