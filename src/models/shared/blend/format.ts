import type { Format } from '../../format.ts';
import { vector } from '../../schema.ts';
import { openBlend, type BlendModel } from './scorer.ts';

export const blend: Format<BlendModel> = {
  schema: ({ members }) => ({ shared: { weights: vector(members.length) } }),
  hasMembers: true,
  storedKeys: { weights: 'weights' },
  publicTensors: { weights: 'aggregate' },
  open: openBlend,
};
