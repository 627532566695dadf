import type { Format } from '../format.ts';
import { matrix, requireRank, real } from '../schema.ts';
import { EXPLICIT_KEYS, EXPLICIT_TENSORS, createExplicitSchema } from '../shared/explicit/format.ts';
import { openOrdinalRatings, type OrdinalRatingsModel } from './scorer.ts';

export const ordinalRatings: Format<OrdinalRatingsModel> = {
  schema(fitted, sizes) {
    const cuts = Math.max(1, requireRank(fitted.shared.levels));
    return createExplicitSchema(fitted, sizes, {
      numbers: { ridge: real(1e-3), ridgePerEntry: real(0), minLevel: real() },
      shared: { levels: matrix(2, cuts), meanThresholds: matrix(1, cuts) },
      perUser: { thresholds: matrix(sizes.users, cuts) },
    });
  },
  storedKeys: {
    ...EXPLICIT_KEYS,
    ridge: 'ridge',
    ridgePerEntry: 'ridgePerEntry',
    minLevel: 'lowest',
    levels: 'levels',
    meanThresholds: 'usual',
    thresholds: 'thresholds',
  },
  publicTensors: { ...EXPLICIT_TENSORS, levels: 'aggregate', meanThresholds: 'aggregate' },
  open: openOrdinalRatings,
};
