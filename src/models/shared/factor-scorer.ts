/** The scorer of any model whose score is the dot product of a query vector and an item vector. */
import { createCosineSimilarity } from '../../linalg/cosine.ts';
import type { Dense } from '../../linalg/matrix.ts';
import { createProductScores } from '../../linalg/scores/scores.ts';
import { VectorIndex } from '../../linalg/scores/vector-index.ts';
import type { Job } from '../../runtime/job.ts';
import type { QueryBatch, ScorerDefinition, ServingContext } from '../contract.ts';

export interface Factorization {
  computeQueryVectors(job: Job, queries: QueryBatch): Promise<Dense>;
  computeItemVectors(job: Job): Dense | Promise<Dense>;
  /** The vectors whose cosine is the similarity of two items. By default, the item vectors. */
  computeSimilarityVectors?(job: Job): Dense | Promise<Dense>;
}

export function createFactorScorer(
  { scope, raterCounts }: ServingContext,
  factorization: Factorization,
): ScorerDefinition & Factorization {
  const { computeQueryVectors, computeItemVectors } = factorization;
  const { computeSimilarityVectors = computeItemVectors } = factorization;
  const itemIndex = new VectorIndex(scope, raterCounts.length, computeItemVectors);
  return {
    ...factorization,
    computeScores: async (job, queries) =>
      createProductScores(await computeQueryVectors(job, queries), itemIndex),
    computeItemSimilarities: createCosineSimilarity(scope, computeSimilarityVectors, raterCounts),
  };
}
