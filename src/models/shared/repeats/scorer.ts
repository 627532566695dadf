/** A wrapper that adds, to the score of each history item, its repeat-purchase probability by logistic regression. */
import { countEntries } from '../../../linalg/matrix.ts';
import { sumScores, type Scores } from '../../../linalg/scores/scores.ts';
import type { OpenScorer, QueryBatch } from '../../contract.ts';
import type { Fitted } from '../../fitted.ts';
import { extractRepeatFeatures, REPEAT_FEATURE_COUNT } from './features.ts';

export interface RepeatsModel extends Fitted {
  format: 'repeats';
  /** The score of a probability of 1. */
  numbers: { weight: number };
  shared: { coefficients: Float32Array };
  /** Each item's term of the log-odds. */
  perItem: { offsets: Float32Array };
  members: Fitted[];
}

/** One probability for each history entry. */
export function computeRepeatProbabilities(
  { shared, perItem }: RepeatsModel,
  queries: QueryBatch,
): Float32Array {
  const { rowOffsets, indices } = queries.history;
  const features = extractRepeatFeatures(queries);
  return new Float32Array(countEntries(queries.history)).map((_, entry) => {
    let logOdds = perItem.offsets[indices[rowOffsets[0] + entry]];
    for (let k = 0; k < REPEAT_FEATURE_COUNT; k++)
      logOdds += shared.coefficients[k] * features[entry * REPEAT_FEATURE_COUNT + k];
    return 1 / (1 + Math.exp(-logOdds));
  });
}

/** The repeat probability for each query's history items, and 0 for all other items. */
export function computeRepeatScores(fitted: RepeatsModel, queries: QueryBatch): Scores {
  const probabilities = computeRepeatProbabilities(fitted, queries);
  const { rows, columns, rowOffsets, indices } = queries.history;
  return {
    rows,
    columns,
    async addTo(_, out, firstRow, weight) {
      for (let row = 0; row < out.rows; row++)
        for (let entry = rowOffsets[firstRow + row]; entry < rowOffsets[firstRow + row + 1]; entry++)
          out.data[row * out.stride + indices[entry]] += weight * probabilities[entry - rowOffsets[0]];
    },
  };
}

export const openRepeats: OpenScorer<RepeatsModel> = (fitted, context) => {
  const member = context.openMember(fitted.members[0]);
  return {
    ...member,
    async computeScores(job, queries) {
      const scores = await member.computeScores(job, queries);
      if (queries.excludesSeen) return scores;
      return sumScores([scores, computeRepeatScores(fitted, queries)], [1, fitted.numbers.weight]);
    },
  };
};
