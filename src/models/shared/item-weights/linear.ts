/** Linear item-based scorers: a query's scores are the sum of one row of item-to-item weights per history item. */
import { createRange } from '../../../data/ranges.ts';
import type { Similarity } from '../../../linalg/cosine.ts';
import { createOneHotRows, sliceSparse, toBinary, type Dense } from '../../../linalg/matrix.ts';
import type { Scores } from '../../../linalg/scores/scores.ts';
import type { Job } from '../../../runtime/job.ts';
import type { GetItemWeights, QueryBatch, ScorerDefinition, ServingContext } from '../../contract.ts';
import { createTieBreaker } from '../popularity/scorer.ts';

/** out += weight × the scores of `queries`. The values of `queries.history`, if any, are the entries' weights. */
type AddScores = (job: Job, out: Dense, queries: QueryBatch, weight: number) => Promise<void>;

export const createWeightSimilarity =
  (getItemWeights: GetItemWeights): Similarity =>
  async (job, start, end) =>
    getItemWeights(job, createRange(start, end));

export function createLinearScorer(context: ServingContext, addScores: AddScores): ScorerDefinition {
  const itemCount = context.raterCounts.length;
  const breakTies = createTieBreaker(context.scope, context.raterCounts);
  const createScores = ({ history, weightedHistory, firstUser }: QueryBatch): Scores => ({
    rows: history.rows,
    columns: itemCount,
    addTo(job, out, firstRow, weight) {
      const batch = {
        history: sliceSparse(weightedHistory ?? toBinary(history), firstRow, firstRow + out.rows),
        firstUser: firstUser === undefined || weightedHistory ? undefined : firstUser + firstRow,
      };
      return job.withChildScope((job) => addScores(job, out, batch, weight));
    },
  });
  // An item's row of weights equals the scores of a history that holds only that item.
  const getItemWeights: GetItemWeights = (job, items) =>
    createScores({ history: createOneHotRows(job, itemCount, items) });
  return {
    computeScores: async (_, queries) => breakTies(createScores(queries)),
    computeItemSimilarities: createWeightSimilarity(getItemWeights),
    getItemWeights,
  };
}
