import type { Format } from '../../format.ts';
import { real, vector } from '../../schema.ts';
import { REPEAT_FEATURE_COUNT } from './features.ts';
import { openRepeats, type RepeatsModel } from './scorer.ts';

export const repeats: Format<RepeatsModel> = {
  schema: (_, { items }) => ({
    numbers: { weight: real(0) },
    shared: { coefficients: vector(REPEAT_FEATURE_COUNT) },
    perItem: { offsets: vector(items) },
  }),
  hasMembers: true,
  storedKeys: { weight: 'weight', coefficients: 'coefficients', offsets: 'offsets' },
  publicTensors: { coefficients: 'aggregate', offsets: 'totals' },
  open: openRepeats,
};
