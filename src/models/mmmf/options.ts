import { defineMethod, type MethodOptions } from '../contract.ts';
import { declareFactorOptions } from '../shared/explicit/options.ts';

export const mmmf = defineMethod({
  label: 'Maximum-margin MF',
  help: "Wu's maximum-margin matrix factorization: predicts ratings, and learns what each user means by a star.",
  predictsRatings: true,
  options: declareFactorOptions(15, 8),
});

export type Options = MethodOptions<typeof mmmf>;
