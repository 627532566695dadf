import { createMethod } from '../models/contract.ts';
import { models } from '../models/models.ts';
import type { OptionValues } from '../options.ts';
import { auto } from './auto/options.ts';
import { ensemble } from './ensemble/options.ts';

/** The registry of methods: the single models, and those that tune or blend them on held-out ratings. */
export const methods = {
  ...models,
  auto: createMethod(auto, () => import('./auto/fit.ts')),
  ensemble: createMethod(ensemble, () => import('./ensemble/fit.ts')),
};

export type MethodName = keyof typeof methods;

type OptionsByMethod = { [Name in MethodName]: OptionValues<(typeof methods)[Name]['options']> }[MethodName];
type KeysOf<Union> = Union extends unknown ? keyof Union : never;
type ValueOf<Union, Key> = Union extends unknown ? (Key extends keyof Union ? Union[Key] : never) : never;

/** A method and its options, as they are declared. Each option is an error with a method that does not have it. */
export type TrainSettings = { [Key in KeysOf<OptionsByMethod>]?: ValueOf<OptionsByMethod, Key> } & {
  /** Default `auto`, or `covariance` if one of its options is named. */
  method?: MethodName;
  /** Only ratings at or above this count as liked; the others are still never recommended back. By default, a method that ranks counts the upper three fifths of the scale. */
  minRating?: number;
  seed?: number;
};
