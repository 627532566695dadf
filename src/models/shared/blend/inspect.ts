import { combineArrays } from '../../../linalg/elementwise.ts';
import { getRowLength } from '../../../linalg/matrix.ts';
import type { CreateInspector, Inspector } from '../../inspection.ts';
import type { BlendModel } from './scorer.ts';

/** The weighted mean of the predictions. It is a running mean, so that rounding never leaves the rating scale. */
function averagePredictions(members: Inspector[], weights: Float32Array): Inspector['predictRatings'] {
  return async (job, queries, pairs) => {
    const mean = job.array(Float32Array, pairs.indices.length);
    let totalWeight = 0;
    for (const [index, member] of members.entries()) {
      const fraction = weights[index] / (totalWeight += weights[index]);
      await job.withChildScope(async (job) => {
        const ratings = await member.predictRatings!(job, queries, pairs);
        await combineArrays(job, mean, { a: 1 - fraction, b: fraction, y: ratings });
      });
    }
    return mean;
  };
}

export const inspectBlend: CreateInspector<BlendModel> = ({ fitted, predictsRatings }, members) => {
  const computeEmbeddings = members.find((member) => member.computeEmbeddings)?.computeEmbeddings;
  return {
    async explainScore(job, query, item) {
      let sums = new Float32Array(getRowLength(query.history, 0));
      for (const [index, member] of members.entries()) {
        const contributions = await member.explainScore(job, query, item);
        sums = sums.map((sum, entry) => sum + fitted.shared.weights[index] * contributions[entry]);
      }
      return sums;
    },
    computeEmbeddings:
      computeEmbeddings &&
      (async (job, users) => ({ ...(await computeEmbeddings(job, users)), isPartial: true })),
    ...(predictsRatings && {
      predictRatings: averagePredictions(members, fitted.shared.weights),
      computeUserSimilarities: members[0].computeUserSimilarities,
    }),
  };
};
