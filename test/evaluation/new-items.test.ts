import { expect, test } from 'vitest';
import { evaluate, readRatings, train } from '../../src/index.ts';
import { DAY, unpackLists, computeReferenceMetrics, simulateLog, START } from './support.ts';

const cut = START + 70 * DAY;
const isColdItem = ({ item }) => ['i3', 'i4', 'i5'].includes(item);
const log = simulateLog().filter((event) => event.time >= cut || !isColdItem(event));
const [past, future] = [true, false].map((isPast) => log.filter(({ time }) => time < cut === isPast));

const getTitle = (item) => `${['garden', 'kitchen', 'office'][item.slice(1) % 3]} ware`;
const createFile = (lines) => new Blob([lines.join('\n')]);
const createLogFile = (events) =>
  createFile(['user,item,time', ...events.map((event) => Object.values(event).join())]);
const catalog = createFile([
  'item,title',
  ...Array.from({ length: 70 }, (_, k) => `i${k},${getTitle(`i${k}`)}`),
]);
const options = { method: 'content', count: 15 };

test('new items count where a catalog lets the model rank them, and are reported separately', async () => {
  const trainRatings = await readRatings([createLogFile(past), catalog]);
  const lists = unpackLists(
    await (await train(trainRatings, { method: 'content' })).recommendAll({ count: 15 }),
  );
  const [all, { recall, ndcg, hitRate, tested }] = [future, future.filter(isColdItem)].map((heldOut) =>
    computeReferenceMetrics(lists, past, heldOut, options),
  );
  expect(recall).toBeGreaterThan(0);

  const result = await evaluate(trainRatings, { ...options, test: await readRatings(future) });
  expect(result).toMatchObject({
    tested: all.tested,
    recall: expect.closeTo(all.recall, 10),
    novelty: expect.closeTo(all.novelty, 10),
  });
  expect(result.newItems).toEqual({
    tested,
    hitRate,
    recall: expect.closeTo(recall, 10),
    ndcg: expect.closeTo(ndcg, 10),
  });

  const allRatings = await readRatings([createLogFile(log), catalog]);
  expect((await evaluate(allRatings, { ...options, cut })).newItems).toMatchObject({
    tested,
    recall: expect.toSatisfy((value) => value > 0),
  });
  const withoutContent = await evaluate(allRatings, { method: 'ease', cut });
  expect([withoutContent.tested, withoutContent.newItems]).toEqual([all.tested, undefined]);
});

test('an item that only the held-out rows describe is never listed', async () => {
  const titled = log.map((event) => `${Object.values(event).join()},${getTitle(event.item)}`);
  const ratings = await readRatings(createFile(['user,item,time,title', ...titled]));
  const { recall, newItems } = await evaluate(ratings, { ...options, cut, only: ['i3', 'i4', 'i5'] });
  expect([recall, newItems]).toEqual([0, undefined]);
});
