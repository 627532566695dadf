import { defineInteger, defineNumber } from '../../options.ts';
import { defineMethod, type MethodOptions } from '../contract.ts';

export const wrmf = defineMethod({
  label: 'Weighted ALS',
  help: "Hu, Koren and Volinsky's weighted matrix factorization: accurate at any size, and it uses counts.",
  options: {
    rank: defineInteger({ min: 1, max: 256, help: 'The number of factors (64, if the data holds as many)' }),
    regularization: defineNumber({
      min: 0.0001,
      max: 1e6,
      help: 'How strongly factors are held to zero (λ; by default from the shape of the data)',
    }),
    confidence: defineNumber({
      min: 0,
      max: 10_000,
      help: 'How much more a rated cell weighs than an empty one (by default from the density)',
    }),
    iterations: defineInteger({ min: 1, max: 10_000, default: 15, help: 'How often each side is solved' }),
  },
});

export type Options = MethodOptions<typeof wrmf>;
