import { defineInteger, defineNumber } from '../../options.ts';
import { defineMethod, type MethodOptions } from '../contract.ts';

export const bprslim = defineMethod({
  label: 'BPR item weights',
  help: 'Bayesian personalized ranking on weights between neighboring items: sparse, and easy to explain.',
  options: {
    neighbors: defineInteger({
      min: 1,
      max: 10_000,
      default: 200,
      help: 'How many nearest items may score each item',
    }),
    regularization: defineNumber({
      min: 0,
      max: 10,
      default: 0.05,
      help: 'How strongly weights are held to zero (λ)',
    }),
    learningRate: defineNumber({ min: 0.00001, max: 10, default: 0.01, help: 'The size of a step' }),
    iterations: defineInteger({
      min: 1,
      max: 10_000,
      default: 10,
      help: 'The number of passes over the ratings',
    }),
  },
});

export type Options = MethodOptions<typeof bprslim>;
