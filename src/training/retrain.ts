/** What the option `from` takes over from an earlier model. */
import { CovarecError } from '../errors.ts';
import type { Scope } from '../runtime/scope.ts';
import type { ModelInfo } from '../types/model.ts';
import { restoreTrainConfig, parseTrainConfig, omitUndefined, type TrainConfig } from './config.ts';

/** Hyperparameters are chosen again once the data is this many times the size that they were chosen on. */
const MAX_GROWTH = 2;

export interface TrainingPlan {
  config: TrainConfig;
  /** The earlier model, if what it chose from its data still holds. */
  from?: ModelInfo;
}

/**
 * Follows what `earlier` was asked for, not what it ended up holding: a fallback, or a rank that publishing lowered.
 *
 * @param rawOptions - The caller's options, which override the earlier ones.
 * @param interactionCount - The size of the new data.
 */
export function planRetraining(
  scope: Scope,
  earlier: ModelInfo,
  rawOptions: { method?: unknown },
  interactionCount: number,
): TrainingPlan {
  const { method, options, tunedInteractions } = earlier.request ?? {
    ...earlier,
    tunedInteractions: Infinity,
  };
  const isFallback = method !== earlier.method;
  if (!isFallback && (rawOptions.method ?? method) !== method)
    throw new CovarecError(
      'BAD_OPTION',
      `from keeps the earlier model's method, ${method}. Leave out either it or method.`,
    );
  const overrides = omitUndefined(rawOptions);
  const config =
    (overrides.method ?? method) === method
      ? restoreTrainConfig(scope, { method, options: { ...options, ...overrides } })
      : parseTrainConfig(scope, overrides);
  if (isFallback || interactionCount > MAX_GROWTH * tunedInteractions) return { config };
  const tuned = restoreTrainConfig(scope, {
    method,
    options: { ...earlier.options, rank: options.rank, ...overrides },
  });
  return { config: { ...tuned, requestedOptions: config.requestedOptions }, from: earlier };
}
