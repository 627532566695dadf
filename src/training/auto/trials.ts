/** The candidates: fitted without the held-out events, and each asked in the ways that suit it. */
import { getListIndices, type RankingMetrics } from '../../evaluation/metrics.ts';
import { getRowIndices } from '../../linalg/matrix.ts';
import { selectTopK } from '../../linalg/scores/scores.ts';
import type { DataProfile, FitContext, Fitted, Method, SearchSpace } from '../../models/contract.ts';
import { openScorer } from '../../models/open-scorer.ts';
import { BASELINE_METHOD, models } from '../../models/models.ts';
import type { Job } from '../../runtime/job.ts';
import type { MemberReport } from '../../types/model.ts';
import { fitEachSetting } from '../fit.ts';
import type { Term } from './assemble.ts';
import type { Holdout, ValidationBatch } from './holdouts.ts';
import { VALIDATION_CUTOFF, createValidationMetrics } from './shortlists.ts';

export const rankingMethods: Record<string, Method> = Object.fromEntries(
  Object.entries(models).filter(([, method]) => !method.predictsRatings),
);

/** At most one setting of a family ends up in the blend. */
export interface Family extends SearchSpace {
  method: string;
}

export interface Trial {
  family: Family;
  /** One for each holdout. Trials that differ only in their recency share them. */
  models: Fitted[];
  report: MemberReport;
}

export const getTerm = ({ models, report }: Trial, source: number): Term => ({
  fitted: models[source],
  recency: report.recency,
});

export const getBestTrial = (trials: Trial[]): Trial =>
  trials.reduce((best, trial) => (trial.report.validation > best.report.validation ? trial : best));

export const setTrialRecency = (trial: Trial, recency: MemberReport['recency']): Trial => ({
  ...trial,
  report: { ...trial.report, recency },
});

/** The baseline comes first. */
export async function listFamilies([{ train }]: Holdout[], circumstances: DataProfile): Promise<Family[]> {
  const families = [];
  for (const method of new Set([BASELINE_METHOD, ...Object.keys(rankingMethods)]))
    for (const search of (await rankingMethods[method].load()).getSearchSpaces?.(train, circumstances) ?? [])
      families.push({ ...search, method });
  return families;
}

export async function fitFamily(
  job: Job,
  family: Family,
  holdouts: Holdout[],
  seed: number,
): Promise<Trial[]> {
  const { method, settings } = family;
  const fits = await job.mapSeries(holdouts, (job, { train }) =>
    fitEachSetting(job, rankingMethods[method], train, settings, { seed, isTrial: true }),
  );
  return settings.map((options, at) => ({
    family,
    models: fits.map((all) => all[at].fitted),
    report: {
      method,
      options,
      ...(family.replaceWhenPublished && { unpublished: true }),
      validation: 0,
      weight: 0,
    },
  }));
}

export const getNdcg = ({ means }: RankingMetrics): number => means.ndcg || 0;

interface ValidationOptions extends Pick<FitContext, 'openServedScorer'> {
  /** Selects the batches to validate on. */
  runsOf?(runs: ValidationBatch[]): ValidationBatch[];
}

/** The NDCG@20 of a model for each holdout. */
export function validateModel(
  job: Job,
  holdouts: Holdout[],
  modelFor: (source: number) => Fitted,
  { runsOf = (runs) => runs, openServedScorer }: ValidationOptions = {},
): Promise<number> {
  return job.withChildScope(async (job) => {
    const items = holdouts[0].sales.raterCounts.length;
    const metrics = createValidationMetrics(items);
    for (const [source, { train, sales, runs }] of holdouts.entries()) {
      const scorer = (openServedScorer ?? openScorer)(
        job,
        modelFor(source),
        sales.raterCounts,
        train.catalog,
      );
      for (const { queries, test } of runsOf(runs)) {
        const scores = await scorer.computeScores(job, queries);
        const top = await selectTopK(job, scores, Math.min(VALIDATION_CUTOFF, scores.columns), {
          excluded: queries.history,
        });
        for (let row = 0; row < top.rows; row++)
          metrics.addList(getListIndices(top, row), getRowIndices(test, row));
      }
    }
    return getNdcg(metrics);
  });
}
