import { defineInteger, defineNumber } from '../../options.ts';
import { defineMethod, type MethodOptions } from '../contract.ts';

export const ease = defineMethod({
  label: 'EASE',
  help: "Steck's item-to-item weights in closed form: among the most accurate, with lists that follow a few choices closely.",
  options: {
    regularization: defineNumber({
      min: 0.001,
      max: 1e9,
      help: 'How strongly weights are held to zero (λ; by default 3 × the square root of the users)',
    }),
    userDamping: defineNumber({
      min: 0,
      max: 1,
      default: 0,
      help: 'A user weighs less by this power of their number of ratings',
    }),
    itemDamping: defineNumber({
      min: 0,
      max: 1,
      default: 0,
      help: "An item's λ grows by this power of its number of raters",
    }),
    maxItems: defineInteger({
      min: 1,
      max: 30_000,
      default: 12_000,
      help: 'With more users and more items than this, only this many of the most rated items are fitted',
    }),
  },
});

export type Options = MethodOptions<typeof ease>;
