/** A wrapper that queries its member with recency-weighted histories. */
import { sumScores } from '../../../linalg/scores/scores.ts';
import type { OpenScorer } from '../../contract.ts';
import type { Fitted } from '../../fitted.ts';
import { weightByRecency, type RecencyWeights } from './weights.ts';

export interface RecencyModel extends Fitted {
  format: 'recency';
  numbers: RecencyWeights;
  members: Fitted[];
}

export const createRecencyModel = (member: Fitted, weights: Partial<RecencyWeights>): RecencyModel => ({
  format: 'recency',
  numbers: { all: 0, steps: 0, days: 0, ...weights },
  shared: {},
  perItem: {},
  members: [member],
});

export const openRecency: OpenScorer<RecencyModel> = ({ numbers, members }, context) => {
  const member = context.openMember(members[0]);
  const { getItemWeights } = member;
  const latestWeight = numbers.all + numbers.steps + numbers.days;
  return {
    ...member,
    computeScores: (job, queries) => member.computeScores(job, weightByRecency(job, queries, numbers)),
    getItemWeights:
      getItemWeights && ((job, items) => sumScores([getItemWeights(job, items)], [latestWeight])),
  };
};
