import type { Format } from '../format.ts';
import { vector } from '../schema.ts';
import { createNonPersonalizedScorer, type TrendingModel } from '../shared/popularity/scorer.ts';

export const trending: Format<TrendingModel> = {
  schema: (_, { items }) => ({ perItem: { buyers: vector(items, Float32Array, 0) } }),
  storedKeys: { buyers: 'buyers' },
  publicTensors: { buyers: 'totals' },
  open: ({ perItem }, { scope }) => createNonPersonalizedScorer(scope, perItem.buyers),
};
