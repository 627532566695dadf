import type { Hyperparameters, Method } from '../models/contract.ts';
import { createOptionError } from '../notes.ts';
import {
  defineChoice,
  defineInteger,
  defineNumber,
  extractOptions,
  resolveOptions,
  type Option,
} from '../options.ts';
import type { Scope } from '../runtime/scope.ts';
import type { ModelInfo } from '../types/model.ts';
import type { MethodName } from './methods.ts';

/** Naming one of this method's options, and no method, selects it. */
const IMPLIED_METHOD = 'covariance';

/** The options of every method. */
export const trainOptions = {
  minRating: defineNumber({
    help: 'Only ratings at or above this count as liked (by default, the upper three fifths of the scale)',
  }),
  seed: defineInteger({ min: 0, max: 2 ** 32 - 1, default: 1, help: 'The seed of every random choice' }),
};

/** The option `method`, whose choices are those of the build. */
export const defineMethodOption = ({ engine }: Scope): Option<MethodName> =>
  defineChoice(Object.keys(engine.methods!) as MethodName[], { default: 'auto', help: 'The model' });

/** Validated options, with defaults filled in. */
export interface TrainConfig {
  name: MethodName;
  method: Method;
  options: Hyperparameters;
  seed: number;
  minRating?: number;
  /** All the options, without any that an earlier model chose from its data. */
  requestedOptions: Hyperparameters;
}

export const omitUndefined = (options: object): Hyperparameters =>
  Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));

export function parseTrainConfig(scope: Scope, rawOptions: object): TrainConfig {
  const methods = scope.engine.methods as Record<string, Method>;
  const common = { method: defineMethodOption(scope), ...trainOptions };
  const optionNames = Object.keys(omitUndefined(rawOptions));
  const impliedOptions = optionNames.includes('method') ? {} : methods[IMPLIED_METHOD].options;
  const isImplied = optionNames.some((option) => Object.hasOwn(impliedOptions, option));
  const [{ method: name, seed, minRating }, rest] = extractOptions(
    common,
    isImplied ? { ...rawOptions, method: IMPLIED_METHOD } : rawOptions,
  );
  const method = methods[name];
  const [options, unknownOptions] = extractOptions(method.options, rest);
  for (const option of Object.keys(unknownOptions)) {
    const owners = Object.keys(methods).filter((owner) => Object.hasOwn(methods[owner].options, option));
    const message = ` is an option of ${owners.join(', ')}, not of ${name}. Leave it out, or change the method.`;
    if (owners.length > 0) throw createOptionError('BAD_OPTION', [{ option }, message]);
  }
  // Throws for any unknown option, and suggests the nearest of these.
  resolveOptions({ ...common, ...method.options, ...impliedOptions }, unknownOptions);
  const requestedOptions = omitUndefined({ ...options, seed, minRating });
  return { name, method, options, seed, minRating, requestedOptions };
}

/** The config that refits a model. A `rank` that the data lowered to 0 is not a valid option, so it is left out. */
export const restoreTrainConfig = (
  scope: Scope,
  { method, options }: Pick<ModelInfo, 'method' | 'options'>,
): TrainConfig => parseTrainConfig(scope, { ...options, rank: options.rank || undefined, method });
