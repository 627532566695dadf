import type { Format } from '../../format.ts';
import { vector } from '../../schema.ts';
import { openScaled, type ScaledModel } from './scorer.ts';

export const scaled: Format<ScaledModel> = {
  schema: (_, { items }) => ({ perItem: { scales: vector(items, Float32Array, 0) } }),
  hasMembers: true,
  storedKeys: { scales: 'scales' },
  publicTensors: { scales: 'totals' },
  open: openScaled,
};
