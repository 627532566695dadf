/** Sparse item-to-item weights W. The scores of a history x are xW. */
import type { Sparse } from '../../../linalg/matrix.ts';
import { addSparseProduct } from '../../../linalg/wide-products.ts';
import type { OpenScorer } from '../../contract.ts';
import type { Fitted } from '../../fitted.ts';
import { createLinearScorer } from './linear.ts';

export interface ItemWeightsModel extends Fitted {
  format: 'itemWeights';
  /** Items × items: the contribution of the row's item, in a history, to the score of the column's item. */
  perItem: { weights: Sparse };
}

export const createItemWeightsModel = (weights: Sparse): ItemWeightsModel => ({
  format: 'itemWeights',
  numbers: {},
  shared: {},
  perItem: { weights },
});

export const openItemWeights: OpenScorer<ItemWeightsModel> = ({ perItem: { weights } }, context) =>
  createLinearScorer(context, (job, out, { history }, weight) =>
    addSparseProduct(job, out, history, weights, weight),
  );
