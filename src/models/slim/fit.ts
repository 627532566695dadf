/**
 * Sparse linear item-to-item weights, after Ning and Karypis's SLIM with feature selection, with only an L2 penalty. With
 * G = XᵀRX, item j takes the items S with the largest Gᵢⱼ/√(Gᵢᵢ + λᵢ), and its weights solve
 *
 *     (G[S,S] + Λ) w = G[S,j]
 */
import type { RatingMatrix } from '../../data/dataset.ts';
import type { GetSearchSpaces, Fit, FitAll } from '../contract.ts';
import { roundDefault, getDataShape } from '../shared/data-shape.ts';
import { fitRidgeWeights } from '../shared/item-weights/ridge.ts';
import type { Options } from './options.ts';

/** As for EASE, with a cap: a regression on few neighbors needs no more with thousands of users. */
const getDefaultRegularization = (matrix: RatingMatrix): number =>
  roundDefault(Math.min(100, 3 * Math.sqrt(getDataShape(matrix).users)));

/** `neighbors` and `userDamping` are those of `grid[0]` for every model. */
export const fitAll: FitAll<Options> = async (job, { matrix }, grid, context) => {
  const penalties = grid.map(({ regularization = getDefaultRegularization(matrix), itemDamping }) => ({
    regularization,
    itemDamping,
  }));
  const models = await fitRidgeWeights(job, matrix, { ...grid[0], penalties }, context);
  return models.map((fitted, index) => ({
    fitted,
    chosen: { regularization: penalties[index].regularization },
  }));
};

export const fit: Fit<Options> = async (job, data, options, context) =>
  (await fitAll(job, data, [options], context))[0];

export const getSearchSpaces: GetSearchSpaces = ({ matrix }) => {
  const center = getDefaultRegularization(matrix);
  const settings = [1, 0.25, 3].map((multiplier) => ({ regularization: roundDefault(multiplier * center) }));
  return [{ settings, supportsRecency: true }];
};
