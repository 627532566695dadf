import type { Job } from '../../runtime/job.ts';
import type { Dense, Sparse } from '../matrix.ts';
import { dotEntries } from '../products.ts';
import { recipes, type Product, type Scores } from './recipe.ts';
import { gatherPairs } from './score-pairs.ts';

const keepRowMajor = async (_: Job, vectors: Dense): Promise<Dense> => vectors;

async function scoreProductPairs(job: Job, product: Product, pairs: Sparse): Promise<Float32Array> {
  const { queries, index, weight, factors } = product;
  // The columns after the last vector have no product.
  const indices = job.copy(Uint32Array, pairs.indices);
  indices.forEach((column, entry) => (indices[entry] = Math.min(column, index.count - 1)));
  const vectors = await index.getLayout(job, keepRowMajor);
  const dots = await dotEntries(job, { ...pairs, indices }, queries, vectors);
  return dots.map((dot, entry) =>
    pairs.indices[entry] < index.count ? weight * (factors?.[indices[entry]] ?? 1) * dot : 0,
  );
}

/** As `gatherPairs`, but a product reads only the vectors of the pairs. Only opaque terms are gathered. */
export async function scoreRecipePairs(
  job: Job,
  scores: Scores | undefined,
  pairs: Sparse,
): Promise<Float32Array> {
  const { indices } = pairs;
  if (!scores) return new Float32Array(indices.length);
  const recipe = recipes.get(scores);
  if (!recipe) return gatherPairs(job, scores, pairs);
  if (recipe.kind === 'product') {
    const values = await scoreProductPairs(job, recipe.product, pairs);
    return (await scoreRecipePairs(job, recipe.remainder, pairs)).map(
      (value, entry) => value + values[entry],
    );
  }
  if (recipe.kind === 'sum') {
    const sums = new Float32Array(indices.length);
    for (const [k, term] of recipe.terms.entries())
      (await scoreRecipePairs(job, term, pairs)).forEach(
        (value, entry) => (sums[entry] += recipe.weights[k] * value),
      );
    return sums;
  }
  const { kind, operand, factors } = recipe;
  return (await scoreRecipePairs(job, operand, pairs)).map((value, entry) =>
    kind === 'boost' && value < 0 ? value / factors[indices[entry]] : value * factors[indices[entry]],
  );
}
