import { defineBoolean } from '../../options.ts';
import { defineMethod, type MethodOptions } from '../contract.ts';
import { declareFactorOptions } from '../shared/explicit/options.ts';

export const rmf = defineMethod({
  label: 'Regularized MF',
  help: "Wu's regularized matrix factorization: the quickest way to predict ratings.",
  predictsRatings: true,
  options: {
    ...declareFactorOptions(15, 8),
    biases: defineBoolean({ default: true, help: 'Give each user and each item a bias' }),
  },
});

export type Options = MethodOptions<typeof rmf>;
