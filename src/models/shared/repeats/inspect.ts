import { getRowIndices } from '../../../linalg/matrix.ts';
import type { CreateInspector } from '../../inspection.ts';
import { computeRepeatProbabilities, type RepeatsModel } from './scorer.ts';

export const inspectRepeats: CreateInspector<RepeatsModel> = ({ fitted }, [member]) => ({
  ...member,
  async explainScore(job, query, item) {
    const contributions = await member.explainScore(job, query, item);
    const entry = getRowIndices(query.history, 0).indexOf(item);
    if (entry >= 0)
      contributions[entry] += fitted.numbers.weight * computeRepeatProbabilities(fitted, query)[entry];
    return contributions;
  },
});
