import type { TrainingSet } from '../data/events/select.ts';
import { transpose } from '../linalg/transpose.ts';
import type { TrainedModel } from '../pipeline/served-model.ts';
import type { Job } from '../runtime/job.ts';

/** Rebuilds the training set from a model's histories: its positive pairs, or if `isExplicit` its ratings. */
export async function restoreTrainingSet(
  job: Job,
  model: TrainedModel,
  isExplicit = false,
): Promise<TrainingSet> {
  const { allRatings, positives, explicit = allRatings, times, events, anonymous } = model.histories!;
  const { byUser, values } = isExplicit ? explicit : positives;
  const guests = byUser.rows - model.users.length;
  const matrix = {
    kind: model.info.kind,
    byUser,
    byItem: await transpose(job, byUser),
    values,
    guests,
    anonymous,
    unrated: model.unrated,
  };
  return isExplicit ? { matrix } : { matrix: { ...matrix, times }, events };
}
