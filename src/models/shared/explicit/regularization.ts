/** The default regularization: an initial estimate from the data's shape, refined by a search on held-out ratings. */
import type { RatingMatrix } from '../../../data/dataset.ts';
import type { Moments } from '../../../linalg/elementwise.ts';
import { countEntries, type Sparse } from '../../../linalg/matrix.ts';
import { getRowLengths } from '../../../linalg/sparse-rows.ts';
import type { Job } from '../../../runtime/job.ts';
import type { Fitted, Fitter, Trial } from '../../contract.ts';
import { computeRatingMoments } from './scale.ts';

/** With fewer ratings, the search overfits. With more, the optimum varies little and the estimate is near it. */
const TUNED_RATING_COUNTS = { min: 1000, max: 250_000 };
const MAX_STEPS = 5;

/**
 * About the largest singular value that ratings of pure noise would have in this pattern:
 * √(ratings of its user) + √(ratings of its item), averaged over the ratings.
 */
function estimateNoiseLevel({ byUser, byItem }: RatingMatrix): number {
  const computeMeanRoot = (pattern: Sparse): number =>
    getRowLengths(pattern).reduce((sum, length) => sum + length ** 1.5, 0) / countEntries(pattern);
  return computeMeanRoot(byUser) + computeMeanRoot(byItem);
}

/** Hill climbing: downwards from 0 while the score improves, or upwards if the first step down did not improve it. */
function chooseNextStep(steps: number[], trials: Trial[]): number | undefined {
  const last = steps[steps.length - 1];
  const improved = trials.slice(0, -1).every(({ score }) => score < trials[trials.length - 1].score);
  if (!improved) return last === -1 ? 1 : undefined;
  return Math.abs(last) < MAX_STEPS ? last + (last > 0 ? 1 : -1) : undefined;
}

export type Factorize<Options, Model extends Fitted = Fitted> = (
  job: Job,
  ratings: RatingMatrix,
  scale: Moments,
  options: Options & { regularization: number },
  seed: number,
) => Promise<Model>;

/**
 * A method whose default regularization is found by hill climbing on held-out ratings, in steps of √2.
 * `multiplier` is the ratio of the method's initial estimate to that of least squares.
 */
export function createRegularizedFitter<Options extends { regularization: number | undefined }>(
  factorize: Factorize<Options>,
  multiplier: number,
): Required<Pick<Fitter<Options>, 'fit' | 'getTuningSpace' | 'getSearchSpaces'>> {
  const estimate = (ratings: RatingMatrix, steps = 0): number =>
    Number((multiplier * (2 + 0.45 * estimateNoiseLevel(ratings)) * Math.SQRT2 ** steps).toPrecision(2));
  return {
    async fit(job, { matrix }, options, { seed }) {
      const regularization = options.regularization ?? estimate(matrix);
      const scale = await computeRatingMoments(job, matrix);
      const fitted = await factorize(job, matrix, scale, { ...options, regularization }, seed);
      return { fitted, chosen: { regularization } };
    },
    getTuningSpace({ matrix }, { regularization }) {
      const count = countEntries(matrix.byUser);
      if (regularization !== undefined || count < TUNED_RATING_COUNTS.min || count > TUNED_RATING_COUNTS.max)
        return undefined;
      const steps = [0];
      return {
        settings: [{ regularization: estimate(matrix) }],
        suggestNext(trials) {
          const step = chooseNextStep(steps, trials);
          if (step === undefined) return undefined;
          steps.push(step);
          return { regularization: estimate(matrix, step) };
        },
      };
    },
    getSearchSpaces: () => [{ settings: [{}] }],
  };
}
