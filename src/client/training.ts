import { CovarecError } from '../errors.ts';
import type { OptionCatalog } from '../types/common.ts';
import type { TrainOptions } from '../types/training.ts';
import type { Model } from '../types/model.ts';
import type { Ratings } from '../types/ratings.ts';
import { splitCallOptions } from './call-options.ts';
import { getConnection } from './shared-connection.ts';
import { createModelProxy } from './model.ts';
import { getRatingsRef } from './ratings.ts';

/**
 * Trains a model.
 * @param ratings The training data.
 * @param options The method and its hyperparameters, which `describeOptions` lists. Each is optional.
 */
export async function train(ratings: Ratings, options?: TrainOptions): Promise<Model> {
  const { connection, handle } = getRatingsRef(ratings);
  const [{ from, ...settings }, controls] = splitCallOptions(options);
  if (from !== undefined && !from?.info?.options)
    throw new CovarecError('BAD_OPTION', 'from must be a model, as train or loadModel gives it.');
  return createModelProxy(
    connection,
    await connection.call('train', [handle, settings, from?.info], controls),
  );
}

/** Describes every method and option: its type, range, default and meaning. */
export async function describeOptions(): Promise<OptionCatalog> {
  return getConnection().call('describeOptions', []);
}
