import { defineInteger, defineNumber } from '../../options.ts';
import { defineMethod, type MethodOptions } from '../contract.ts';

export const bprmf = defineMethod({
  label: 'BPR factors',
  help: "Rendle's Bayesian personalized ranking: factors that learn to put a user's items above the others.",
  options: {
    rank: defineInteger({ min: 1, max: 256, help: 'The number of factors (64, if the data holds as many)' }),
    regularization: defineNumber({
      min: 0,
      max: 10,
      default: 0.01,
      help: 'How strongly factors are held to zero (λ)',
    }),
    learningRate: defineNumber({
      min: 0.00001,
      max: 10,
      help: 'The size of a step (0.01; more past a million ratings)',
    }),
    iterations: defineInteger({
      min: 1,
      max: 10_000,
      help: 'The number of passes over the ratings (300; fewer past a million ratings)',
    }),
  },
});

export type Options = MethodOptions<typeof bprmf>;
