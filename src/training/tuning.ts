/** Hyperparameter search for rating models, on ratings that are held out of the training data. */
import type { TrainingSet } from '../data/events/select.ts';
import { splitRandomly, type Split } from '../data/events/split.ts';
import { decodeMatrix } from '../data/matrix-entries.ts';
import { computeRatingError, computeResiduals } from '../evaluation/rating-error.ts';
import { computeMoments } from '../linalg/elementwise.ts';
import { countEntries } from '../linalg/matrix.ts';
import type { FitResult, Hyperparameters, SearchSpace, Trial } from '../models/contract.ts';
import type { Job } from '../runtime/job.ts';

const MIN_HELD_OUT = 20;
const HOLDOUT = { fraction: 0.12, stream: 0x1a3b };

/** Holds out a random fraction of the ratings. Undefined if that is too few, or the other ratings are all equal. */
export async function holdOutRatings(
  job: Job,
  data: TrainingSet,
  seed: number,
  { fraction, stream }: typeof HOLDOUT,
): Promise<Split | undefined> {
  const split = await splitRandomly(job, data, 0, fraction, seed, stream);
  if (!data.matrix.values || countEntries(split.test.byUser) < MIN_HELD_OUT) return undefined;
  const { low, high } = await job.withChildScope(async (job) =>
    computeMoments(job, (await decodeMatrix(job, split.train.matrix)).values!),
  );
  return low < high ? split : undefined;
}

/** The settings with the lowest held-out RMSE, or undefined if nothing can be held out. */
export async function tuneHyperparameters(
  job: Job,
  data: TrainingSet,
  seed: number,
  { settings: grid, suggestNext }: SearchSpace,
  fit: (job: Job, train: TrainingSet, settings: Hyperparameters) => Promise<FitResult>,
): Promise<Hyperparameters | undefined> {
  const split = await holdOutRatings(job, data, seed, HOLDOUT);
  if (!split) return undefined;
  const trials: Trial[] = [];
  const getProgress = (count: number): number => (suggestNext ? 1 - 0.7 ** count : count / grid.length);
  let best: Trial | undefined;
  for (;;) {
    const settings = grid[trials.length] ?? suggestNext?.(trials, best!);
    if (!settings) return best!.settings;
    const runTrial = async (job: Job): Promise<number> => {
      const { fitted } = await fit(job, split.train, settings);
      return -(await computeRatingError(job, await computeResiduals(job, fitted, split.test))).rmse;
    };
    const score = await job.withChildScope(
      runTrial,
      getProgress(trials.length),
      getProgress(trials.length + 1),
    );
    trials.push({ settings, score });
    if (!best || score > best.score) best = trials.at(-1);
  }
}
