/** Evaluates another tool's lists with the same metrics as a model's. */
import type { Dataset } from '../data/dataset.ts';
import { findLikeThreshold } from '../data/feedback.ts';
import { CovarecError, quoteText } from '../errors.ts';
import { countEntries, getRowIndices, getRowLength, sliceSparse } from '../linalg/matrix.ts';
import { getRowLengths } from '../linalg/sparse-rows.ts';
import { createPopularMask } from '../pipeline/popular-items.ts';
import type { Job } from '../runtime/job.ts';
import type { ListsEvaluation } from '../types/evaluation.ts';
import { alignTestSet } from './align-test.ts';
import type { ListsByUser } from './parse-lists.ts';
import { QueryCollector } from './query-collector.ts';
import { getListLength, type Cutoffs, type ReportSettings } from './report-options.ts';
import { summarizeScores } from './summary.ts';
import {
  describeLowTestCoverage,
  selectRelevantRatings,
  createTestSet,
  type TestSetOptions,
  type TestSet,
} from './test-set.ts';

/** Without training data, the known users are those who have a list. */
function collectIds({ lists, catalog }: ListsByUser, heldOut: Dataset): Pick<Dataset, 'users' | 'items'> {
  const items = new Set(catalog ?? heldOut.items);
  for (const list of lists.values()) for (const item of list) items.add(item);
  return { users: [...lists.keys()].sort(), items: [...items].sort() };
}

/** An unknown or repeated item keeps its rank, under an index that is never a hit. */
function toItemIndices(list: string[], indexById: Map<string, number>): Int32Array {
  const listed = new Set<string>();
  return Int32Array.from(list, (id) => {
    const isFirstOccurrence = listed.size < listed.add(id).size;
    return (isFirstOccurrence ? indexById.get(id) : undefined) ?? indexById.size;
  });
}

export async function evaluateExternalLists(
  job: Job,
  input: ListsByUser,
  heldOut: Dataset,
  train: Dataset | undefined,
  options: TestSetOptions & Cutoffs & ReportSettings,
): Promise<ListsEvaluation> {
  const { includeSeen, minRating = findLikeThreshold((train ?? heldOut).matrix) } = options;
  const { lists } = input;
  const known = train ?? collectIds(input, heldOut);
  const aligned = await alignTestSet(job, heldOut, known, train?.matrix.byUser.rows);
  async function selectTestSet(): Promise<TestSet> {
    if (train)
      return createTestSet(job, { train, test: aligned.test }, { minRating, includeSeen, includeNew: true });
    const { byUser } = await selectRelevantRatings(job, aligned.test, minRating);
    const test = sliceSparse(byUser, 0, known.users.length);
    return { test, leftOut: countEntries(byUser) - countEntries(test) };
  }
  const { test, leftOut } = await selectTestSet();

  const raterCounts =
    train && getRowLengths((await selectRelevantRatings(job, train.matrix, minRating)).byItem);
  const popularMask = raterCounts ? createPopularMask({ raterCounts }) : new Uint8Array(known.items.length);
  const collector = new QueryCollector(options, popularMask, train?.matrix);
  const listLength = getListLength(options);
  const indexById = new Map(aligned.items.map((id, index) => [id, index]));
  let missingListCount = 0;
  for (const [row, user] of known.users.entries()) {
    const [ids, relevantItems] = [lists.get(user), getRowIndices(test, row)];
    const list = toItemIndices(ids?.slice(0, listLength) ?? [], indexById);
    if (!ids && relevantItems.length > 0) missingListCount++;
    const historyLength = train ? getRowLength(train.matrix.byUser, row) : 0;
    collector.addQuery({ user, historyLength, list, heldOut: relevantItems });
    if (row % 64 === 0) await job.yieldControl();
  }

  const scores = collector.summarize();
  const testedUsers = scores.perUser.user.length;
  if (testedUsers === missingListCount) {
    const [firstUser] = lists.keys();
    throw new CovarecError(
      'UNSUITABLE_DATA',
      `No user has both a list and a test rating that can be evaluated. The lists have ${firstUser === undefined ? 'no user' : `the user ${quoteText(firstUser)}`}, and the test set ${quoteText(heldOut.users[0])}.`,
    );
  }
  const userCount = known.users.length + aligned.testOnlyUserCount;
  const notes = describeLowTestCoverage(testedUsers, userCount);
  if (missingListCount > 0)
    notes.push(`${missingListCount} of the tested users have no list, and count as misses.`);
  if (!train && leftOut > 0)
    notes.push(`${aligned.testOnlyUserCount} of the test set's users have no list, and were left out.`);
  const testItems = new Set(heldOut.items);
  const [exampleItem] = known.users.flatMap((user) => lists.get(user)?.[0] ?? []);
  if (exampleItem !== undefined && ![...lists.values()].some((list) => list.some((id) => testItems.has(id))))
    notes.push(
      `No listed item is in the test set. The lists have ${quoteText(exampleItem)}, and the test set ${quoteText(heldOut.items[0])}.`,
    );
  return {
    ...summarizeScores([scores], options),
    tested: countEntries(test),
    leftOut,
    testedUsers,
    untestedUsers: userCount - testedUsers,
    notes,
  };
}
