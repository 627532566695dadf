import { defineMethod } from '../contract.ts';

export const popular = defineMethod({
  label: 'Best sellers',
  help: 'The most rated items, the same for everyone: the baseline for every other method.',
  options: {},
});
