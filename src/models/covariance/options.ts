import { defineBoolean, defineChoice, defineInteger, defineNumber } from '../../options.ts';
import { defineMethod, type MethodOptions } from '../contract.ts';

/** The model as Lecron and Fouss published it. */
export const PAPER_OPTIONS = {
  unknownWeight: 0,
  rank: 20,
  alpha: 1,
  userScaling: 0,
  itemScaling: 0,
  center: true,
};

export const covariance = defineMethod({
  label: 'Covariance',
  help: "Lecron and Fouss's covariance-regularized model: quick, and easy to steer.",
  options: {
    formulation: defineChoice(['item', 'user'], {
      default: 'item',
      help: 'Solve for each item or for each user',
    }),
    reduction: defineChoice(['pca', 'nmf'], {
      default: 'pca',
      help: 'How the ratings are reduced to components',
    }),
    rank: defineInteger({
      min: 1,
      max: 512,
      help: 'The number of components. By default it follows the data',
    }),
    alpha: defineNumber({
      min: 0,
      max: 1e6,
      help: 'How strongly a solution is held to the mean (α). By default it follows the data',
    }),
    neighbors: defineInteger({
      min: 0,
      max: 10_000,
      default: 0,
      help: 'Use the mean of this many nearest, not of all',
    }),
    unknownWeight: defineNumber({
      min: 0,
      max: 1,
      default: 1,
      help: "How strongly unrated items are pulled to zero. Below 1, the other defaults are the paper's",
    }),
    userScaling: defineNumber({
      min: 0,
      max: 1,
      help: "Divide each user's ratings by this power of their number",
    }),
    itemScaling: defineNumber({
      min: 0,
      max: 1,
      help: "Divide each item's ratings by this power of their number",
    }),
    center: defineBoolean({ help: 'Measure from the mean, not from zero' }),
    iterations: defineInteger({
      min: 1,
      max: 10_000,
      help: 'The rounds of PCA, or the most iterations of NMF',
    }),
  },
  // The paper counts every rating, even a low one.
  presets: { paper: { ...PAPER_OPTIONS, minRating: 0 } },
});

export type Options = MethodOptions<typeof covariance>;
