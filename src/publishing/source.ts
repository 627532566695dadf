/** The inputs of publishing, which every attempt shares. */
import type { Catalog } from '../data/dataset.ts';
import type { TrainingSet } from '../data/events/select.ts';
import { MIN_RATERS } from '../min-raters.ts';
import { computeDecayedCounts, selectHalfLife } from '../models/shared/trend.ts';
import type { TrainedModel } from '../pipeline/served-model.ts';
import type { Job } from '../runtime/job.ts';
import { restoreTrainingSet } from '../training/training-data.ts';
import type { SaveOptions } from '../types/model.ts';
import { deduplicateGuestOrders } from './guest-orders.ts';

/** A model with its users' histories. */
export type PrivateModel = TrainedModel & Required<Pick<TrainedModel, 'histories'>>;

export type PublishingPolicy = Pick<SaveOptions, 'minRaters' | 'maxBytes' | 'attributes'>;

export interface Source {
  model: PrivateModel;
  policy: PublishingPolicy;
  /** The model's training set, with duplicate guest orders counted once and with only the public catalog. */
  data: TrainingSet;
  /** Where the data has a trend: its half-life in days, and each item's decayed count as far as that may be published. */
  halfLife?: number;
  trend?: Float32Array;
}

export async function prepareSource(
  job: Job,
  model: PrivateModel,
  policy: PublishingPolicy,
  catalog: Catalog,
): Promise<Source> {
  const loadData = async (withRatings: boolean): Promise<TrainingSet> => ({
    ...(await deduplicateGuestOrders(job, await restoreTrainingSet(job, model, withRatings))),
    catalog,
  });
  const positives = await loadData(false);
  const halfLife = selectHalfLife(positives.matrix);
  const trend = halfLife
    ? await computeDecayedCounts(job, positives.matrix, halfLife, MIN_RATERS)
    : undefined;
  return {
    model,
    policy,
    data: model.info.predictsRatings ? await loadData(true) : positives,
    halfLife,
    trend,
  };
}
