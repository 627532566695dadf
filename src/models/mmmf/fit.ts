/**
 * Wu's maximum-margin matrix factorization. With x = b + c + u·v and the smoothed hinge h, it minimizes
 *
 *     Σ ratings Σ cuts gap × h(T (θ − x)) + the penalties of `rmf`, halved + a prior on each θ
 *
 * Each step bounds the hinges by parabolas and solves those exactly, so the objective falls and no learning rate is needed.
 */
import { computeCrossProduct } from '../../linalg/cross-product.ts';
import { tabulateDense } from '../../linalg/dense64.ts';
import { countEntries } from '../../linalg/matrix.ts';
import { createColumn, repeatRow } from '../../linalg/rows.ts';
import { updateDesignMatrix, initializeFactors } from '../shared/explicit/factors.ts';
import { createRegularizedFitter, type Factorize } from '../shared/explicit/regularization.ts';
import { standardizeRatings, getRatingScale } from '../shared/explicit/scale.ts';
import { computeLevels } from './levels.ts';
import type { Options } from './options.ts';
import { runHingeStep, type OrdinalRatingsModel } from './scorer.ts';

const factorize: Factorize<Options, OrdinalRatingsModel> = async (job, ratings, scale, options, seed) => {
  const { rank, iterations } = options;
  const numbers = { ...getRatingScale(scale), factorCount: rank };
  const { byUser, byItem } = await standardizeRatings(job, ratings, numbers);
  const bounds = [scale.low, scale.high].map((rating) => (rating - scale.mean) / scale.spread);
  const { minLevel, levels, cumulativeFractions } = computeLevels(job, byUser.values, bounds);
  const { users, items, shrinkage, coldItem } = await initializeFactors(job, ratings, options, seed);

  // The best thresholds while every x is 0.
  const optima = cumulativeFractions.map((fraction) => (2 * fraction - 1) / Math.max(fraction, 1 - fraction));
  const meanThresholds = tabulateDense(job, 1, optima.length, (_, k) => optima[k]);
  const thresholds = await repeatRow(job, meanThresholds, byUser.rows);
  const meanWeights = createColumn(job, byUser.rows, 1 / byUser.rows);
  const [weights, targets] = [0, 1].map(() => job.array(Float32Array, countEntries(byUser)));
  const problem = { ...shrinkage, levels, thresholds, weights, targets };

  const stepUsers = (): Promise<void> =>
    runHingeStep(job, users.vectors, byUser, { ...problem, ...items.side, meanThresholds });
  for (let iteration = 0; iteration < iterations; iteration++) {
    job.reportProgress('Fitting', iteration / iterations);
    await stepUsers();
    await updateDesignMatrix(job, users);
    await job.withChildScope(async (job) => {
      const means = await computeCrossProduct(job, meanWeights, thresholds);
      meanThresholds.data.set(means.data.subarray(0, meanThresholds.stride));
    });
    await runHingeStep(job, items.vectors, byItem, { ...problem, ...users.side });
    await updateDesignMatrix(job, items);
  }
  await stepUsers();

  return {
    format: 'ordinalRatings',
    numbers: { ...numbers, ...shrinkage, minLevel },
    shared: { coldItem, levels, meanThresholds },
    perItem: items.side,
    perUser: { vectors: users.vectors, thresholds },
  };
};

export const { fit, getTuningSpace, getSearchSpaces } = createRegularizedFitter<Options>(factorize, 1.5);
