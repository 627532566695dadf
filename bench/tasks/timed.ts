import {
  evaluate,
  type Model,
  type ModelInfo,
  readRatings,
  train,
  type TrainOptions,
} from '../../src/index.ts';
import { rmse } from '../data/hidden.ts';
import { time } from '../timing.ts';
import { hiddenOf, historiesOf, LISTS, meanScore, ratingsOf, source } from './data.ts';
import { type Job, type Run, timeTraining } from './training.ts';

const VISITORS = 300;

/** Trains once, off the clock. */
const withModel = async <T>(job: Job, use: (model: Model) => Promise<T>): Promise<T> =>
  (await timeTraining({ ...job, budgetMs: 0 }, use)).found;

export async function read({ file }: Job): Promise<Run> {
  const bytes = await source(file);
  const { ms, value: ratings } = await time(() => readRatings(bytes));
  await ratings.dispose();
  return { ms, accuracy: ratings.summary.ratings };
}

export function fit(job: Job): Promise<{ ms: number; reduceMs: number; found: ModelInfo }> {
  return timeTraining(job, (model) => model.info);
}

export async function fitPredicted(job: Job & { test: string }): Promise<Run> {
  const hidden = await hiddenOf(job.test);
  const { ms, found } = await timeTraining(job, (model) =>
    model.predict(hidden.map(({ user, item }) => ({ user, item }))),
  );
  return { ms, accuracy: rmse(hidden, (_, row) => found.ratings[row]) };
}

export function listAll(job: Job): Promise<Run> {
  return withModel(job, async (model) => {
    const { ms, value } = await time(() => model.recommendAll(LISTS));
    return { ms, accuracy: meanScore(value) };
  });
}

export async function fitAndList({ file, options }: Job): Promise<number> {
  const ratings = await ratingsOf(file);
  const { ms, value } = await time(async () => {
    const model = await train(ratings, options as TrainOptions);
    await model.recommendAll({ ...LISTS, threads: options?.threads as number });
    return model;
  }, 4000);
  await value.dispose();
  return ms;
}

export async function fileToLists({ file, options }: Job): Promise<Run> {
  const bytes = await source(file);
  const { ms, value } = await time(async () => {
    const ratings = await readRatings(bytes);
    const model = await train(ratings, options as TrainOptions);
    return {
      lists: await model.recommendAll(LISTS),
      dispose: () => Promise.all([model.dispose(), ratings.dispose()]),
    };
  });
  await value.dispose();
  return { ms, accuracy: meanScore(value.lists) };
}

/** The mean over real users' histories, timed in a batch because a browser's clock is coarse. */
export async function visitor(job: Job): Promise<number> {
  const histories = await historiesOf(await ratingsOf(job.file), VISITORS);
  return withModel(job, async (model) => {
    const { ms } = await time(async () => {
      for (const history of histories) await model.recommendFor(history, LISTS);
    });
    return ms / histories.length;
  });
}

export async function crossValidate({ file, options }: Job): Promise<Run> {
  const ratings = await ratingsOf(file);
  const { ms, value } = await time(() => evaluate(ratings, options as TrainOptions));
  return { ms, accuracy: value.recall };
}
