import { defineNumber } from '../../options.ts';
import { defineMethod, type MethodOptions } from '../contract.ts';

export const trending = defineMethod({
  label: 'Best sellers lately',
  help: 'What sells now, the same for everyone: buyers count for less the longer ago they bought.',
  options: {
    halfLife: defineNumber({
      min: 1e-6,
      max: 1e6,
      help: 'The days after which a buyer counts half (by default, what predicts the latest sales best)',
    }),
  },
});

export type Options = MethodOptions<typeof trending>;
