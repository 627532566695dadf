/** Real users who are held out of training, and queried as visitors. */
import { readFileSync } from 'node:fs';
import { readRatings } from '../../src/index.ts';
import { createTestRandom } from '../support/job.ts';

/** Every fifth user becomes a visitor, with a fifth of their ratings as test items. A dislike is no hit. */
export async function splitOffVisitors(path) {
  const random = createTestRandom(1);
  const [records, visitors] = [[], new Map()];
  for (const line of readFileSync(path, 'utf8').trim().split('\n').slice(1)) {
    const [user, item, ...numbers] = line.split(',');
    const [rating, time] = numbers.map(Number);
    if (user % 5 > 0) records.push({ user, item, rating, time });
    else {
      if (!visitors.has(user)) visitors.set(user, { history: [], testItems: [] });
      if (random() >= 0.2) visitors.get(user).history.push({ item, rating, time });
      else if (rating > 2) visitors.get(user).testItems.push(item);
    }
  }
  return { ratings: await readRatings(records), visitors: [...visitors.values()] };
}

/** The mean NDCG@20. A visitor none of whose items the model knows gets the list for an empty history. */
export async function measureNdcg(model, visitors) {
  const computeDcg = (hits) => hits.reduce((sum, hit, rank) => sum + hit / Math.log2(rank + 2), 0);
  const known = new Set((await model.recommendFor([], { count: model.info.items })).map(({ item }) => item));
  const gains = await Promise.all(
    visitors
      .filter(({ testItems }) => testItems.length > 0)
      .map(async ({ history, testItems }) => {
        const query = history.filter(({ item }) => known.has(item));
        const list = await model.recommendFor(query, { count: 20 });
        return (
          computeDcg(list.map(({ item }) => testItems.includes(item))) /
          computeDcg(testItems.slice(0, 20).map(() => 1))
        );
      }),
  );
  return gains.reduce((sum, value) => sum + value) / gains.length;
}
