import type { CreateInspector } from '../../inspection.ts';
import type { RecencyModel } from './scorer.ts';
import { weightByRecency } from './weights.ts';

export const inspectRecency: CreateInspector<RecencyModel> = ({ fitted }, [member]) => ({
  ...member,
  explainScore: (job, query, item) =>
    member.explainScore(job, weightByRecency(job, query, fitted.numbers), item),
});
