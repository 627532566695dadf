import { defineInteger, defineNumber } from '../../options.ts';
import { defineMethod, type MethodOptions } from '../contract.ts';

export const slim = defineMethod({
  label: 'SLIM (sparse weights)',
  help: 'Each item is predicted from its nearest items by one small solve: as accurate as EASE, on a catalog of any size.',
  options: {
    neighbors: defineInteger({
      min: 1,
      max: 1000,
      default: 100,
      help: 'How many items each item is predicted from',
    }),
    regularization: defineNumber({
      min: 0.001,
      max: 1e9,
      help: 'How strongly weights are held to zero (λ; by default it follows the data)',
    }),
    userDamping: defineNumber({
      min: 0,
      max: 1,
      default: 0.5,
      help: 'A user weighs less by this power of their number of ratings',
    }),
    itemDamping: defineNumber({
      min: 0,
      max: 1,
      default: 0.2,
      help: "An item's λ grows by this power of its number of raters",
    }),
  },
});

export type Options = MethodOptions<typeof slim>;
