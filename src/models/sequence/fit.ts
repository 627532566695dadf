/**
 * Next-item prediction. Each row of X is a window of a history, in which the item k steps back has weight 1/k, and the
 * same row of Y is the step that came next. Each item's weights are a small ridge regression of its column of Y on the
 * columns of X that co-occur with it most. A history is scored with the same weights.
 */
import { solveLocalRidge } from '../../linalg/local-ridge.ts';
import type { Sparse, DualSparse } from '../../linalg/matrix.ts';
import { transpose } from '../../linalg/transpose.ts';
import type { Job } from '../../runtime/job.ts';
import type { GetSearchSpaces, Fit, FitAll } from '../contract.ts';
import { getSolverLimits, fitRidgeWeights } from '../shared/item-weights/ridge.ts';
import { createItemWeightsModel } from '../shared/item-weights/scorer.ts';
import { createRecencyModel } from '../shared/recency/scorer.ts';
import type { Options } from './options.ts';
import { buildWindows } from './windows.ts';

const addTranspose = async (job: Job, byRow: Sparse): Promise<DualSparse> => ({
  byRow,
  byColumn: await transpose(job, byRow),
});

/** The elements of `grid` may differ only in `regularization`. */
export const fitAll: FitAll<Options> = async (job, data, grid, context) => {
  const [{ neighbors, backward, wholeHistory }] = grid;
  const { inputs, targets, weights } = await buildWindows(job, data, backward);
  if (weights.length === 0) {
    const penalties = grid.map(({ regularization }) => ({ regularization, itemDamping: 0 }));
    const notes = ['Nothing in the data comes after anything else, so items were paired by who has them.'];
    const models = await fitRidgeWeights(job, data.matrix, { neighbors, userDamping: 0, penalties }, context);
    return models.map((fitted) => ({ fitted, notes }));
  }
  const solved = await solveLocalRidge(job, {
    inputs: await addTranspose(job, inputs),
    targets: await addTranspose(job, targets),
    rowWeights: weights,
    neighbors,
    ridges: grid.map(({ regularization }) => regularization),
    ...getSolverLimits(data.matrix, context),
  });
  return solved
    .map(createItemWeightsModel)
    .map((model) => ({ fitted: wholeHistory ? model : createRecencyModel(model, { steps: 1 }) }));
};

export const fit: Fit<Options> = async (job, data, options, context) =>
  (await fitAll(job, data, [options], context))[0];

/** If the held-out events are not the latest, later events predict them as well as earlier ones. */
export const getSearchSpaces: GetSearchSpaces = (_, { sequential, future }) => {
  const direction = future ? {} : { backward: 1, wholeHistory: true };
  const settings = [60, 15].map((regularization) => ({ regularization, ...direction }));
  return sequential ? [{ settings }] : [];
};
