import { describe, expect, test } from 'vitest';
import { evaluate, evaluateLists, eventsToCsv, readRatings, splitRatings, train } from '../../src/index.ts';
import { matchError, simulateRatings } from '../support/ratings.ts';
import { DAY, simulateLog, START } from './support.ts';

/** Orders with repeats, some of guests, and items and users that occur once, and so on one side only. */
const ORDERS = [
  ...simulateLog({ items: 120 }),
  ...simulateLog({ users: 40, events: 1, seed: 2 }).map((line, row) => ({ ...line, item: `rare${row}` })),
  ...simulateLog({ users: 40, events: 1, seed: 3 }).map((line, row) => ({ ...line, user: `once${row}` })),
].map(({ user, item, time }) => {
  const week = Math.floor(time / (7 * DAY));
  return { user: /^u\d*7$/.test(user) ? null : user, item, time: week * 7 * DAY, order: `${user}-${week}` };
});

const SPLITS = [
  { folds: 3, fold: 2, seed: 5 },
  { split: 'holdout', testShare: 0.3 },
  { split: 'time', testShare: 0.2 },
  { cut: START + 70 * DAY, until: START + 90 * DAY },
  { split: 'last' },
];
const METRICS = ['recall', 'precision', 'ndcg', 'hitRate', 'mrr', 'map'];

describe.each([
  ['orders', ORDERS],
  ['ratings', simulateRatings({ users: 120 })],
])('on %s', (name, records) => {
  const splits = SPLITS.filter(({ cut }) => !cut || name === 'orders');
  test.each(splits)(
    "a model of train, scored against test, equals evaluate's result: %j",
    async (options) => {
      const ratings = await readRatings(records);
      const parts = await splitRatings(ratings, options);
      const { fold = 1, ...splitOptions } = options;
      for (const method of ['popular', 'ease']) {
        const { folds } = await evaluate(ratings, { ...splitOptions, method, count: 5 });
        const lists = await (await train(parts.train, { method })).recommendAll({ count: 5 });
        const actual = await evaluateLists(lists, parts.test, { train: parts.train, count: 5 });
        expect(actual.recall).toBeGreaterThan(0);
        for (const metric of METRICS) expect(actual[metric], metric).toBeCloseTo(folds[fold - 1][metric], 10);
      }
    },
  );
});

const CLICKS = simulateLog({ users: 300, events: 5 }).map(({ user, item }, row) => ({
  order: user,
  item,
  time: START + 3600 * (row % 300) + row,
}));

test.each([
  ['orders', ORDERS],
  ['clicks', CLICKS],
])("on %s, the sets of the split 'sessions' give evaluate's result, also from files", async (_, records) => {
  const ratings = await readRatings(records);
  const parts = await splitRatings(ratings, { split: 'sessions', testShare: 0.2 });
  const options = { split: 'sessions', method: 'ease', count: 5 };
  const expected = await evaluate(ratings, { ...options, testShare: 0.2 });
  const copies = {
    train: await readRatings(eventsToCsv(parts.train)),
    test: await readRatings(eventsToCsv(parts.test)),
  };
  for (const { train, test } of [parts, copies]) {
    const actual = await evaluate(train, { ...options, test });
    expect(actual.recall).toBeGreaterThan(0);
    for (const metric of [...METRICS, 'tested'])
      expect(actual[metric], metric).toBeCloseTo(expected[metric], 10);
  }
});

test('the files of orders read back as each set, and together as the whole', async () => {
  const ratings = await readRatings(ORDERS);
  const parts = Object.values(await splitRatings(ratings, { split: 'last' }));
  for (const part of parts)
    expect(await (await readRatings(eventsToCsv(part))).exportEvents()).toEqual(await part.exportEvents());
  const union = await readRatings(parts.map((part) => eventsToCsv(part)));
  expect(await union.exportEvents()).toEqual(await ratings.exportEvents());
});

