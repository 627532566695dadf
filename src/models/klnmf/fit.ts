/**
 * Wu's non-negative matrix factorization. On standardized ratings y, shifted above zero, it minimizes
 *
 *     Σ D(y ‖ u·v) + s Σ every entry x of U and V D(m ‖ x),   D(a ‖ b) = a log(a/b) − a + b
 *
 * by multiplicative updates with momentum. With m in every entry, u·v is the mean rating.
 */
import { tabulateDense } from '../../linalg/dense64.ts';
import { createDense } from '../../linalg/matrix.ts';
import { fillUniform } from '../../linalg/random.ts';
import { copyDense } from '../../linalg/rows.ts';
import { createRegularizedFitter, type Factorize } from '../shared/explicit/regularization.ts';
import { standardizeRatings, getRatingScale } from '../shared/explicit/scale.ts';
import type { Options } from './options.ts';
import { runDivergenceStep, type Iterates, type NonNegativeRatingsModel } from './scorer.ts';

const factorize: Factorize<Options, NonNegativeRatingsModel> = async (job, ratings, scale, options, seed) => {
  const { rank, regularization, iterations } = options;
  // The lowest rating is shifted above zero by a margin, because the divergence gives ratings near zero unbounded weight.
  const mean = Math.max(4, (scale.mean - scale.low) / scale.spread + 0.5);
  const center = Math.sqrt(mean / rank);
  const numbers = {
    ...getRatingScale(scale),
    origin: scale.mean - mean * scale.spread,
    factorCount: rank,
    center,
    // Near the center, this acts like a ridge of λ on squared errors.
    shrinkage: (regularization * center) / mean,
  };
  const { byUser, byItem } = await standardizeRatings(job, ratings, numbers);

  const initialize = async (rows: number, stream: number): Promise<Iterates> => {
    const last = createDense(job, rows, rank);
    await fillUniform(job, last, 0.8 * center, 1.2 * center, seed, stream);
    return { last, ahead: await copyDense(job, last) };
  };
  const [users, items] = [await initialize(byUser.rows, 0), await initialize(byItem.rows, 1)];
  for (let step = 0; step < iterations; step++) {
    job.reportProgress('Fitting', step / iterations);
    await runDivergenceStep(job, users, byUser, items.last, numbers, step);
    await runDivergenceStep(job, items, byItem, users.last, numbers, step);
  }
  // The users converge to the final items, as in fold-in.
  for (let step = 0; step < iterations / 2; step++)
    await runDivergenceStep(job, users, byUser, items.last, numbers, step);

  return {
    format: 'nonNegativeRatings',
    numbers,
    shared: { coldItem: tabulateDense(job, 1, rank + 1, (_, k) => (k < rank ? center : 0)) },
    perItem: { basis: items.last, offsets: job.array(Float32Array, byItem.rows) },
    perUser: { vectors: users.last },
  };
};

export const { fit, getTuningSpace, getSearchSpaces } = createRegularizedFitter<Options>(factorize, 1.1);
