import { createCosineSimilarity } from '../../../linalg/cosine.ts';
import { dotEntries, multiplyDense } from '../../../linalg/products.ts';
import { gatherRows } from '../../../linalg/rows.ts';
import { solveRows } from '../../../linalg/solve-rows.ts';
import type { CreateInspector } from '../../inspection.ts';
import type { LeastSquaresInternals, LeastSquaresModel } from './scorer.ts';

export const inspectLeastSquares: CreateInspector<LeastSquaresModel, LeastSquaresInternals> = (scorer) => {
  const { perItem, perUser } = scorer.fitted;
  return {
    // With A the matrix of the normal equations, the score is Σ (1 + aᵢ) yᵢ·A⁻¹y: one term per history entry.
    async explainScore(job, { history }, item) {
      const { whitening, pattern, problem } = await scorer.buildEquations(job, history);
      const itemVector = await multiplyDense(job, await gatherRows(job, perItem.factors, [item]), whitening);
      const direction = await solveRows(job, itemVector, pattern, { ...problem, target: 0 });
      const dots = await dotEntries(job, pattern, direction, problem.basis);
      return dots.map((dot, entry) => dot * problem.targets[entry]);
    },
    computeEmbeddings: () => ({ items: perItem.factors, users: perUser?.factors }),
    computeUserSimilarities: perUser && createCosineSimilarity(scorer.context.scope, () => perUser.factors),
  };
};