async function listEvents(ratings) {
  const { user, item, time } = await ratings.exportEvents();
  return item.map((id, row) => ({
    item: id,
    isGuest: !user[row],
    time: time[row],
    key: `${user[row]} ${id} ${time[row]}`,
  }));
}

test.each(SPLITS.filter(({ until }) => !until))('the sets partition the events: %j', async (options) => {
  const ratings = await readRatings(ORDERS);
  const parts = await splitRatings(ratings, options);
  const [all, trainEvents, testEvents] = await Promise.all(
    [ratings, parts.train, parts.test].map(listEvents),
  );
  const trainItems = new Set(trainEvents.map(({ item }) => item));
  const note = parts.test.summary.codedNotes.find(({ code }) => code === 'COLD_ITEMS_LEFT_OUT');
  // A guest order after a time cut can be neither trained on nor tested.
  const cut = options.split === 'time' ? Math.min(...testEvents.map(({ time }) => time)) : Infinity;
  const usable = all.filter(({ isGuest, time }) => !isGuest || time < cut);
  const expected = usable.filter(({ item }) => options.split === 'last' || trainItems.has(item));
  const sortKeys = (events) => events.map(({ key }) => key).sort();
  expect(sortKeys([...trainEvents, ...testEvents])).toEqual(sortKeys(expected));
  expect(Boolean(note)).toBe(expected.length < usable.length);
  // The training set does not name what only the test set has.
  expect((await train(parts.train, { method: 'popular' })).info.items).toBe(trainItems.size);
  expect(trainItems.size).toBeLessThan(new Set(all.map(({ item }) => item)).size);
});

test("a catalog's item with only held-out events is a cold-start item of train", async () => {
  const catalog = new File(['item,title\na,Red mug\nb,Blue mug\nc,Green mug\n'], 'items.csv');
  const records = ['ua', 'va', 'vb', 'uc'].map(([user, item], row) => ({ user, item, time: START + row }));
  const parts = await splitRatings(await readRatings([records, catalog]), { cut: START + 3 });
  expect((await parts.train.profile()).newItems).toEqual(['c']);
  expect(await parts.test.history('u')).toMatchObject([{ item: 'c', title: 'Green mug' }]);
});

test('the source and each set are disposed of separately', async () => {
  const records = simulateRatings();
  const ratings = await readRatings(records);
  const parts = await splitRatings(ratings);
  const expected = await parts.test.exportEvents();
  await Promise.all([ratings.dispose(), parts.train.dispose()]);
  await expect(parts.train.exportEvents()).rejects.toMatchObject(matchError('DISPOSED'));
  // This reuses the freed memory.
  await readRatings(records.map((record) => ({ ...record, rating: 9 - record.rating })));
  expect(await parts.test.exportEvents()).toEqual(expected);
  expect((await readRatings([parts.test, [{ user: 'new', item: 'i1', rating: 4 }]])).summary.ratings).toBe(
    expected.item.length + 1,
  );
});

test.each([
  [{ folds: 3, fold: 4 }, 'BAD_OPTION', /^fold is 4, but there are 3 folds/],
  [{ fold: 0 }, 'BAD_OPTION', /^fold must be/],
  [{ split: 'last', fold: 1 }, 'BAD_OPTION', /^fold has no meaning with the split 'last'/],
  [{ method: 'ease' }, 'BAD_OPTION', /"method"/],
  [{ testshare: 0.2 }, 'BAD_OPTION', /are: split, folds, testShare, cut, until, seed, fold\.$/],
  [{ cut: '2001-01-01' }, 'UNSUITABLE_DATA', /Try another cut/],
  [{ cut: '2091-01-01' }, 'UNSUITABLE_DATA', /Try another cut/],
])('%j is rejected', async (options, code, message) => {
  await expect(splitRatings(await readRatings(ORDERS), options)).rejects.toMatchObject(
    matchError(code, message),
  );
});
