import { createCosineSimilarity } from '../../linalg/cosine.ts';
import { splitBiases, type CreateInspector } from '../inspection.ts';
import { foldIn, type PairwiseModel } from './scorer.ts';

export const inspectPairwise: CreateInspector<PairwiseModel> = ({ fitted, context }) => {
  const { perItem, perUser } = fitted;
  return {
    // x is the sum of the gradient steps, each of which belongs to one history entry. The rest of the score is b.
    async explainScore(job, { history }, item) {
      const contributions = job.array(Float32Array, history.indices.length);
      await foldIn(job, fitted, history, { item, contributions });
      return contributions.slice();
    },
    computeEmbeddings: () => ({ ...splitBiases(perItem.factors), users: perUser?.factors }),
    computeUserSimilarities: perUser && createCosineSimilarity(context.scope, () => perUser.factors),
  };
};
