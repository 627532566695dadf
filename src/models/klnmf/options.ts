import { defineMethod, type MethodOptions } from '../contract.ts';
import { declareFactorOptions } from '../shared/explicit/options.ts';

export const klnmf = defineMethod({
  label: 'Non-negative MF',
  help: "Wu's non-negative matrix factorization: predicts ratings as sums of parts.",
  predictsRatings: true,
  options: declareFactorOptions(16, 50),
});

export type Options = MethodOptions<typeof klnmf>;
