import { createBoundedMix } from './scores/bounded-mix.ts';
import { selectProductTopK } from './scores/product-top-k.ts';
import { scoreRecipePairs } from './scores/recipe-pairs.ts';
import { selectSumTopK } from './scores/sum-top-k.ts';
import { addGatheredProduct } from './wide-products.ts';

/** Faster paths. A build lists any subset, and the general path serves for the rest. */
export const optimizations = {
  selectProductTopK,
  selectSumTopK,
  createBoundedMix,
  scoreRecipePairs,
  addGatheredProduct,
};
