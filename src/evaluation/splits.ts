/** Resolves the split options to the train/test splits and their evaluation protocol. */
import { getEventLog, type Dataset } from '../data/dataset.ts';
import { splitSessions } from '../data/events/sessions.ts';
import { splitLastOrders, splitRandomly, splitByTime, type Split } from '../data/events/split.ts';
import { CovarecError, quoteText } from '../errors.ts';
import { createOptionError } from '../notes.ts';
import type { Job } from '../runtime/job.ts';
import { extractOptions, type OptionValues } from '../options.ts';
import { alignTestSet } from './align-test.ts';
import { splitOptions } from './split-options.ts';
import type { SessionLog } from './test-queries.ts';

/** With a `test` set, `split` only says whether that holds sessions. */
export type SplitSettings = OptionValues<typeof splitOptions> & { test?: Dataset };

/** `sessions` is present for the split 'sessions'. It has the held-out events, which are tested instead of `test`, and the seed of their queries. */
export type EvaluationSplit = Split & { sessions?: SessionLog & { seed: number } };

/** The random stream of every evaluation. A method's validation split uses a different one. */
const EVALUATION_STREAM = 0x5eed;

/** Returns the split's name for error messages, and the options that apply to it. */
function describeSplit({ split, cut, test }: SplitSettings): [string, string[]] {
  if (test) return ['a test set', split === 'sessions' ? ['split'] : []];
  if ((split === 'time' || split === 'sessions') && cut) return ['a cut', ['split', 'cut', 'until']];
  const options = split === 'last' ? [] : [split === 'folds' ? 'folds' : 'testShare'];
  return [`the split '${split}'`, ['split', ...options]];
}

/** Returns the split's settings and the remaining options. `cut` implies the split 'time'. */
export function extractSplitSettings(
  input: object,
  test?: Dataset,
  defaultSplit: SplitSettings['split'] = 'folds',
): [SplitSettings, Record<string, unknown>] {
  const rawOptions = input as Record<string, unknown>;
  const split =
    rawOptions.split === undefined
      ? rawOptions.cut === undefined
        ? defaultSplit
        : 'time'
      : rawOptions.split;
  const [values, rest] = extractOptions(splitOptions, { ...rawOptions, split });
  const settings = { ...values, test };
  if (values.until && !(values.cut! < values.until))
    throw new CovarecError('BAD_OPTION', 'until needs a cut that comes before it.');
  const [name, applicable] = describeSplit(settings);
  const inapplicable = Object.keys(splitOptions).find(
    (option) => rawOptions[option] !== undefined && ![...applicable, 'count'].includes(option),
  );
  if (inapplicable)
    throw createOptionError('BAD_OPTION', [
      { option: inapplicable },
      ` has no meaning with ${name}. Leave it out, or change the split.`,
    ]);
  return [settings, rest];
}

/** Returns a function for each split that builds it. */
export function planSplits(
  data: Dataset,
  { split, folds, testShare, cut, until, test }: SplitSettings,
  seed: number,
): ((job: Job) => Promise<EvaluationSplit>)[] {
  const { rows } = data.matrix.byUser;
  const timeCut = cut ? { cut, until } : { testFraction: testShare };
  if (split === 'sessions')
    return [
      async (job) => {
        const { train, heldOut } = test
          ? { train: data, heldOut: test }
          : await splitSessions(job, data, timeCut, seed);
        return { train, test: heldOut.matrix, sessions: { ...data, events: undefined, ...heldOut, seed } };
      },
    ];
  if (test) return [async (job) => ({ train: data, test: (await alignTestSet(job, test, data, rows)).test })];
  if (split === 'last') return [(job) => splitLastOrders(job, data)];
  if (split === 'time') return [(job) => splitByTime(job, data, timeCut)];
  const planRandomSplit = (from: number, to: number) => (job: Job) =>
    splitRandomly(job, data, from, to, seed, EVALUATION_STREAM);
  return split === 'holdout'
    ? [planRandomSplit(0, testShare)]
    : Array.from({ length: folds }, (_, fold) => planRandomSplit(fold / folds, (fold + 1) / folds));
}

/** The paper's protocol omits held-out ratings of items without training ratings. A temporal test includes them. */
export const includesColdItems = ({ split, cut, test }: SplitSettings): boolean =>
  Boolean(test ?? cut) || split === 'last' || split === 'sessions';

/** Returns the kind of split that a method should validate on, to match the test split. */
export function getValidationSplit({ split, test }: SplitSettings): 'random' | 'last' | 'time' | undefined {
  if (test || split === 'sessions') return undefined;
  return split === 'folds' || split === 'holdout' ? 'random' : split;
}

export const formatTime = (seconds: number): string =>
  new Date(1000 * seconds).toISOString().replace('.000', '');

function suggestFix(data: Dataset, { split, cut, test }: SplitSettings): string {
  if (split === 'sessions' && !cut) return 'Sessions or orders with several items are needed';
  if (test)
    return `The test set must name the same users, with other items. It has ${quoteText(test.users[0])}, and the ratings ${quoteText(data.users[0])}`;
  if (split === 'last') return 'Users with several orders, or events at several times, are needed';
  if (!cut)
    return split === 'time' ? 'More ratings, at different times, are needed' : 'More ratings are needed';
  const times = getEventLog(data).times!;
  const first = times.reduce((min, time) => Math.min(min, time || min), 2 ** 32);
  const last = times.reduce((max, time) => Math.max(max, time));
  return `The cut is at ${formatTime(cut)}, and the times run from ${formatTime(first)} to ${formatTime(last)}. Try another cut`;
}

export function createInsufficientDataError(
  data: Dataset,
  settings: SplitSettings,
  minRating?: number,
): CovarecError {
  const threshold =
    minRating === undefined ? [] : [' that reaches the ', { option: 'minRating' }, ` of ${minRating}`];
  const requirement =
    settings.split === 'sessions'
      ? 'shares a session or an order with another item'
      : includesColdItems(settings)
        ? 'is new to a user who has other ratings'
        : 'has both a user and an item with other ratings';
  return createOptionError('UNSUITABLE_DATA', [
    'The data is too thin to evaluate: no held-out rating',
    ...threshold,
    ` ${requirement}. ${suggestFix(data, settings)}${minRating === undefined ? '' : ', or a lower threshold'}.`,
  ]);
}
