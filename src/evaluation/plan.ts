/** Resolves the options of an evaluation. A backtest is one set of split settings for each cut. */
import { getEventLog, type Dataset } from '../data/dataset.ts';
import { createOptionError } from '../notes.ts';
import { extractOptions, validateValue } from '../options.ts';
import { forEachChunk } from '../runtime/chunks.ts';
import type { Job } from '../runtime/job.ts';
import { reportOptions, type ReportSettings } from './report-options.ts';
import { splitOptions } from './split-options.ts';
import { extractSplitSettings, formatTime, type SplitSettings } from './splits.ts';

const MAX_CUT_COUNT = 100;

export type EvaluationSettings = SplitSettings & ReportSettings;

export interface EvaluationPlan extends ReportSettings {
  /** One for each cut of a backtest, and otherwise one. */
  periods: SplitSettings[];
  isBacktest: boolean;
}

const rejectOption = (option: string, problem: string): never => {
  throw createOptionError('BAD_OPTION', [{ option }, ` ${problem}.`]);
};

const parseTimes = (option: 'cut' | 'until', values: unknown[]): number[] =>
  Array.from(values, (value) => validateValue({ option }, splitOptions[option], value)!);

/** Returns the raw `cut` and `until` of each period. A single `until` ends the last one. */
function expandCuts(cuts: unknown[], until: unknown): { cut: unknown; until: unknown }[] {
  if (cuts.length === 0 || cuts.length > MAX_CUT_COUNT)
    rejectOption('cut', `must have from 1 to ${MAX_CUT_COUNT} times, not ${cuts.length}`);
  const starts = parseTimes('cut', cuts);
  const unordered = starts.findIndex((start, index) => start <= starts[index - 1]);
  if (unordered > 0)
    rejectOption(
      'cut',
      `must be in ascending order, but ${formatTime(starts[unordered])} follows ${formatTime(starts[unordered - 1])}`,
    );
  const untils = Array.isArray(until) ? until : [...cuts.slice(1), until];
  if (untils.length !== cuts.length)
    rejectOption(
      'until',
      `must be one time, or one for each of the ${cuts.length} cuts, not ${untils.length}`,
    );
  const ends = parseTimes('until', until === undefined ? untils.slice(0, -1) : untils);
  const early = ends.findIndex((end, index) => end <= starts[index]);
  if (early >= 0)
    rejectOption(
      'until',
      `must come after its cut, but ${formatTime(ends[early])} does not come after ${formatTime(starts[early])}`,
    );
  return cuts.map((cut, index) => ({ cut, until: untils[index] }));
}

/** Returns the plan and the remaining options. */
export function extractEvaluationPlan(
  rawOptions: object,
  test?: Dataset,
): [EvaluationPlan, Record<string, unknown>] {
  const [report, options] = extractOptions(reportOptions, rawOptions);
  const { cut, until } = options;
  const isBacktest = Array.isArray(cut);
  const extracted = (isBacktest ? expandCuts(cut, until) : [{}]).map((period) =>
    extractSplitSettings({ ...options, ...period }, test),
  );
  return [{ ...report, periods: extracted.map(([settings]) => settings), isBacktest }, extracted[0][1]];
}

/** Rejects a backtest in which a cut has no event to train on or to test, before any cut is trained. */
export async function checkCuts(job: Job, dataset: Dataset, plan: EvaluationPlan): Promise<void> {
  // Without times, the first split throws.
  const times = plan.isBacktest && getEventLog(dataset).times;
  if (!times) return;
  for (const { cut = 0, until = Infinity } of plan.periods) {
    let [hasTraining, hasTest] = [false, false];
    await forEachChunk(job, times.length, (start, end) => {
      for (let index = start; index < end && !(hasTraining && hasTest); index++) {
        if (times[index] < cut) hasTraining = true;
        else if (times[index] < until) hasTest = true;
      }
    });
    if (hasTraining && hasTest) continue;
    const end = until < Infinity ? formatTime(until) : 'the end of the data';
    const problem = hasTraining ? `from it to ${end} to test` : 'before it to train on';
    throw createOptionError('UNSUITABLE_DATA', [
      { option: 'cut' },
      ` ${formatTime(cut)} has no event ${problem}. Remove or move that cut.`,
    ]);
  }
}
