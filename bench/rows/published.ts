// The default model as a shop would publish it.
import { gzipSync } from 'node:zlib';
import { evaluateLists, loadModel, type Model, readRatings, train } from '../../src/index.ts';
import { logOf } from '../data/logs.ts';
import { time } from '../timing.ts';
import type { Row } from './row.ts';

const TIMED_VISITORS = 300;
const SHARE_OF_NDCG = 0.95;

export const published: Row = {
  table: 'budgets',
  sizes: ['retail'],
  async *measure({ size }) {
    const log = logOf(size);
    const [ratings, test] = [await readRatings(log.train), await readRatings(log.test)];
    const visitors = new Map<string, string[]>();
    const known = new Set(
      (await ratings.findUsers('', { count: ratings.summary.users })).map(({ user }) => user),
    );
    for (const { user } of await test.findUsers('', { count: test.summary.users }))
      if (known.has(user))
        visitors.set(
          user,
          (await ratings.history(user)).map(({ item }) => item),
        );
    const ask = (model: Model, history: string[], options: object) =>
      model.recommendFor(history, { ...options, onUnknown() {} });
    async function ndcgOf(model: Model): Promise<number> {
      const lists = [];
      for (const [user, history] of visitors)
        lists.push({ user, items: await ask(model, history, { count: 20 }) });
      return (await evaluateLists(lists, test, { train: ratings })).ndcg;
    }

    const whole = await train(ratings);
    const bytes = await whole.save();
    const model = await loadModel(bytes);
    const kept = (await ndcgOf(model)) / (await ndcgOf(whole));
    yield {
      work: 'The default model, published and gzipped',
      where: 'Node',
      value: gzipSync(bytes).length / 1000,
      unit: 'kB',
      accuracy: `${(100 * kept).toFixed(0)}% of the whole model's NDCG@20`,
      inaccurate: kept < SHARE_OF_NDCG,
      target: { must: 750, goal: 250 },
    };

    const options = { exclude: await model.popularItems(), diversity: 0.3 };
    const histories = [...visitors.values()].slice(0, TIMED_VISITORS);
    const { ms } = await time(async () => {
      for (const history of histories) await ask(model, history, options);
    });
    yield {
      work: "One visitor's top 10 from that file, with a filter and diversity",
      where: 'Node',
      value: ms / histories.length,
      unit: 'ms',
      target: { must: 2, goal: 0.3 },
    };
  },
};
