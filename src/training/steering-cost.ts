import type { Dataset } from '../data/dataset.ts';
import { getListIndices, RankingMetrics } from '../evaluation/metrics.ts';
import { planSplits, createInsufficientDataError, type SplitSettings } from '../evaluation/splits.ts';
import { getRowIndices } from '../linalg/matrix.ts';
import { countNonEmptyRows } from '../models/shared/data-shape.ts';
import { STEERING_STEPS, sumBySteeringStep } from '../pipeline/steering-curve.ts';
import type { Job } from '../runtime/job.ts';
import type { SteeringCost } from '../types/evaluation.ts';
import { trainFold, type EvaluationConfig } from './fold.ts';

const TRAINING_PROGRESS = 0.6;

/** Recall at every step of nᵤ, on the first split. */
export async function measureSteeringCost(
  job: Job,
  dataset: Dataset,
  evaluationConfig: EvaluationConfig,
  settings: SplitSettings,
): Promise<SteeringCost> {
  const { seed, minRating } = evaluationConfig.config;
  const split = await planSplits(dataset, settings, seed)[0](job);
  const fold = await trainFold(job, dataset, split, evaluationConfig, settings, TRAINING_PROGRESS);
  if (!fold) throw createInsufficientDataError(dataset, settings, minRating);
  const { model, request, test } = fold;
  const metrics = new RankingMetrics(request.count, new Uint8Array(test.columns));
  const sumRecalls = (job: Job): Promise<number[][]> =>
    sumBySteeringStep(job, model, request, 1, (lists, row, _, user) =>
      metrics.addList(getListIndices(lists, row), getRowIndices(test, user)),
    );
  const [sums, userCount] = [
    await job.withChildScope(sumRecalls, TRAINING_PROGRESS, 1),
    countNonEmptyRows(test),
  ];
  return { steps: STEERING_STEPS, recall: sums.map(([sum]) => sum / userCount), count: request.count };
}
