/** Cross-validation of one configuration. */
import type { Dataset } from '../data/dataset.ts';
import { getLearnedModel } from '../models/content-mix.ts';
import type { Job } from '../runtime/job.ts';
import { countEntries, getRowLength } from '../linalg/matrix.ts';
import type { Evaluation } from '../types/evaluation.ts';
import type { EvaluationPlan, EvaluationSettings } from '../evaluation/plan.ts';
import { evaluateRankings } from '../evaluation/rankings.ts';
import { addRatingErrors, computeResidualsById, computeResiduals } from '../evaluation/rating-error.ts';
import { getListLength } from '../evaluation/report-options.ts';
import { planSplits, createInsufficientDataError, type EvaluationSplit } from '../evaluation/splits.ts';
import { computeMean, summarizeBacktest, summarizeFolds, type FoldResult } from '../evaluation/summary.ts';
import { trainFold, type EvaluationConfig } from './fold.ts';
import { evaluateVisitors } from './visitor-fold.ts';

const TRAINING_PROGRESS = 0.7;

/** Undefined if the test set is empty. */
async function evaluateSplit(
  job: Job,
  dataset: Dataset,
  split: EvaluationSplit,
  evaluationConfig: EvaluationConfig,
  settings: EvaluationSettings,
): Promise<FoldResult | undefined> {
  if (split.sessions || evaluationConfig.publish)
    return evaluateVisitors(job, dataset, split, evaluationConfig, settings);
  const foldSettings = { ...settings, count: getListLength(settings) };
  const fold = await trainFold(job, dataset, split, evaluationConfig, foldSettings, TRAINING_PROGRESS);
  if (!fold) return undefined;
  const { model, request, test, leftOut, seconds } = fold;
  const { method, notes, predictsRatings } = model.info;
  const evaluation = await job.withChildScope(
    (job) => evaluateRankings(job, model, split.train.matrix, fold, request, settings),
    TRAINING_PROGRESS,
    1,
  );
  if (predictsRatings)
    await addRatingErrors(job, evaluation, dataset, split, settings, (heldOut) =>
      settings.test
        ? computeResidualsById(job, model, heldOut)
        : computeResiduals(job, getLearnedModel(model.fitted), heldOut.matrix),
    );
  // Guest rows do not count as users. Users who appear only in a supplied test set do.
  const users = new Uint8Array(test.rows - (dataset.matrix.guests ?? 0)).map((_, user) =>
    Math.sign(getRowLength(test, user)),
  );
  return { ...evaluation, method, tested: countEntries(test), leftOut, users, notes, seconds };
}

/** `seed` determines the splits. `seconds` is the mean training time per fold. */
export async function crossValidate(
  job: Job,
  dataset: Dataset,
  evaluationConfig: EvaluationConfig,
  { periods, isBacktest, ...report }: EvaluationPlan,
  seed: number,
): Promise<{ evaluation: Evaluation; seconds: number }> {
  const splits = periods.flatMap((period) =>
    planSplits(dataset, period, seed).map((createSplit) => ({
      createSplit,
      settings: { ...period, ...report },
    })),
  );
  const results = await job.mapSeries(splits, async (job, { createSplit, settings }) =>
    evaluateSplit(job, dataset, await createSplit(job), evaluationConfig, settings),
  );
  const folds = results.filter((fold) => fold !== undefined);
  if (folds.length === 0)
    throw createInsufficientDataError(dataset, periods[0], evaluationConfig.config.minRating);
  return {
    evaluation: isBacktest ? summarizeBacktest(results, periods, report) : summarizeFolds(results, report),
    seconds: computeMean(folds.map((fold) => fold.seconds)),
  };
}
