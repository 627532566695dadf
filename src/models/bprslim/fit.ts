/**
 * Bayesian personalized ranking on item-to-item weights. A user scores sᵢ = Σ wᵢₗ over their items l among the nearest
 * neighbors of i. Over pairs of an item i that they have and an item j that they lack, it maximizes
 *
 *     Σ ln σ(sᵢ − sⱼ) − ½λ(the squares of the weights in both sums)
 */
import type { RatingMatrix } from '../../data/dataset.ts';
import { roundUp } from '../../linalg/matrix.ts';
import { computeWeightDecay, runEpochs, type PairKernel } from '../../linalg/pair-schedule.ts';
import { findTopNeighbors } from '../../linalg/pairs.ts';
import { transposeLists } from '../../linalg/transpose.ts';
import type { Job } from '../../runtime/job.ts';
import type { Fit } from '../contract.ts';
import { requireMemory } from '../shared/data-shape.ts';
import { createItemWeightsModel } from '../shared/item-weights/scorer.ts';
import { raiseRowLengths } from '../shared/vectors.ts';
import type { Options } from './options.ts';

/** Each item's `count` nearest by cosine, in rows of `roundUp(count)`. Padding holds the number of items. */
async function findNearestItems(
  job: Job,
  { byUser, byItem }: RatingMatrix,
  count: number,
): Promise<Uint32Array> {
  const itemCount = byItem.rows;
  job.reportProgress('Finding neighbors', 0);
  const scales = raiseRowLengths(job, byItem, -0.5);
  const weights = job.array(Float32Array, byUser.rows).fill(1);
  const ratings = { byRow: byUser, byColumn: byItem };
  const { indices } = await findTopNeighbors(job, ratings, { count, weights, scales });
  const nearest = job.array(Uint32Array, itemCount * roundUp(count)).fill(itemCount);
  for (let item = 0; item < itemCount; item++)
    nearest.set(indices.subarray(item * count, (item + 1) * count), item * roundUp(count));
  return nearest;
}

export const fit: Fit<Options> = async (job, { matrix: ratings }, options, { seed }) => {
  const { regularization, learningRate, iterations } = options;
  const { byUser, byItem } = ratings;
  const itemCount = byItem.rows;
  const neighbors = Math.max(1, Math.min(options.neighbors, itemCount - 1));
  const stride = roundUp(neighbors);
  requireMemory(job, `bprslim with ${neighbors} neighbors`, 17 * stride * itemCount);

  const nearest = await job.withChildScope((job) => findNearestItems(job, ratings, neighbors), 0, 0.25);
  const weights = job.array(Float32Array, nearest.length);
  const decay = computeWeightDecay(learningRate, regularization);
  const kernel: PairKernel = {
    run: (workload, turn) =>
      job.run('bprWeights', workload, turn, weights, nearest, stride, learningRate, decay),
    workPerPair: 24 * stride + 200,
    scratch: 8 * stride,
  };
  // A step moves a weight by at most the learning rate, so the weights cannot diverge.
  await job.withChildScope((job) => runEpochs(job, byUser, kernel, { count: iterations, seed }), 0.25, 1);

  const fitted = createItemWeightsModel(await transposeLists(job, itemCount, itemCount, nearest, weights));
  return { fitted, chosen: { neighbors } };
};
