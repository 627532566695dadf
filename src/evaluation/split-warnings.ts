/** Checks a split before any training: how much it can test, and which other split can test more. */
import { getEventLog, type Dataset } from '../data/dataset.ts';
import { forEachRow } from '../data/events/select.ts';
import { findSessions } from '../data/events/sessions.ts';
import { hasSequence, resolveCut } from '../data/events/split.ts';
import { CovarecError } from '../errors.ts';
import { countNonEmptyRows } from '../models/shared/data-shape.ts';
import { createNote, type Note } from '../notes.ts';
import type { Job } from '../runtime/job.ts';
import { includesColdItems, planSplits, type SplitSettings } from './splits.ts';
import { generateSessionQueries, type SessionQueryOptions } from './test-queries.ts';
import { createTestSet } from './test-set.ts';

/** A split is unsuitable if it can test less than this fraction of the users or sessions that it holds out. */
const MIN_TESTABLE_FRACTION = 0.5;
/** The later users are those with one of this fraction of the events that comes last. */
const LATER_FRACTION = 0.1;
/** In order of preference, with the condition under which each answers the user's question. */
const ALTERNATIVES = [
  ['sessions', 'the lists are for anonymous visitors'],
  ['last', "the lists should predict each user's next choice"],
  ['folds', 'the order of the events does not matter'],
] as const;

interface Coverage {
  testableCount: number;
  heldOutCount: number;
  unit: 'users' | 'sessions' | 'orders';
}

/** Counts on the first of the planned splits. */
function measureCoverage(
  job: Job,
  data: Dataset,
  settings: SplitSettings,
  options: SessionQueryOptions,
): Promise<Coverage> {
  return job.withChildScope(async (job) => {
    const split = await planSplits(data, settings, options.seed)[0](job);
    if (split.sessions) {
      const sessions = await findSessions(job, split.sessions);
      const testable = new Uint8Array(sessions.rows.length);
      for (const { group, heldOut } of generateSessionQueries(split.sessions, sessions, options))
        if (heldOut.length > 0) testable[group] = 1;
      const testableCount = testable.reduce((sum, flag) => sum + flag, 0);
      return {
        testableCount,
        heldOutCount: testable.length,
        unit: sessions.areOrders ? 'orders' : 'sessions',
      };
    }
    const { test } = await createTestSet(job, split, { ...options, includeNew: includesColdItems(settings) });
    const heldOutCount = settings.split === 'last' ? data.users.length : countNonEmptyRows(split.test.byUser);
    return { testableCount: countNonEmptyRows(test), heldOutCount, unit: 'users' };
  });
}

const isSufficient = ({ testableCount, heldOutCount }: Coverage): boolean =>
  testableCount > 0 && testableCount >= MIN_TESTABLE_FRACTION * heldOutCount;

/** Returns a sentence if most of the later users of a dated log have no earlier event. A guest order is a new user. */
async function describeNewUsers(job: Job, data: Dataset): Promise<string | undefined> {
  const { rowOffsets, times } = getEventLog(data);
  if (!times || data.matrix.kind === 'ratings') return undefined;
  const cut = await resolveCut(job, times, { testFraction: LATER_FRACTION });
  let [laterCount, newCount] = [0, 0];
  await forEachRow(job, data.matrix.byUser.rows, (row) => {
    let count = 0;
    for (let event = rowOffsets[row]; event < rowOffsets[row + 1]; event++)
      count += Number(times[event] >= cut);
    if (count === 0) return;
    laterCount++;
    newCount += Number(count === rowOffsets[row + 1] - rowOffsets[row]);
  });
  return 2 * newCount > laterCount
    ? `Of the ${laterCount} users in the latest tenth of the log, ${newCount} are new, as in a click log.`
    : undefined;
}

/** Returns at most one warning. */
export async function findSplitWarnings(
  job: Job,
  data: Dataset,
  settings: SplitSettings,
  options: SessionQueryOptions,
): Promise<Note[]> {
  const { split, test } = settings;
  const coverage = await measureCoverage(job, data, settings, options);
  const newUsers = test || split === 'sessions' ? undefined : await describeNewUsers(job, data);
  const isLow = !isSufficient(coverage);
  if (!isLow && !newUsers) return [];

  const remedies = [];
  for (const [name, when] of ALTERNATIVES.slice(0, isLow && !test ? undefined : 1)) {
    if (name === split || (name === 'last' && !hasSequence(data))) continue;
    const alternative = {
      ...settings,
      split: name,
      ...(name !== 'sessions' && { cut: undefined, until: undefined }),
    };
    if (!isSufficient(await measureCoverage(job, data, alternative, options))) continue;
    remedies.push({ when, options: { split: name } });
    break;
  }
  if (!isLow) {
    const finding = `${newUsers} The split '${split}' tests only users whom the model was trained on.`;
    return remedies.length > 0 ? [createNote('NEW_USERS', finding, { hasNewUsers: true, remedies })] : [];
  }

  const { testableCount, heldOutCount, unit } = coverage;
  const subject = test ? `${unit} in the test set` : `${unit} that the split '${split}' holds out`;
  const requirement = unit === 'users' ? 'a training event and a new item to predict' : 'two different items';
  const finding = `${testableCount ? `Only ${testableCount}` : 'None'} of the ${heldOutCount} ${subject} can be tested, which needs ${requirement}.`;
  // Without a remedy, the evaluation reports an empty test set itself, after it has tried every fold.
  if (testableCount === 0 && (heldOutCount === 0 || remedies.length === 0)) return [];
  const isForVisitors = Boolean(test ?? newUsers) && remedies[0]?.options.split === 'sessions';
  const code = testableCount === 0 && isForVisitors ? 'ONLY_NEW_USERS' : 'LOW_COVERAGE';
  return [
    createNote(code, newUsers ? `${finding} ${newUsers}` : finding, {
      ...coverage,
      hasNewUsers: Boolean(newUsers),
      remedies,
    }),
  ];
}

/** Throws if no held-out user can be tested because they are new, which no amount of data would change. */
export function rejectUntestableSplit([note]: Note[]): void {
  if (note?.code === 'ONLY_NEW_USERS')
    throw new CovarecError('UNSUITABLE_DATA', note.message, undefined, note);
}
