import type { Format } from '../../format.ts';
import { sparse } from '../../schema.ts';
import { openItemWeights, type ItemWeightsModel } from './scorer.ts';

export const itemWeights: Format<ItemWeightsModel> = {
  schema: (_, { items }) => ({ perItem: { weights: sparse(items, items) } }),
  storedKeys: { weights: 'weights' },
  publicTensors: { weights: 'pairs' },
  open: openItemWeights,
};
