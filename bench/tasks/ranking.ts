// Tasks on a log, with the NDCG@20 of the lists.
import { evaluateLists, type GivenLists, readRatings, train } from '../../src/index.ts';
import type { Log } from '../data/logs.ts';
import { time } from '../timing.ts';
import { LISTS, ratingsOf, source } from './data.ts';
import { type Job, type Run, timeTraining } from './training.ts';

async function ndcgOf(lists: GivenLists, log: Log): Promise<number> {
  // With one item a user, the reader would ask whether these are the right columns.
  const test = await readRatings(await source(log.test), { columns: { user: 'user', item: 'item' } });
  const { ndcg } = await evaluateLists(lists, test, { ...LISTS, train: await ratingsOf(log.train) });
  await test.dispose();
  return ndcg;
}

export const judgeFile = (job: Log & { lists: string }): Promise<number> => ndcgOf(job.lists, job);

export async function fitRanked(job: Log & Omit<Job, 'file'>): Promise<Run> {
  const { ms, found } = await timeTraining({ ...job, file: job.train }, async (model) =>
    ndcgOf(await model.recommendAll(LISTS), job),
  );
  return { ms, accuracy: found };
}

/** From a file to everyone's lists. `ms` is the time of training. */
export interface Journey extends Run {
  readMs: number;
  listsMs: number;
  saveMs?: number;
}

export async function journey(log: Log): Promise<Journey> {
  const bytes = await source(log.train);
  const { ms: readMs, value: ratings } = await time(() => readRatings(bytes));
  const { ms, value: model } = await time(() => train(ratings));
  const { ms: listsMs, value: lists } = await time(() => model.recommendAll(LISTS));
  const { ms: saveMs } = await time(() => model.save());
  await Promise.all([model.dispose(), ratings.dispose()]);
  return { readMs, ms, listsMs, saveMs, accuracy: await ndcgOf(lists, log) };
}
