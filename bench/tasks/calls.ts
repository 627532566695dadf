import {
  describeOptions,
  evaluate,
  listsToCsv,
  loadModel,
  train,
  type TrainOptions,
} from '../../src/index.ts';
import { time } from '../timing.ts';
import { LISTS, ratingsOf } from './data.ts';
import type { Job } from './training.ts';

const PAIRS = 10_000;
/** There are many calls, so each gets less time to repeat than a row does. */
const BUDGET_MS = 50;

export async function methodNames(): Promise<string[]> {
  return (await describeOptions()).methods.map(({ name }) => name);
}

/** The milliseconds of each call of one method, or none if it does not suit the data. */
export async function everyCall({ file, options }: Job): Promise<Record<string, number>> {
  const ratings = await ratingsOf(file);
  const times: Record<string, number> = {};
  const timed = async <T>(name: string, call: () => Promise<T> | T): Promise<T> => {
    const { ms, value } = await time(call, BUDGET_MS);
    times[name] = ms;
    return value;
  };

  const model = await timed('train', () => train(ratings, options as TrainOptions)).catch((error) => {
    if (error.code !== 'UNSUITABLE_DATA') throw error;
  });
  if (!model) return times;
  const [{ user }] = await ratings.findUsers('');
  const history = await ratings.history(user);
  const [{ item }] = await timed('one list', () => model.recommend(user, LISTS));
  await timed('a visitor', () =>
    model.recommendFor(
      history.map(({ item, rating }) => ({ item, rating })),
      LISTS,
    ),
  );
  const lists = await timed('all lists', () => model.recommendAll(LISTS));
  await timed('as CSV', () => new Blob([...listsToCsv(lists)]));
  await timed('nᵤ curves', () => model.popularityByRank());
  await timed('similar items', () => model.similarItems(item, LISTS));
  await timed('all similar items', () => model.similarItemsAll(LISTS));
  await timed('similar users', () => model.similarUsers(user, LISTS));
  await timed('explain', () => model.explain(user, item));
  await timed('evaluate', () => evaluate(ratings, { ...(options as TrainOptions), split: 'holdout' }));
  if (model.info.predictsRatings) {
    const { users, items } = lists;
    const pairs = Array.from({ length: PAIRS }, (_, n) => ({
      user: users[n % users.length],
      item: items[n % items.length],
    }));
    await timed('predict 10K', () => model.predict(pairs));
  }
  const bytes = await timed('save', () => model.save());
  await (await timed('load', () => loadModel(bytes))).dispose();
  await model.dispose();
  return times;
}
