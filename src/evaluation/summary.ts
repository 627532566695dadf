/** Combines the results of folds, or of a backtest's cuts, into one evaluation. */
import type { Evaluation, ListsEvaluation, Metrics, NewItemMetrics } from '../types/evaluation.ts';
import { summarizeBreakdown } from './breakdown.ts';
import { computeStandardErrors } from './paired-test.ts';
import { concatenateTables } from './per-user.ts';
import type { SplitScores } from './query-collector.ts';
import type { ReportSettings } from './report-options.ts';
import { formatTime, type SplitSettings } from './splits.ts';
import { describeLowTestCoverage } from './test-set.ts';
import { summarizeVisitors, type VisitorReport } from './visitor-summary.ts';

export interface FoldResult
  extends SplitScores, VisitorReport, Pick<Evaluation, 'method' | 'tested' | 'leftOut' | 'notes'> {
  /** One byte for each user, set if the user was tested. */
  users: Uint8Array;
  /** For the split 'sessions': a byte for each of the same rows, set if it was held out. The others are not untested. */
  heldOutUsers?: Uint8Array;
  seconds: number;
}

const computeSum = (values: number[]): number => values.reduce((a, b) => a + b, 0);
export const computeMean = (values: number[]): number => computeSum(values) / values.length;
const computeStandardDeviation = (values: number[]): number =>
  Math.sqrt(computeSum(values.map((value) => (value - computeMean(values)) ** 2)) / (values.length - 1));

/** Applies `statistic` to each metric that all `records` have. A fold whose file is a fallback has no rating errors. */
function aggregateMetrics<T extends Partial<Metrics>>(
  records: T[],
  statistic: (values: number[]) => number,
): T {
  const names = (Object.keys(records[0]) as (keyof Metrics)[]).filter((name) =>
    records.every((record) => name in record),
  );
  return Object.fromEntries(
    names.map((name) => [name, statistic(records.map((record) => record[name]!))]),
  ) as T;
}

/** Over the folds that held out any cold item. */
function averageColdItemMetrics(folds: FoldResult[]): Pick<Evaluation, 'newItems'> {
  const results = folds.flatMap(({ newItems }) => newItems ?? []);
  const collect = (name: keyof NewItemMetrics): number[] => results.map((result) => result[name]);
  if (results.length === 0) return {};
  const [recall, ndcg, hitRate] = [collect('recall'), collect('ndcg'), collect('hitRate')].map(computeMean);
  return { newItems: { recall, ndcg, hitRate, tested: computeSum(collect('tested')) } };
}

/** The number of indices that are set in any of `masks`, which have one length. */
function countUnion(masks: Uint8Array[]): number {
  const union = new Uint8Array(masks[0].length);
  for (const mask of masks) for (let index = 0; index < union.length; index++) union[index] |= mask[index];
  return union.reduce((count, byte) => count + byte, 0);
}

type ScoreSummary = Omit<ListsEvaluation, 'tested' | 'leftOut' | 'testedUsers' | 'untestedUsers' | 'notes'>;

/** The means over the folds. The standard errors treat the folds as independent. */
export function summarizeScores(folds: SplitScores[], { cutoffs, perUser }: ReportSettings): ScoreSummary {
  const averageCurve = (name: 'precision' | 'recall'): number[] =>
    folds[0].curve[name].map((_, rank) => computeMean(folds.map((fold) => fold.curve[name][rank])));
  const averageCutoff = (cutoff: number): [number, SplitScores['metrics']] => [
    cutoff,
    aggregateMetrics(
      folds.map((fold) => fold.cutoffs![cutoff]),
      computeMean,
    ),
  ];
  const errors = folds.map((fold) => computeStandardErrors(fold.perUser));
  return {
    ...aggregateMetrics(
      folds.map((fold) => fold.metrics),
      computeMean,
    ),
    curve: { precision: averageCurve('precision'), recall: averageCurve('recall') },
    recallError: Math.hypot(...errors.map(({ recallError }) => recallError)) / folds.length,
    ndcgError: Math.hypot(...errors.map(({ ndcgError }) => ndcgError)) / folds.length,
    ...(cutoffs && { cutoffs: Object.fromEntries(cutoffs.map(averageCutoff)) }),
    ...(folds[0].breakdown && { breakdown: summarizeBreakdown(folds.map((fold) => fold.breakdown!)) }),
    ...(perUser && { perUser: concatenateTables(folds.map((fold) => fold.perUser)) }),
  };
}

/** `results` has an entry for each planned fold, which is undefined if its test set was empty. */
export function summarizeFolds(results: (FoldResult | undefined)[], report: ReportSettings): Evaluation {
  const folds = results.filter((fold) => fold !== undefined);
  const [{ method, users }] = folds;
  const metrics = folds.map((fold) => fold.metrics as Metrics);
  const testedUsers = countUnion(folds.map((fold) => fold.users));
  const userCount = folds[0].heldOutUsers
    ? countUnion(folds.map((fold) => fold.heldOutUsers!))
    : users.length;
  const visitorSummary = summarizeVisitors(folds);
  const notes = new Set([
    ...folds.flatMap((fold) => fold.notes),
    ...visitorSummary.notes,
    ...describeLowTestCoverage(testedUsers, userCount),
  ]);
  if (folds.length < results.length)
    notes.add(
      `Only ${folds.length} of the ${results.length} folds held out a rating that could be evaluated.`,
    );
  return {
    method,
    ...(summarizeScores(folds, report) as ScoreSummary & Metrics & Pick<Evaluation, 'breakdown'>),
    ...(folds.length > 1 && { spread: aggregateMetrics(metrics, computeStandardDeviation) }),
    folds: metrics,
    tested: computeSum(folds.map((fold) => fold.tested)),
    leftOut: computeSum(folds.map((fold) => fold.leftOut)),
    testedUsers,
    ...averageColdItemMetrics(folds),
    untestedUsers: userCount - testedUsers,
    ...visitorSummary,
    notes: [...notes],
  };
}

/** Like `summarizeFolds` with a fold for each of `periods`. The standard errors count a user's cuts as one cluster. */
export function summarizeBacktest(
  results: (FoldResult | undefined)[],
  periods: SplitSettings[],
  report: ReportSettings,
): Evaluation {
  const folds = results.filter((fold) => fold !== undefined);
  const { perUser, ...overall } = summarizeFolds(folds, { ...report, perUser: true });
  const cuts = periods.flatMap(({ cut, until }, index) => {
    const period = { cut: formatTime(cut!), ...(until && { until: formatTime(until) }) };
    if (results[index])
      return { ...period, ...summarizeFolds([results[index]], { cutoffs: report.cutoffs }) };
    overall.notes.push(
      `The cut at ${period.cut} held out no rating that could be evaluated, and is omitted.`,
    );
    return [];
  });
  return { ...overall, ...computeStandardErrors(perUser!), cuts, ...(report.perUser && { perUser }) };
}
