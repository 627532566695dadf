import { CovarecError } from '../errors.ts';
import { computePairedDifferences } from '../evaluation/paired-test.ts';
import type { ByMetric, Difference, ListsEvaluation } from '../types/evaluation.ts';

/**
 * Returns each metric of `result` minus that of `baseline`, paired by user id, as `compare` does for its first candidate.
 * @param result A result of `evaluate`, `compare`, `sweep` or `evaluateLists` with `perUser: true`.
 * @param baseline Another such result, on the same split and with the same `count`.
 */
export function computeDifference(result: ListsEvaluation, baseline: ListsEvaluation): ByMetric<Difference> {
  if (!result?.perUser || !baseline?.perUser)
    throw new CovarecError(
      'BAD_OPTION',
      'computeDifference needs two results that were evaluated with perUser: true.',
    );
  const [count, baselineCount] = [result, baseline].map(({ curve }) => curve.recall.length);
  if (count !== baselineCount)
    throw new CovarecError(
      'BAD_OPTION',
      `Both results must have the same count, not ${count} and ${baselineCount}.`,
    );
  return computePairedDifferences(result, baseline);
}
