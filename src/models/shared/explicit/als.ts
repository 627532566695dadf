/** Biased matrix factorization of standardized ratings, by alternating least squares. */
import { solveRows } from '../../../linalg/solve-rows.ts';
import type { Job } from '../../../runtime/job.ts';
import { updateDesignMatrix, initializeFactors, type Factors, type InitialFactors } from './factors.ts';
import type { LinearRatingsModel } from './linear-scorer.ts';
import type { Factorize } from './regularization.ts';
import { standardizeRatings, getRatingScale, type StandardizedRatings } from './scale.ts';
import type { SparseRatings } from './scorer.ts';

/** The last solve is for the users, so that each user's vector equals the fold-in of their history. */
export async function runAlternatingLeastSquares(
  job: Job,
  { byUser, byItem }: StandardizedRatings,
  { users, items, shrinkage }: InitialFactors,
  iterations: number,
): Promise<void> {
  async function solve(solved: Factors, ratings: SparseRatings, fixed: Factors): Promise<void> {
    solved.vectors.data.fill(0);
    await solveRows(job, solved.vectors, ratings, { ...fixed.side, ...shrinkage, targets: ratings.values });
    await updateDesignMatrix(job, solved);
  }
  await solve(users, byUser, items);
  for (let iteration = 0; iteration < iterations; iteration++) {
    job.reportProgress('Fitting', iteration / iterations);
    await solve(items, byItem, users);
    await solve(users, byUser, items);
  }
}

type AlsOptions = { rank: number; iterations: number; biases: boolean };

/** A `rank` of 0 fits only the biases. */
export const fitBiasedFactors: Factorize<AlsOptions, LinearRatingsModel> = async (
  job,
  ratings,
  scale,
  options,
  seed,
) => {
  const numbers = { ...getRatingScale(scale), factorCount: options.rank };
  const sides = await initializeFactors(job, ratings, options, seed);
  const standardized = await standardizeRatings(job, ratings, numbers);
  await runAlternatingLeastSquares(job, standardized, sides, options.iterations);
  return {
    format: 'linearRatings',
    numbers: { ...numbers, ...sides.shrinkage },
    shared: { coldItem: sides.coldItem },
    perItem: sides.items.side,
    perUser: { vectors: sides.users.vectors },
  };
};
