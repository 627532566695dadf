import { defineBoolean, defineInteger, defineNumber } from '../../options.ts';
import { defineMethod, type MethodOptions } from '../contract.ts';

export const sequence = defineMethod({
  label: 'What comes next',
  help: 'Learns what follows what, so that the latest items of a history count most. For logs with times or an order.',
  options: {
    neighbors: defineInteger({
      min: 1,
      max: 1000,
      default: 60,
      help: 'How many items each item is predicted from',
    }),
    regularization: defineNumber({
      min: 0.001,
      max: 1e9,
      default: 60,
      help: 'How strongly weights are held to zero (λ)',
    }),
    backward: defineNumber({
      min: 0,
      max: 1,
      default: 0.3,
      help: 'How much an item also says about those before it',
    }),
    wholeHistory: defineBoolean({
      default: false,
      help: 'Score by the whole history alike, not by its latest items',
    }),
  },
});

export type Options = MethodOptions<typeof sequence>;
