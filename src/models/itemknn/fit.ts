/**
 * Item kNN: normalized co-occurrence counts. With n an item's rater count and d a user's rating count,
 *
 *     wᵢⱼ = (nᵢ + 3)^−source (nⱼ + 3)^−target Σ d^−user,   over the users who have both items
 *
 * and each item keeps its largest weights. Special cases are cosine similarity and the random walk RP³β.
 */
import { countPairs, findTopNeighbors } from '../../linalg/pairs.ts';
import { transpose, transposeLists } from '../../linalg/transpose.ts';
import type { GetSearchSpaces, Fit } from '../contract.ts';
import { createItemWeightsModel } from '../shared/item-weights/scorer.ts';
import { raiseRowLengths } from '../shared/vectors.ts';
import type { Options } from './options.ts';

/** Added to an item's rater count, so that a few chance co-occurrences give no large weight. */
const SHRINKAGE = 3;

export const fit: Fit<Options> = async (job, { matrix: { byUser, byItem } }, options, { privacy }) => {
  const itemCount = byItem.rows;
  const ratings = { byRow: byUser, byColumn: byItem };
  const { count, indices, scores } = await findTopNeighbors(job, ratings, {
    count: Math.min(options.neighbors, itemCount),
    weights: raiseRowLengths(job, byUser, -options.userDamping),
    scales: raiseRowLengths(job, byItem, -options.targetDamping, SHRINKAGE),
    minSupport: privacy?.minSupport,
  });
  const sourceScales = raiseRowLengths(job, byItem, -options.sourceDamping, SHRINKAGE);
  for (let index = 0; index < scores.length; index++)
    scores[index] *= sourceScales[Math.floor(index / count)];
  const byTarget = await transposeLists(job, itemCount, itemCount, indices, scores);
  return { fitted: createItemWeightsModel(await transpose(job, byTarget)) };
};

/** With more item pairs, counting is slow, and ridge weights have enough data to do as well alone. */
const MAX_PAIRS = 1e8;

export const getSearchSpaces: GetSearchSpaces = ({ matrix }) =>
  countPairs(matrix.byUser) > MAX_PAIRS
    ? []
    : [{ settings: [{ userDamping: 1, sourceDamping: 1, targetDamping: 0.4 }], supportsRecency: true }];
