import { defineChoice, defineInteger } from '../../options.ts';
import { defineMethod, type MethodOptions } from '../../models/contract.ts';

export const auto = defineMethod({
  label: 'Auto (tuned blend)',
  help: 'Tries the models on events that it holds out, and blends the best: the most accurate, with nothing to tune.',
  usesCatalog: true,
  options: {
    validation: defineChoice(['future', 'random'], {
      help: 'What is held out: the latest events, or some at random (by default the latest, where order matters)',
    }),
    maxItems: defineInteger({
      min: 1,
      max: 30_000,
      default: 12_000,
      help: 'The most items that a member which inverts a matrix is fitted to',
    }),
  },
});

export type Options = MethodOptions<typeof auto>;
