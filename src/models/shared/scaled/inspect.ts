import type { CreateInspector } from '../../inspection.ts';
import type { ScaledModel } from './scorer.ts';

export const inspectScaled: CreateInspector<ScaledModel> = ({ fitted: { perItem } }, [member]) => ({
  ...member,
  explainScore: async (job, query, item) =>
    (await member.explainScore(job, query, item)).map((contribution) => contribution * perItem.scales[item]),
});
