/**
 * Lecron and Fouss's covariance-regularized model. Each column of M is a user or an item; one routine serves both
 * formulations, given the matrix or its transpose.
 */
import type { GetSearchSpaces, Fit } from '../contract.ts';
import { getRankNotes, getDataShape } from '../shared/data-shape.ts';
import { fitClosedForm, hasClosedForm } from './closed-form.ts';
import { resolveConfig, chooseRank, getSmallRankNotes } from './defaults.ts';
import type { Options } from './options.ts';
import { scaleRatings } from './scaling.ts';

export const fit: Fit<Options> = async (job, { matrix: ratings }, options, { seed, privacy }) => {
  const startTime = performance.now();
  const requested = resolveConfig(getDataShape(ratings), options, seed);
  requested.rank = Math.min(requested.rank, privacy?.maxRank ?? Infinity);
  const { byUser, byItem, scales } = await scaleRatings(job, ratings, requested);
  const matrix =
    options.formulation === 'user'
      ? { byRow: byItem, byColumn: byUser }
      : { byRow: byUser, byColumn: byItem };
  const { rows, columns } = matrix.byRow;
  const neighbors = Math.min(options.neighbors, columns - 1);
  const config = {
    ...requested,
    neighbors,
    rank: Math.min(requested.rank, rows, columns - Number(requested.center)),
  };

  const solve = hasClosedForm(config) ? fitClosedForm : (await import('./steps.ts')).fitInSteps;
  const { fitted, rank, alpha, report, reduceMs } = await solve(job, matrix, config);
  const { userScaling, itemScaling, center, iterations } = config;
  if (scales) {
    fitted.numbers.userScaling = userScaling;
    fitted.perItem.scales = scales;
  }

  const notes = options.rank ? getRankNotes(options.rank, rank) : getSmallRankNotes(rank);
  if (options.neighbors > 0)
    notes.push(...(await import('./neighbors.ts')).getNeighborNotes(options.neighbors, columns));
  const grouping = privacy && (await import('./neighbor-groups.ts'));
  return {
    fitted: grouping ? await grouping.groupNeighbors(job, fitted, ratings) : fitted,
    chosen: { rank, alpha, neighbors, userScaling, itemScaling, center, iterations },
    report: { ...report, timings: { reduce: reduceMs, solve: performance.now() - startTime - reduceMs } },
    notes,
  };
};

/** A low-rank filter without centering or shrinkage. */
const UNREGULARIZED_FILTER = { center: false, alpha: 0, userScaling: 0.5, itemScaling: 0.5 };
/** Truncation alone regularizes enough only if the full rank is at least this multiple of the rank. */
const MIN_COMPRESSION = 50;

/** One filter. It complements item-to-item weights for the item pairs with few co-occurrences. */
export const getSearchSpaces: GetSearchSpaces = ({ matrix }) => {
  const shape = getDataShape(matrix);
  const rank = chooseRank(shape, 448, 0.5);
  const isLarge = MIN_COMPRESSION * rank <= Math.min(shape.users, shape.items);
  // A random holdout favors item-to-item weights, which memorize. Future events differ more, hence `priorWeight`.
  const filter = isLarge
    ? { settings: [{ ...UNREGULARIZED_FILTER, rank }], priorWeight: 0.4 }
    : { settings: [{ center: false }] };
  return [{ ...filter, supportsRecency: true, isSlow: true, replaceWhenPublished: true }];
};
