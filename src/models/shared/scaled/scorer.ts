/** A wrapper that multiplies each item's score by a per-item scale, such as its trend. */
import { scaleScores } from '../../../linalg/scores/scores.ts';
import type { OpenScorer } from '../../contract.ts';
import type { Fitted } from '../../fitted.ts';

export interface ScaledModel extends Fitted {
  format: 'scaled';
  perItem: { scales: Float32Array };
  members: Fitted[];
}

export const createScaledModel = (member: Fitted, scales: Float32Array): ScaledModel => ({
  format: 'scaled',
  numbers: {},
  shared: {},
  perItem: { scales },
  members: [member],
});

export const openScaled: OpenScorer<ScaledModel> = ({ perItem: { scales }, members }, context) => {
  const member = context.openMember(members[0]);
  return {
    ...member,
    computeScores: async (job, queries) => scaleScores(job, await member.computeScores(job, queries), scales),
  };
};
