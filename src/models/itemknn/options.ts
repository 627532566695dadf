import { defineInteger, defineNumber, type Option } from '../../options.ts';
import { defineMethod, type MethodOptions } from '../contract.ts';

const declareExponent = (defaultValue: number, help: string): Option<number> =>
  defineNumber({ min: 0, max: 2, default: defaultValue, help });

export const itemknn = defineMethod({
  label: 'Item neighbors',
  help: 'Items that the same users have, by cosine or a random walk: only counted, so quick and easy to explain.',
  options: {
    neighbors: defineInteger({ min: 1, max: 10_000, default: 50, help: 'How many weights each item keeps' }),
    userDamping: declareExponent(0, 'A user weighs less by this power of their number of ratings'),
    sourceDamping: declareExponent(0.5, 'A weight falls by this power of the raters of the history item'),
    targetDamping: declareExponent(0.5, 'A weight falls by this power of the raters of the scored item'),
  },
});

export type Options = MethodOptions<typeof itemknn>;
