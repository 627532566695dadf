import type { ReportOptions, SplitOptions, SteeringCost } from '../types/evaluation.ts';
import type { Ratings } from '../types/ratings.ts';
import type { EvaluateOptions } from '../types/training.ts';
import { splitCallOptions } from './call-options.ts';
import { getSiblingHandle, getRatingsRef } from './ratings.ts';

/**
 * Measures recall at each value of `penalizedShare` from 0 to 1, on one hold-out split.
 * @param ratings The data to split.
 * @param options As for `evaluate`. `split` defaults to `holdout`.
 */
export async function steeringCost(
  ratings: Ratings,
  options?: Omit<EvaluateOptions, 'folds' | 'cut' | 'until' | keyof ReportOptions> &
    Pick<SplitOptions, 'cut' | 'until'>,
): Promise<SteeringCost> {
  const { connection, handle } = getRatingsRef(ratings);
  const [{ test, ...rest }, controls] = splitCallOptions(options);
  return connection.call('steeringCost', [handle, getSiblingHandle(ratings, 'test', test), rest], controls);
}
