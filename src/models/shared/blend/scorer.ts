/** A weighted sum of the member models' scores. */
import { createFusedSum } from '../../../linalg/scores/fused-sum.ts';
import { sumScores } from '../../../linalg/scores/scores.ts';
import type { Scope } from '../../../runtime/scope.ts';
import type { OpenScorer, Scorer } from '../../contract.ts';
import type { Fitted } from '../../fitted.ts';
import { createWeightSimilarity } from '../item-weights/linear.ts';

export interface BlendModel extends Fitted {
  format: 'blend';
  shared: { weights: Float32Array };
  /** The most important member comes first. */
  members: Fitted[];
}

export const createBlendModel = (scope: Scope, members: Fitted[], weights: number[]): BlendModel => ({
  format: 'blend',
  numbers: {},
  shared: { weights: scope.copy(Float32Array, weights) },
  perItem: {},
  members,
});

/** The weighted sum of the item-to-item weights of the linear members, or undefined if there is none. */
function sumItemWeights(scorers: Scorer[], weights: Float32Array): Scorer['getItemWeights'] {
  const linearScorers = scorers.filter((scorer) => scorer.getItemWeights);
  if (linearScorers.length === 0) return undefined;
  const linearWeights = weights.filter((_, index) => scorers[index].getItemWeights);
  return (job, items) => {
    const terms = linearScorers.map((scorer) => scorer.getItemWeights!(job, items));
    return sumScores(terms, linearWeights);
  };
}

export const openBlend: OpenScorer<BlendModel> = ({ shared: { weights }, members }, context) => {
  const scorers = members.map((member) => context.openMember(member));
  const getItemWeights = sumItemWeights(scorers, weights);
  const sumTerms = createFusedSum(context.scope, weights);
  return {
    async computeScores(job, queries) {
      const terms = [];
      for (const scorer of scorers) terms.push(await scorer.computeScores(job, queries));
      return sumTerms(job, terms);
    },
    // Item-to-item weights and cosines have no common scale, so only one kind is used.
    computeItemSimilarities: getItemWeights
      ? createWeightSimilarity(getItemWeights)
      : scorers[0].computeItemSimilarities,
    ...(scorers.every((scorer) => scorer.getItemWeights) && { getItemWeights }),
    predictsRatings: scorers.every((scorer) => scorer.predictsRatings),
  };
};
