import type { Format } from '../format.ts';
import { matrix, requireRank, real, integer } from '../schema.ts';
import { openPairwise, type PairwiseModel } from './scorer.ts';

export const pairwise: Format<PairwiseModel> = {
  schema({ perItem }, { items, users }) {
    const stride = 4 * Math.floor(requireRank(perItem.factors) / 4);
    return {
      numbers: {
        learningRate: real(0, 10),
        decay: real(1e-6, 1),
        passes: integer(1, 10_000),
        steps: integer(1, 20_000),
        items: integer(1, 2 ** 31),
      },
      perItem: { factors: matrix(items, stride + 1) },
      perUser: { factors: matrix(users, stride) },
    };
  },
  storedKeys: {
    learningRate: 'learningRate',
    decay: 'decay',
    passes: 'passes',
    steps: 'steps',
    items: 'items',
    factors: 'factors',
  },
  publicTensors: { factors: 'vectors' },
  open: openPairwise,
};
