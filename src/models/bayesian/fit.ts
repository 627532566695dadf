/**
 * Bayesian matrix factorization, by Gibbs sampling. A standardized rating is b + c + u·v plus normal noise, whose
 * precision is the product of one for the user and one for the item. The prior of (u, b) has a learned covariance, and
 * a mean that is a learned function of which items the user rated; the same holds for items. The model keeps the mean
 * of the samples, so it is no larger than one of them.
 */
import { randomLcg } from 'd3-random';
import {
  factorCholesky,
  tabulateDense,
  toDense64,
  transposeDense,
  computeWhitening,
} from '../../linalg/dense64.ts';
import { getRow, getRowLength, sliceRows, type Dense, type Sparse } from '../../linalg/matrix.ts';
import { multiplyDense } from '../../linalg/products.ts';
import { appendColumns, copyDense } from '../../linalg/rows.ts';
import type { Job } from '../../runtime/job.ts';
import type { GetSearchSpaces, Fit } from '../contract.ts';
import { runAlternatingLeastSquares } from '../shared/explicit/als.ts';
import { updateDesignMatrix, initializeFactors } from '../shared/explicit/factors.ts';
import type { LinearRatingsModel } from '../shared/explicit/linear-scorer.ts';
import { computeRatingMoments, standardizeRatings, getRatingScale } from '../shared/explicit/scale.ts';
import { mapRowLengths } from '../shared/vectors.ts';
import { createChain, type Chain } from './chain.ts';
import type { Options } from './options.ts';
import { getUpperTriangle } from './prior.ts';

/** The gamma shapes of the noise precisions: the noise varies far more between users than between items. */
const USER_SHAPE = 5;
const ITEM_SHAPE = 30;
/** The chains start from a short `rmf` fit, which saves most of the burn-in. At this λ its biases need no rescaling. */
const INITIAL_FIT = { regularization: 4, iterations: 3 };
const BURN_IN_FRACTION = 0.1;
/** In fold-in, a rating of an item with this many raters has half weight, because the item's own factors are uncertain. */
const HALF_WEIGHT_RATER_COUNT = 3;

/** Rows without ratings get the prior's mean for the least active, which is the last row of B. */
async function applyPosteriorMeans(job: Job, { factors, mean }: Chain, pattern: Sparse): Promise<void> {
  const priorMean = getRow(mean.slopes, mean.slopes.rows - 1);
  await copyDense(job, mean.vectors, factors.vectors);
  for (let index = 0; index < pattern.rows; index++)
    if (getRowLength(pattern, index) === 0) getRow(factors.vectors, index).set(priorMean);
  await updateDesignMatrix(job, factors);
}

/** The means, in the coordinates z = (u, b)R⁻¹ where the users' prior has the covariance I. */
async function whitenMeans(
  job: Job,
  users: Chain,
  items: Chain,
  byItem: Sparse,
): Promise<Pick<LinearRatingsModel, 'shared' | 'perItem' | 'perUser'>> {
  const factor = await factorCholesky(job, toDense64(job, users.mean.covariance));
  const whitening = await computeWhitening(job, factor);
  const rootTranspose = transposeDense(job, getUpperTriangle(job, factor));
  const { slopes } = users.mean;
  const [implicitRank, size] = [slopes.rows - 2, slopes.columns];
  const whitenSlopes = (start: number, end: number): Promise<Dense> =>
    multiplyDense(job, sliceRows(slopes, start, end), whitening);

  const priorMean = getRow(items.mean.slopes, items.mean.slopes.rows - 1);
  const coldFactors = tabulateDense(job, 1, size, (_, k) => (k < size - 1 ? priorMean[k] : 1));
  const coldBasis = await multiplyDense(job, coldFactors, rootTranspose);
  const coldItem = await appendColumns(job, coldBasis, priorMean[size - 1]);
  // A folded-in user's noise is unknown, so the precision is the inverse of the users' mean variance.
  const precision = (users.precision * (USER_SHAPE - 1)) / USER_SHAPE;
  const getPrecision = (count: number): number => (precision * count) / (count + HALF_WEIGHT_RATER_COUNT);
  const { basis, offsets } = items.factors.side;
  return {
    shared: { coldItem, priorSlopes: await whitenSlopes(implicitRank, implicitRank + 2) },
    perItem: {
      basis: await multiplyDense(job, basis, rootTranspose),
      offsets,
      implicitFactors: await multiplyDense(job, users.implicit, await whitenSlopes(0, implicitRank)),
      precisions: mapRowLengths(job, byItem, getPrecision),
    },
    perUser: { vectors: await multiplyDense(job, users.factors.vectors, whitening) },
  };
}

export const fit: Fit<Options> = async (job, { matrix: ratings }, { rank, iterations }, { seed }) => {
  const scale = getRatingScale(await computeRatingMoments(job, ratings));
  const numbers = { ...scale, factorCount: rank, ridge: 1, ridgePerEntry: 0 };
  const { byUser, byItem } = await standardizeRatings(job, ratings, numbers);
  const start = await initializeFactors(job, ratings, { rank, ...INITIAL_FIT }, seed);
  const initialize = (job: Job): Promise<void> =>
    runAlternatingLeastSquares(job, { byUser, byItem }, start, INITIAL_FIT.iterations);
  await job.withChildScope(initialize, 0, 0.03);

  const [weights, targets] = [0, 1].map(() => job.array(Float32Array, byUser.values.length));
  const sampler = { seed, random: randomLcg(seed), weights, targets };
  const users = await createChain(job, start.users, byUser, byItem, USER_SHAPE, sampler);
  const items = await createChain(job, start.items, byItem, byUser, ITEM_SHAPE, sampler);
  const burnIn = Math.floor(BURN_IN_FRACTION * iterations);
  for (let iteration = 0; iteration < iterations; iteration++) {
    job.reportProgress('Sampling', 0.03 + (0.97 * iteration) / iterations);
    const sampleWeight = iteration < burnIn ? 0 : 1 / (iterations - burnIn);
    await users.step(job, items, 2 * iteration + 2, sampleWeight);
    users.learnPrecision();
    await items.step(job, users, 2 * iteration + 3, sampleWeight);
  }

  await applyPosteriorMeans(job, users, byUser);
  await applyPosteriorMeans(job, items, byItem);
  const tensors = await whitenMeans(job, users, items, byItem);
  return { fitted: { format: 'linearRatings', numbers, ...tensors } satisfies LinearRatingsModel };
};

export const getSearchSpaces: GetSearchSpaces = () => [
  { settings: [{ rank: 7, iterations: 40 }, { iterations: 80 }] },
];
