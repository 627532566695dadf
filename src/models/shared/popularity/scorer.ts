/** Scores that depend on an item's popularity alone. */
import { createColumn } from '../../../linalg/rows.ts';
import { createProductScores, type Scores } from '../../../linalg/scores/scores.ts';
import { addColumns } from '../../../linalg/wide.ts';
import type { Job } from '../../../runtime/job.ts';
import { lazy } from '../../../runtime/lazy.ts';
import type { Scope } from '../../../runtime/scope.ts';
import type { Fitted, ScorerDefinition } from '../../contract.ts';
import { indexCounts, type Counts } from './scores.ts';

export interface TrendingModel extends Fitted {
  format: 'trending';
  /** Each item's time-decayed buyer count. */
  perItem: { buyers: Float32Array };
}

export const createTrendingModel = (buyers: Float32Array): TrendingModel => ({
  format: 'trending',
  numbers: {},
  shared: {},
  perItem: { buyers },
});

/** Scores items by `counts`, for every query and as the similarity to every item. */
export function createNonPersonalizedScorer(scope: Scope, counts: Counts): ScorerDefinition {
  const itemIndex = indexCounts(scope, counts);
  const repeatRow = async (job: Job, rowCount: number): Promise<Scores> =>
    createProductScores(createColumn(job, rowCount, 1), itemIndex);
  return {
    isNonPersonalized: true,
    computeScores: (job, { history }) => repeatRow(job, history.rows),
    computeItemSimilarities: (job, start, end) => repeatRow(job, end - start),
  };
}

/** The tie-breaking term of the most popular item. */
const TIE_BREAK_SCORE = 1e-7;

/** Adds a tiny popularity term to scores, which orders the items that a history gives no score. */
export function createTieBreaker(scope: Scope, raterCounts: Uint32Array): (scores: Scores) => Scores {
  const scorePerRater = TIE_BREAK_SCORE / raterCounts.reduce((max, count) => Math.max(max, count), 1);
  const getCounts = lazy(scope, async (job) => job.copy(Float32Array, raterCounts));
  return ({ rows, columns, addTo }) => ({
    rows,
    columns,
    async addTo(job, out, firstRow, weight) {
      await addTo(job, out, firstRow, weight);
      // A stride of 0 broadcasts the counts to every row.
      const counts = { rows: out.rows, columns, stride: 0, data: await getCounts(job) };
      await addColumns(job, out, counts, weight * scorePerRater, {});
    },
  });
}
