/** Events that are held out of the training data, for the models to find. */
import { selectRows } from '../../data/events/regroup.ts';
import { splitLastOrders, splitRandomly, splitByTime, type Split } from '../../data/events/split.ts';
import { createRange } from '../../data/ranges.ts';
import type { TrainingSet } from '../../data/events/select.ts';
import { createTestSet } from '../../evaluation/test-set.ts';
import { countEntries, getRowLength, type Sparse } from '../../linalg/matrix.ts';
import { gatherSparseRows } from '../../linalg/sparse-rows.ts';
import type { QueryBatch } from '../../models/contract.ts';
import { countNonEmptyRows } from '../../models/shared/data-shape.ts';
import type { Job } from '../../runtime/job.ts';
import type { Tuning } from '../../types/model.ts';
import { shuffleUsers, createVisitorQueries } from '../visitor-queries.ts';
import type { ItemStats } from './scales.ts';

const SHARE = 0.1;
/** A cut in time hides more, since only those who come back are tested. */
const LATEST = 0.2;
const STREAM = 0xa070;
/** Enough hidden events to tell blends apart. Small data takes several splits, and large data a part of its users. */
const ENOUGH_HIDDEN = 8000;
const MOST_SPLITS = 4;
/** The most scores, users × items, that judging one model may take. */
const MOST_SCORES = 8e7;
const LEAST_USERS = 500;
/** Settings are compared on a sample of the users that holds about this many pairs. */
const MOST_PAIRS = 2_500_000;
/** A cut in time serves if this share of the users, or this many, are on both sides of it. */
const RETURNING = { share: 0.1, users: 1000 };

/** Some users: what they have had, and what is hidden of items new to them and of all items. */
export interface ValidationBatch {
  queries: QueryBatch;
  test: Sparse;
  withRepeats: Sparse;
}

/** What is fitted once, and those who are asked about. */
export interface Holdout {
  train: TrainingSet;
  /** The first is the sample on which the field is thinned. */
  runs: ValidationBatch[];
  sales: ItemStats;
}

type Held = Omit<Holdout, 'sales'>;

/** The data, or where it is large an even sample of its rows. */
export function sampleTrainingSet(job: Job, data: TrainingSet): Promise<TrainingSet> | TrainingSet {
  const { byUser } = data.matrix;
  const share = MOST_PAIRS / countEntries(byUser);
  if (share > 0.7) return data;
  const rows = createRange(0, byUser.rows).filter(
    (row) => Math.floor((row + 1) * share) > Math.floor(row * share),
  );
  return selectRows(job, data, rows);
}

/** Batches of users with about `targetHeldOutCount` held-out events in all. */
async function buildValidationBatches(
  job: Job,
  split: Split,
  targetHeldOutCount: number,
  sampled: boolean,
): Promise<ValidationBatch[]> {
  const { test } = await createTestSet(job, split);
  const { test: withRepeats } = await createTestSet(job, split, { includeSeen: true });
  const users = shuffleUsers(split.train, (row) => getRowLength(withRepeats, row) > 0);
  const needed = (2 * targetHeldOutCount * users.length) / Math.max(1, countEntries(test));
  const count = Math.min(
    users.length,
    Math.ceil(Math.max(LEAST_USERS, Math.min(needed, MOST_SCORES / test.columns))),
  );
  const edges = sampled && count > 3 * LEAST_USERS ? [0, Math.ceil(count / 3), count] : [0, count];
  const runs = [];
  for (let run = 1; run < edges.length && count > 0; run++) {
    const rows = users.subarray(edges[run - 1], edges[run]);
    const queries = await createVisitorQueries(job, split.train, rows);
    runs.push({
      queries,
      test: gatherSparseRows(job, test, rows),
      withRepeats: gatherSparseRows(job, withRepeats, rows),
    });
  }
  return runs;
}

const splitsFor = (hidden: number): number =>
  Math.max(1, Math.min(MOST_SPLITS, Math.round(ENOUGH_HIDDEN / hidden)));

async function atRandom(job: Job, data: TrainingSet, seed: number): Promise<Held[]> {
  const splits = splitsFor(SHARE * countEntries(data.matrix.byUser));
  const holdouts = [];
  for (let index = 0; index < splits; index++) {
    const split = await splitRandomly(job, data, index * SHARE, (index + 1) * SHARE, seed, STREAM);
    holdouts.push({
      train: split.train,
      runs: await buildValidationBatches(job, split, ENOUGH_HIDDEN / splits, splits === 1),
    });
  }
  return holdouts;
}

/** Where few are hidden, the steps before the last are hidden too. Each is predicted from all that came before it. */
async function byLast(job: Job, data: TrainingSet): Promise<Held[]> {
  const runs = [];
  const pairs = countEntries(data.matrix.byUser);
  for (
    let step = 0, hidden = 0;
    step < MOST_SPLITS && hidden * (step + 1) <= step * Math.min(ENOUGH_HIDDEN, 2 * SHARE * pairs);
    step++
  ) {
    const split = await splitLastOrders(job, data);
    hidden += countEntries(split.test.byUser);
    runs.push(...(await buildValidationBatches(job, split, ENOUGH_HIDDEN, step === 0)));
    data = split.train;
  }
  return [{ train: data, runs }];
}

/** Undefined if too few users come back after the cut. */
async function byTime(job: Job, data: TrainingSet): Promise<Held[] | undefined> {
  const split = await splitByTime(job, data, { testFraction: LATEST });
  const returning = countNonEmptyRows((await createTestSet(job, split, { includeSeen: true })).test);
  if (returning < Math.min(RETURNING.users, RETURNING.share * countNonEmptyRows(data.matrix.byUser)))
    return undefined;
  return [{ train: split.train, runs: await buildValidationBatches(job, split, ENOUGH_HIDDEN, true) }];
}

/** Each way that hides nothing which can be judged gives way to the next: by time, by each user's last, at random. */
export async function createHoldouts(
  job: Job,
  data: TrainingSet,
  preferredValidation: Tuning['validation'],
  seed: number,
): Promise<{ validation: Tuning['validation']; holdouts: Held[] } | undefined> {
  const ways = { time: byTime, last: byLast, random: atRandom };
  const names = Object.keys(ways) as Tuning['validation'][];
  for (const validation of names.slice(names.indexOf(preferredValidation))) {
    const holdouts = (await ways[validation](job, data, seed))?.filter(({ runs }) => runs.length > 0);
    if (holdouts?.some(({ runs }) => runs.some(({ test }) => countEntries(test) > 0)))
      return { validation, holdouts };
  }
  return undefined;
}
