/**
 * The search. The quick families are judged on a sample of the users, and each keeps its best settings. The slow ones
 * join unless order explains far more than they could. The blend of what is left is chosen on all the users.
 */
import type { DataProfile, FitContext, Fitted } from '../../models/contract.ts';
import { openScorer } from '../../models/open-scorer.ts';
import type { Job } from '../../runtime/job.ts';
import type { MemberReport, Tuning } from '../../types/model.ts';
import { assembleBlend, buildTermModel, computeScoreScales } from './assemble.ts';
import { chooseBlend } from './choose.ts';
import type { Holdout } from './holdouts.ts';
import { tuneRepeats } from './repeats.ts';
import { computeItemScales, type Powers } from './scales.ts';
import { createValidationMetrics, buildShortlists, type Shortlist } from './shortlists.ts';
import {
  setTrialRecency,
  getBestTrial,
  listFamilies,
  fitFamily,
  getNdcg,
  getTerm,
  validateModel,
  type Trial,
} from './trials.ts';

/** Where order alone does this much better than any set of items, a slow model of sets adds next to nothing. */
const ORDER_DECIDES = 1.2;
/** A blend varies less than its members, so it is kept unless it validates below this share of the best of them. */
const NOISE = 0.97;
/** How many items each finalist proposes for the blend to be chosen on. */
const PROPOSED = 25;

export interface SearchResult {
  members: MemberReport[];
  validation: number;
  tuning: Omit<Tuning, 'validation' | 'halfLife'>;
}

/** Every trial, and those that go on. The baseline is the first of both. */
async function pruneTrials(
  job: Job,
  holdouts: Holdout[],
  circumstances: DataProfile,
  seed: number,
): Promise<{ trials: Trial[]; finalists: Trial[] }> {
  const families = await listFamilies(holdouts, circumstances);
  const ways: MemberReport['recency'][] = !circumstances.future
    ? []
    : holdouts[0].train.matrix.times
      ? ['steps', 'days']
      : ['steps'];
  const [trials, finalists]: Trial[][] = [[], []];
  async function judge(job: Job, trial: Trial): Promise<Trial> {
    trial.report.validation = await validateModel(
      job,
      holdouts,
      (source) => buildTermModel(getTerm(trial, source)),
      { runsOf: (runs) => runs.slice(0, 1) },
    );
    trials.push(trial);
    return trial;
  }
  /** The way of weighing a history that served the first family which heeds one. */
  let way: MemberReport['recency'];
  for (const [index, family] of families
    .toSorted((a, b) => Number(a.isSlow ?? 0) - Number(b.isSlow ?? 0))
    .entries()) {
    const sets = trials.filter(({ family, report }) => family.supportsRecency && !report.recency);
    if (
      family.isSlow &&
      sets.length > 0 &&
      getBestTrial(trials).report.validation > ORDER_DECIDES * getBestTrial(sets).report.validation
    )
      break;
    const familyTrials = await job.withChildScope(
      (job) => fitFamily(job, family, holdouts, seed),
      index / families.length,
      (index + 1) / families.length,
    );
    if (familyTrials.length > 1 || !family.isSlow) for (const trial of familyTrials) await judge(job, trial);
    else trials.push(...familyTrials);
    const best = getBestTrial(familyTrials);
    finalists.push(best);
    if (!family.supportsRecency || ways.length === 0) continue;
    if (way) trials.push(setTrialRecency(best, way));
    else for (const recency of ways) await judge(job, setTrialRecency(best, recency));
    const recent = getBestTrial(
      trials.filter(({ models, report }) => models === best.models && report.recency),
    );
    finalists.push(recent);
    way = recent.report.recency;
  }
  return { trials, finalists };
}

/** The finalists' shortlists for every user. Each finalist's report gets its NDCG@20 on them all. */
async function askAll(
  job: Job,
  holdouts: Holdout[],
  finalists: Trial[],
  hasTrend: boolean,
): Promise<Shortlist[]> {
  const metrics = finalists.map(() => createValidationMetrics(holdouts[0].sales.raterCounts.length));
  const lists: Shortlist[][] = [];
  await job.mapSeries(holdouts, async (job, { train, sales, runs }, source) => {
    const scorers = finalists.map((trial) =>
      openScorer(job, buildTermModel(getTerm(trial, source)), sales.raterCounts, train.catalog),
    );
    const scales = hasTrend
      ? job.copy(Float32Array, computeItemScales(sales, { trendPower: 1, popularityPower: 0 }))
      : undefined;
    for (const run of runs)
      await job.withChildScope(async (job) => {
        const scores = [];
        for (const scorer of scorers) scores.push(await scorer.computeScores(job, run.queries));
        lists.push(await buildShortlists(job, run, scores, { source, count: PROPOSED, metrics, scales }));
      });
  });
  finalists.forEach(({ report }, k) => (report.validation = getNdcg(metrics[k])));
  return lists.flat();
}

export async function searchBlend(
  job: Job,
  holdouts: Holdout[],
  circumstances: DataProfile,
  { seed, openServedScorer }: FitContext,
): Promise<SearchResult> {
  const { trials, finalists } = await job.withChildScope(
    (job) => pruneTrials(job, holdouts, circumstances, seed),
    0,
    0.7,
  );
  const hasTrend = Boolean(circumstances.halfLife);
  job.reportProgress('Blending', 0.7);
  const lists = await askAll(job, holdouts, finalists, hasTrend);
  const [[baseline], best] = [finalists, getBestTrial(finalists)];
  const [first] = holdouts;
  const units = await job.withChildScope((job) =>
    computeScoreScales(
      job,
      first.train,
      finalists.map((trial) => getTerm(trial, 0)),
      first.sales,
    ),
  );
  let { weights, powers } = await chooseBlend(job, {
    lists,
    members: finalists.map(({ models, family, report }, k) => ({
      fit: models,
      slow: !!family.isSlow,
      claim: family.priorWeight,
      validation: report.validation,
      unit: units[k],
    })),
    hasTrend,
    scalesAt: (powers: Powers) => holdouts.map(({ sales }) => computeItemScales(sales, powers)),
  });

  const members = (): Trial[] => finalists.filter((_, k) => weights[k] > 0);
  const blendFor = (source: number): Fitted =>
    assembleBlend(
      job,
      members().map((trial) => getTerm(trial, source)),
      weights.filter((weight) => weight > 0),
      holdouts[source].sales,
      powers,
    );
  let validation = await validateModel(job, holdouts, blendFor);
  if (validation < Math.max(baseline.report.validation, NOISE * best.report.validation)) {
    [weights, powers] = [
      finalists.map((trial) => Number(trial === best)),
      { trendPower: 0, popularityPower: 0 },
    ];
    validation = best.report.validation;
  }

  const total = weights.reduce((sum, weight, k) => sum + weight * units[k], 0);
  finalists.forEach(({ report }, k) => (report.weight = (weights[k] * units[k]) / total));
  weights = weights.map((weight) => weight / total);
  // The choice is made on the learned scores, but the reported score is that of the served function.
  if (openServedScorer) validation = await validateModel(job, holdouts, blendFor, { openServedScorer });
  const repeats = circumstances.repeats ? await tuneRepeats(job, first, blendFor(0)) : undefined;
  return {
    members: trials.map(({ report }) => report),
    validation,
    tuning: { baseline: baseline.report.validation, ...powers, repeats },
  };
}
