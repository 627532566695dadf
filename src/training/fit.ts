import type { TrainingSet } from '../data/events/select.ts';
import type { FitContext, FitResult, Method, Hyperparameters } from '../models/contract.ts';
import { resolveOptions } from '../options.ts';
import type { Job } from '../runtime/job.ts';

const TUNING_PROGRESS = 0.75;

/** Fits one method, after the hyperparameter search that it declares. Omitted settings take their defaults. */
export async function fitMethod(
  job: Job,
  method: Method,
  data: TrainingSet,
  settings: Hyperparameters,
  context: FitContext,
): Promise<FitResult> {
  const { fit, getTuningSpace } = await method.load();
  const options = resolveOptions(method.options, settings);
  if (context.privacy && typeof options.rank === 'number')
    options.rank = Math.min(options.rank, context.privacy.maxRank);
  const fitWith = (job: Job, train: TrainingSet, overrides?: Hyperparameters): Promise<FitResult> =>
    fit(job, train, { ...options, ...overrides }, context);
  const space = getTuningSpace?.(data, options);
  if (!space) return job.withChildScope((job) => fitWith(job, data));
  const { tuneHyperparameters } = await import('./tuning.ts');
  const tuned = await job.withChildScope(
    (job) => tuneHyperparameters(job, data, context.seed, space, fitWith),
    0,
    TUNING_PROGRESS,
  );
  return job.withChildScope((job) => fitWith(job, data, tuned), TUNING_PROGRESS, 1);
}

/** Fits every point of `grid`, sharing work where the method has `fitAll`. */
export async function fitEachSetting(
  job: Job,
  method: Method,
  data: TrainingSet,
  grid: Hyperparameters[],
  context: FitContext,
): Promise<FitResult[]> {
  const { fitAll } = await method.load();
  if (!fitAll) return job.mapSeries(grid, (job, settings) => fitMethod(job, method, data, settings, context));
  const options = grid.map((settings) => resolveOptions(method.options, settings));
  return job.withChildScope((job) => fitAll(job, data, options, context));
}
