/** Evaluates one split with anonymous visitors: its held-out sessions, or its users against the published file. */
import { getEventLog, type Dataset } from '../data/dataset.ts';
import { findSessions, type Sessions } from '../data/events/sessions.ts';
import { countUserRows } from '../data/matrix-entries.ts';
import type { EvaluationSettings } from '../evaluation/plan.ts';
import { QueryCollector } from '../evaluation/query-collector.ts';
import { addRatingErrors, computeVisitorResiduals } from '../evaluation/rating-error.ts';
import { getListLength } from '../evaluation/report-options.ts';
import { formatTime, type EvaluationSplit } from '../evaluation/splits.ts';
import type { FoldResult } from '../evaluation/summary.ts';
import { generateSessionQueries, generateUserQueries } from '../evaluation/test-queries.ts';
import type { SessionLog, TestQuery } from '../evaluation/test-queries.ts';
import { findItemIndices, forEachVisitorList } from '../evaluation/visitor-rankings.ts';
import { getRowIndices, type Sparse } from '../linalg/matrix.ts';
import { createPopularMask } from '../pipeline/popular-items.ts';
import { parseListRequest } from '../pipeline/request.ts';
import { openServedModel } from '../pipeline/served-model.ts';
import type { Job } from '../runtime/job.ts';
import { isLeakedItem, trainFold, trainFoldModel, type EvaluationConfig, type FoldModel } from './fold.ts';

/** The fractions of the progress at which training and publishing end. */
const PROGRESS = { trained: 0.7, trainedForPublishing: 0.3, published: 0.9 };
/** Sessions overlap a little where a log was split by their ends. More overlap than this fraction is reported. */
const MAX_EARLY_FRACTION = 0.1;

/** A trained model and its queries, which are in the model's item indices. Higher indices are unknown items. */
interface VisitorFold extends FoldModel, Pick<FoldResult, 'leftOut' | 'heldOutUsers' | 'notes'> {
  queries: Iterable<TestQuery>;
  groupCount: number;
  /** The ids of the queries' rows, without the guest orders, and the number of rows that can be tested. */
  users: string[];
  userCount: number;
  coldItemTest?: Sparse;
}

type PrepareFold = (
  ...args: [...Parameters<typeof evaluateVisitors>, progressFraction: number]
) => Promise<VisitorFold | undefined>;

/** A supplied test set may precede the training data, which then holds its future. */
function describeEarlySessions(
  train: Dataset,
  log: SessionLog,
  { events, offsets, rows }: Sessions,
): string[] {
  const [trainTimes, testTimes] = [getEventLog(train).times, getEventLog(log).times];
  if (!trainTimes || !testTimes) return [];
  const lastTime = trainTimes.reduce((max, time) => Math.max(max, time), 0);
  const earlyCount = rows.filter((_, session) => testTimes[events[offsets[session]]] < lastTime).length;
  return earlyCount > MAX_EARLY_FRACTION * rows.length
    ? [
        `${earlyCount} of the ${rows.length} test sessions start before the last training event, at ${formatTime(lastTime)}, so the model has seen their future.`,
      ]
    : [];
}

const prepareSessions: PrepareFold = async (
  job,
  dataset,
  split,
  { config, lists },
  settings,
  progressFraction,
) => {
  const log = split.sessions!;
  const sessions = await findSessions(job, log);
  const generateQueries = (minRating?: number, itemIndices?: Uint32Array): Iterable<TestQuery> =>
    generateSessionQueries(log, sessions, { seed: log.seed, ...lists, minRating, itemIndices });
  const hasTarget = (queries: Iterable<TestQuery>): boolean => {
    for (const { heldOut } of queries) if (heldOut.length > 0) return true;
    return false;
  };
  if (split.train.matrix.byUser.indices.length === 0 && dataset.users.length > 0) return undefined;
  if (!hasTarget(generateQueries(config.minRating))) return undefined;

  const fold = await trainFoldModel(job, dataset, split, config, settings, progressFraction);
  const itemIndices = Uint32Array.from(findItemIndices(fold.model, log.items), (index, item) =>
    index < 0 ? fold.model.items.length + item : index,
  );
  const heldOutUsers = new Uint8Array(log.matrix.byUser.rows);
  for (const row of sessions.rows) heldOutUsers[row] = 1;
  const notes = settings.test ? describeEarlySessions(dataset, log, sessions) : [];
  if (!settings.test && !getEventLog(log).times)
    notes.push('The data has no times, so a random fraction of its users or baskets is held out.');
  return {
    ...fold,
    queries: generateQueries(fold.minRating, itemIndices),
    groupCount: sessions.rows.length,
    users: log.users,
    userCount: heldOutUsers.length,
    heldOutUsers,
    leftOut: 0,
    notes,
  };
};

