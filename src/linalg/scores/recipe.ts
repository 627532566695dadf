/** The type of lazy scores, and how each was composed. The recipes are private to this directory. */
import type { Job } from '../../runtime/job.ts';
import type { Dense } from '../matrix.ts';
import type { VectorIndex } from './vector-index.ts';

/** A lazy matrix of scores, usually users × items. It is evaluated in batches of rows, and never stored in full. */
export interface Scores {
  rows: number;
  columns: number;
  /** Adds `weight` times the `out.rows` rows that start at `firstRow` to `out`. */
  addTo(job: Job, out: Dense, firstRow: number, weight: number): Promise<void>;
}

/** weight × factors[column] × (queries[row] · index[column]). Neither `weight` nor a factor is negative. */
export interface Product {
  queries: Dense;
  index: VectorIndex;
  weight: number;
  factors?: Float32Array;
}

/** `product` + `remainder`, which may have more columns. Without one, the product has weight 1 and no factors. */
export interface ProductSplit {
  kind: 'product';
  product: Product;
  remainder?: Scores;
}

export type Recipe =
  | ProductSplit
  | { kind: 'sum'; terms: (Scores | undefined)[]; weights: ArrayLike<number> }
  | { kind: 'scale' | 'boost'; operand: Scores; factors: Float32Array };

/** Keyed by identity, so that a copy with another `addTo` is opaque and cannot inherit a stale recipe. */
export const recipes = new WeakMap<Scores, Recipe>();

/** The split that bounded top-k selection needs, if `scores` has one. */
export function getProductSplit(scores: Scores): ProductSplit | undefined {
  const recipe = recipes.get(scores);
  return recipe?.kind === 'product' ? recipe : undefined;
}
