import type { Dense } from '../../linalg/matrix.ts';
import type { CreateInspector } from '../inspection.ts';
import { createExplicitInspector, explainSolve } from '../shared/explicit/inspect.ts';
import type { FoldIn } from '../shared/explicit/scorer.ts';
import type { HingeProblem, OrdinalRatingsModel } from './scorer.ts';

type Internals = FoldIn<HingeProblem & { vectors: Dense }>;

/** Over about the hinge's margin, the probability of exceeding a threshold rises from 0.5 to nearly 1. */
const THRESHOLD_SMOOTHING = 0.9;

/** Explains the least-squares problem of the last fold-in step. A prediction is the expected level under smoothed thresholds. */
export const inspectOrdinalRatings: CreateInspector<OrdinalRatingsModel, Internals> = (scorer) => {
  const [{ levels }, { minLevel }] = [scorer.fitted.shared, scorer.fitted.numbers];
  return createExplicitInspector(
    scorer,
    async (job, ratings, item) => explainSolve(job, ratings, await scorer.foldIn(job, ratings), item),
    (job, x, pairs, { thresholds }) =>
      job.run(
        'expectedLevels',
        { count: pairs.rows, work: 25 * x.length * levels.stride },
        ...[x, pairs.rowOffsets, thresholds.data, levels.data, levels.stride, minLevel, THRESHOLD_SMOOTHING],
      ),
  );
};
