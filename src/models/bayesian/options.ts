import { defineMethod, type MethodOptions } from '../contract.ts';
import { declareFactorOptions } from '../shared/explicit/options.ts';

const { rank, iterations } = declareFactorOptions(15, 100);

export const bayesian = defineMethod({
  label: 'Bayesian MF',
  help: 'Matrix factorization that learns its own regularization: the best single way to predict ratings.',
  predictsRatings: true,
  options: { rank, iterations },
});

export type Options = MethodOptions<typeof bayesian>;