const prepareUsers: PrepareFold = async (
  job,
  dataset,
  split,
  evaluationConfig,
  settings,
  progressFraction,
) => {
  const fold = await trainFold(job, dataset, split, evaluationConfig, settings, progressFraction);
  return (
    fold && {
      ...fold,
      queries: generateUserQueries(split.train, fold.test),
      groupCount: countUserRows(dataset.matrix),
      users: dataset.users,
      userCount: fold.test.rows - (dataset.matrix.guests ?? 0),
      notes: [],
    }
  );
};

/** Undefined if the test set is empty. Metrics use the trained model's catalog, so a file's are comparable with its. */
export async function evaluateVisitors(
  job: Job,
  dataset: Dataset,
  split: EvaluationSplit,
  evaluationConfig: EvaluationConfig,
  settings: EvaluationSettings,
): Promise<FoldResult | undefined> {
  const { lists, publish } = evaluationConfig;
  const count = getListLength(settings);
  const trainedProgress = publish ? PROGRESS.trainedForPublishing : PROGRESS.trained;
  const prepareFold = split.sessions ? prepareSessions : prepareUsers;
  const fold = await prepareFold(
    job,
    dataset,
    split,
    evaluationConfig,
    { ...settings, count },
    trainedProgress,
  );
  if (!fold) return undefined;
  const { model, isRankable, coldItemTest, heldOutUsers, seconds } = fold;
  const file =
    publish && (await job.withChildScope((job) => publish(job, model), trainedProgress, PROGRESS.published));
  const served = file ? openServedModel(job, file) : model;

  const request = parseListRequest(job, served, { ...lists, count });
  const blockedItems = (request.blockedItems ??= job.array(Uint8Array, served.items.length));
  const itemByColumn = findItemIndices(model, served.items);
  const columnByItem = new Int32Array(model.items.length).fill(-1);
  for (const [column, item] of itemByColumn.entries())
    if (isLeakedItem(fold, item)) blockedItems[column] = 1;
    else columnByItem[item] = column;

  const popularMask = createPopularMask(model, request.popularCount as number | undefined);
  const collector = new QueryCollector(settings, popularMask, split.train.matrix);
  const visitors = { queries: 0, unknownHistories: 0, unknownTargets: 0 };
  const users = new Uint8Array(fold.userCount);
  const hasColdItems = isRankable.includes(1);
  const selectColdItems = (items: Uint32Array): Uint32Array | undefined =>
    hasColdItems ? items.filter((item) => isRankable[item]) : undefined;
  const server = { served, request, columnByItem };
  let [tested, repeatCount] = [0, 0];
  const collectLists = (job: Job): Promise<void> =>
    forEachVisitorList(job, server, fold.queries, fold.groupCount, (query, list, ranks) => {
      const { row, heldOut, history, historyLength } = query;
      collector.addQuery({
        user: fold.users[row] ?? `guest order ${row - fold.users.length + 1}`,
        historyLength,
        list: file ? list.map((column) => itemByColumn[column] ?? -1) : list,
        heldOut,
        ranks,
        coldHeldOut: coldItemTest ? getRowIndices(coldItemTest, row) : selectColdItems(heldOut),
      });
      if (heldOut.length === 0) {
        if (split.sessions) repeatCount++;
        return;
      }
      users[row] = 1;
      tested += heldOut.length;
      visitors.queries++;
      visitors.unknownHistories += Number(history.length === 0);
      for (const item of heldOut) visitors.unknownTargets += Number(!(columnByItem[item] >= 0));
    });
  await job.withChildScope(collectLists, publish ? PROGRESS.published : trainedProgress, 1);
  if (tested === 0) return undefined;
  const scores = collector.summarize();
  if (file?.info.predictsRatings && !split.sessions)
    await addRatingErrors(job, scores, dataset, split, settings, (heldOut) =>
      computeVisitorResiduals(job, server, { ...dataset, ...split.train }, heldOut),
    );
  const { method } = model.info;
  const notes = [...model.info.notes, ...fold.notes];
  if (repeatCount > 0)
    notes.push(
      `${repeatCount} next events repeat an item of their session, and are left out because includeSeen is off.`,
    );
  return {
    ...scores,
    ...{ method, tested, leftOut: fold.leftOut + repeatCount, users, heldOutUsers, visitors, seconds },
    notes,
    fileNotes: file?.info.notes,
  };
}
