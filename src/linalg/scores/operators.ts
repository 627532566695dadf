/** Operations on scores. Each keeps a long product separable, so that top-k selection can still bound it. */
import type { Scope } from '../../runtime/scope.ts';
import { roundUp } from '../matrix.ts';
import { addProductTerm, computeBatch, createScaled, createScores, type Shape } from './algebra.ts';
import { getProductSplit, type Scores } from './recipe.ts';

/** Within a sum, a product of lower rank is faster to compute for every column than to bound. */
export const MIN_BOUNDED_RANK = 48;

const createSum = (shape: Shape, terms: (Scores | undefined)[], weights: ArrayLike<number>): Scores =>
  createScores(shape, { kind: 'sum', terms, weights }, async (job, out, firstRow, weight) => {
    for (const [k, term] of terms.entries()) await term?.addTo(job, out, firstRow, weight * weights[k]);
  });

/** Σ weights[k] × terms[k], for terms of one shape. The product of the highest rank stays separable. */
export function sumScores(terms: Scores[], weights: ArrayLike<number>): Scores {
  const splits = terms.map(getProductSplit);
  const ranks = splits.map((split, k) => (split && weights[k] >= 0 ? split.product.queries.columns : 0));
  const longest = ranks.indexOf(Math.max(MIN_BOUNDED_RANK, ...ranks));
  if (longest < 0) return createSum(terms[0], terms, weights);
  const { product, remainder } = splits[longest]!;
  const others = terms.map((term, k) => (k === longest ? remainder : term));
  const weight = product.weight * weights[longest];
  return addProductTerm({ ...product, weight }, createSum(terms[0], others, weights));
}

/** Multiplies each column by its factor, which is not negative. `factors` is in the WebAssembly memory. */
export function scaleScores(scope: Scope, scores: Scores, factors: Float32Array): Scores {
  const { product, remainder } = getProductSplit(scores) ?? {};
  if (!product || product.queries.columns < MIN_BOUNDED_RANK) return createScaled(scores, factors);
  const combined = product.factors?.map((factor, column) => factor * factors[column]);
  return addProductTerm(
    { ...product, factors: combined ? scope.copy(Float32Array, combined) : factors },
    remainder ? createScaled(remainder, factors) : createSum(scores, [], []),
  );
}

/**
 * Multiplies a column's positive scores by its factor, and divides its negative ones by it. That is monotonic but not
 * linear, so bounded top-k selection survives it only as the last operation.
 *
 * @param columnFactors - One positive factor for each column. It is copied into `scope`.
 */
export function boostScores(scope: Scope, operand: Scores, columnFactors: Float32Array): Scores {
  const factors = scope.array(Float32Array, roundUp(operand.columns)).fill(1);
  factors.set(columnFactors);
  return createScores(operand, { kind: 'boost', operand, factors }, (job, out, firstRow, weight) =>
    job.withChildScope(async (job) => {
      const { rows, columns, data, stride } = await computeBatch(job, operand, firstRow, out.rows);
      const workload = { count: rows, work: 4 * rows * columns };
      await job.run('addBoosted', workload, out.data, out.stride, data, stride, factors, weight);
    }),
  );
}
