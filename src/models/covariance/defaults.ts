/** The defaults that depend on the data. */
import { createOptionError } from '../../notes.ts';
import type { DataShape } from '../shared/data-shape.ts';
import { PAPER_OPTIONS, type Options } from './options.ts';

/** Options with their defaults. Without `iterations`, PCA runs until it converges. */
export interface CovarianceConfig extends Omit<Options, 'alpha'> {
  rank: number;
  userScaling: number;
  itemScaling: number;
  center: boolean;
  seed: number;
  /** α, given the variance of each component. */
  chooseAlpha(variances: number[]): number;
}

const DEFAULT_SCALING = { userScaling: 0.3, itemScaling: 0.2 };
const MAX_DEFAULT_RANK = { pca: 256, nmf: 64 };
const DEFAULT_ITERATIONS = { pca: 3, nmf: 60 };
/** The users' and the items' vectors together hold at most this many numbers, unless that leaves too few components. */
const [MAX_PARAMETERS, MIN_RANK_LIMIT] = [4e7, 32];
/** With no weight on the unobserved cells, only α keeps the system nonsingular. */
const MIN_ALPHA = 0.001;

/** Grows with the square root of the rating count, and stays well below full rank, where a model is the identity. */
export function chooseRank({ users, items, ratings }: DataShape, maxRank: number, multiplier = 0.4): number {
  const memoryLimit = Math.max(MIN_RANK_LIMIT, MAX_PARAMETERS / (users + items));
  const rank = Math.min(maxRank, memoryLimit, multiplier * Math.sqrt(ratings), users / 3, items / 3);
  return Math.max(1, Math.ceil(rank));
}

/** For a default rank. */
export const getSmallRankNotes = (rank: number): string[] =>
  rank < 5
    ? [`There is so little data that the rank is only ${rank}, so the lists are hardly personal.`]
    : [];

export function resolveConfig(shape: DataShape, options: Options, seed: number): CovarianceConfig {
  const { reduction, unknownWeight, alpha } = options;
  if (unknownWeight === 0 && alpha !== undefined && alpha < MIN_ALPHA)
    throw createOptionError('BAD_OPTION', [
      { option: 'alpha' },
      ` must be at least ${MIN_ALPHA} where `,
      { option: 'unknownWeight' },
      ' is 0.',
    ]);
  const usesPaperDefaults = unknownWeight < 1;
  // The user formulation's mean is item popularity, which would dominate a short history.
  const center = options.formulation === 'item';
  const defaults = usesPaperDefaults
    ? PAPER_OPTIONS
    : { ...DEFAULT_SCALING, center, rank: chooseRank(shape, MAX_DEFAULT_RANK[reduction]) };
  // A component of variance s is shrunk by s / (s + α). Short histories are noisy, so they get more shrinkage.
  const shrinkage = Math.min(10, 1 + (100 * shape.users) / Math.max(1, shape.ratings));
  const estimateAlpha = (variances: number[]): number => {
    const minVariance =
      [...variances].sort((a, b) => b - a)[Math.min(defaults.rank, variances.length) - 1] ?? 1;
    return Number((shrinkage * minVariance).toPrecision(2));
  };
  return {
    ...options,
    seed,
    rank: options.rank ?? defaults.rank,
    userScaling: options.userScaling ?? defaults.userScaling,
    itemScaling: options.itemScaling ?? defaults.itemScaling,
    center: options.center ?? defaults.center,
    iterations:
      options.iterations ??
      (usesPaperDefaults && reduction === 'pca' ? undefined : DEFAULT_ITERATIONS[reduction]),
    chooseAlpha: (variances) => alpha ?? (usesPaperDefaults ? PAPER_OPTIONS.alpha : estimateAlpha(variances)),
  };
}
