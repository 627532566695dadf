/**
 * The inspection contract: what a model can say about itself beyond scores. A format implements it in `inspect.ts`,
 * which its `format.ts` and `scorer.ts` never import, so a build that only serves lists contains none of it.
 */
import type { Similarity } from '../linalg/cosine.ts';
import { getRow, type Dense, type Sparse } from '../linalg/matrix.ts';
import type { Job } from '../runtime/job.ts';
import type { OpenedScorer, QueryBatch } from './contract.ts';
import type { Fitted } from './fitted.ts';

/** score(user, item) = users[user] · items[item] + biases[item], up to a scale and a shift per user. */
export interface FactorMatrices {
  items: Dense;
  biases?: Float32Array;
  users?: Dense;
  /** Whether the factors account for only a part of the score. */
  isPartial?: boolean;
}

/** Splits off the last column of `vectors` as biases. The padding of `items` is not zero, so no kernel may read it. */
export function splitBiases(vectors: Dense): FactorMatrices {
  const columns = vectors.columns - 1;
  const biases = new Float32Array(vectors.rows).map((_, item) => getRow(vectors, item)[columns]);
  return { items: { ...vectors, columns }, biases };
}

export interface Inspector {
  /** The contribution of each history entry of a one-row `query` to its score for `item`, by the model's own arithmetic. */
  explainScore(job: Job, query: QueryBatch, item: number): Promise<Float32Array>;
  /** The words and categories that two items have in common, if the model scores by content. */
  findSharedTerms?(job: Job, firstItem: number, secondItem: number): Promise<string[]>;
  /** If absent, users are compared by the cosine of their histories. */
  computeUserSimilarities?: Similarity;
  /** `users` holds all of the model's training users, if it has any. */
  computeEmbeddings?(job: Job, users?: QueryBatch): FactorMatrices | Promise<FactorMatrices>;
  /**
   * A rating for each entry of `pairs` (queries × items), at the entry's offset. The column after the last item stands
   * for an unknown item. It gets the baseline estimate, as does a query with an empty history.
   */
  predictRatings?(job: Job, queries: QueryBatch, pairs: Sparse): Promise<Float32Array>;
  /** Items × components, if the components are non-negative and therefore interpretable. */
  components?: Dense;
}

/**
 * What an `inspect.ts` exports. `Internals` is what the format's scorer exposes to it, so that no cache is built twice.
 * `members` are the inspectors of `scorer.members`.
 */
export type CreateInspector<F extends Fitted = Fitted, Internals = unknown> = (
  scorer: OpenedScorer<F> & Internals,
  members: Inspector[],
) => Inspector;

/** By format name. */
export type InspectorRegistry = Record<string, CreateInspector<never, never>>;

const inspectorCache = new WeakMap<OpenedScorer, Inspector>();

/** Returns the same inspector for a scorer at every call, so that its lazily built arrays are reused. */
export function getInspector(job: Job, scorer: OpenedScorer): Inspector {
  if (!inspectorCache.has(scorer)) {
    const members = scorer.members.map((member) => getInspector(job, member));
    inspectorCache.set(scorer, job.engine.inspectors![scorer.fitted.format](scorer as never, members));
  }
  return inspectorCache.get(scorer)!;
}
