/** The options that rating models share. */
import { defineInteger, defineNumber, type Option } from '../../../options.ts';

export function declareFactorOptions(
  rank: number,
  iterations: number,
): { rank: Option<number>; regularization: Option<number | undefined>; iterations: Option<number> } {
  return {
    rank: defineInteger({ min: 1, max: 256, default: rank, help: 'The number of components' }),
    regularization: defineNumber({
      min: 0.01,
      max: 1e6,
      help: 'How strongly the factors are shrunk (λ); the default follows the data',
    }),
    iterations: defineInteger({ min: 1, max: 10_000, default: iterations, help: 'The number of iterations' }),
  };
}
