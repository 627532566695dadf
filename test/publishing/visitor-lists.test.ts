import { expect, test } from 'vitest';
import { loadModel, readRatings, train } from '../../src/index.ts';
import { createListRanker } from '../../src/publishing/visitor-lists.ts';
import { decodeModel } from '../../src/storage/decode.ts';
import { restoreTrainingSet } from '../../src/training/training-data.ts';
import { runInJob } from '../support/job.ts';
import { encodeCsv, simulateShop } from '../support/shop.ts';

test('the audit and accuracyKept get the lists that the published file serves, cold items included', async () => {
  const { orders, products } = simulateShop({ users: 400, items: 60, unsold: 12 });
  // Four unsold items get two buyers each, so publishing makes them cold.
  const rareOrders = Array.from({ length: 8 }, (_, user) => ({
    user: `u${user}`,
    item: `i${60 + (user % 4)}`,
  }));
  const catalog = products.map(({ item, title, category }) => ({ item, title, category }));
  const records = [...orders, ...rareOrders];
  const model = await train(await readRatings([encodeCsv(records), encodeCsv(catalog)]));
  const [privateBytes, publicBytes] = [await model.save({ includeUsers: true }), await model.save()];
  const published = await loadModel(publicBytes);
  expect(published.info.method).toBe('auto');

  await runInJob(async (job) => {
    const privateModel = await decodeModel(job, { name: 'private', chunks: [privateBytes] });
    const publicModel = await decodeModel(job, { name: 'public', chunks: [publicBytes] });
    const { users, items } = privateModel;
    const rankItems = createListRanker(job, privateModel, publicModel);
    const lists = await rankItems(job, await restoreTrainingSet(job, privateModel), 20);
    const listedIds = new Set();
    for (const { user } of rareOrders) {
      const history = records.filter((record) => record.user === user).map(({ item }) => item);
      const expected = (await published.recommendFor(history, { count: 20 })).map(({ item }) => item);
      const actual = Array.from(lists[users.indexOf(user)], (item) => items[item] ?? 'new');
      expect(actual).toEqual(expected.map((id) => (items.includes(id) ? id : 'new')));
      for (const id of actual) listedIds.add(id);
    }
    expect(listedIds).toContain('new');
    expect(rareOrders.some(({ item }) => listedIds.has(item))).toBe(true);
  });
});
