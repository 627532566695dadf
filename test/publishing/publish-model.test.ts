import { describe, expect, test } from 'vitest';
import { loadModel, readRatings, train } from '../../src/index.ts';
import { createTestRandom } from '../support/job.ts';
import { getItemIds, simulateRatings } from '../support/ratings.ts';
import { encodeCsv, simulateShop } from '../support/shop.ts';
import { simulateBaskets } from './shops.ts';
import { listArrays, packFile, unpackFile } from '../storage/support.ts';

const DAY = 86_400;
const publishAndLoad = async (model, options) => loadModel(await model.save(options));
const findArray = (file, suffix) => listArrays(file).find(({ path }) => path.endsWith(suffix)).view;
const listFormats = ({ form, members = [] }) => [form, ...members.flatMap(listFormats)];

/** Customers walk along the items, which drift with the year, and buy their first item with each. Long before, they had others. */
function simulateTimedOrders() {
  const random = createTestRandom(5);
  const drawBelow = (count) => Math.floor(count * random());
  return Array.from({ length: 900 }, (_, n) => {
    const day = drawBelow(360);
    const first = Math.floor(day / 6) + drawBelow(20);
    const former = drawBelow(80);
    return [0, 1, 2, 3, 4]
      .flatMap((step) =>
        [step, 0].map((offset) => ({
          user: `u${n}`,
          item: `i${first + offset}`,
          time: 1.7e9 + (day + 10 * step) * DAY,
        })),
      )
      .concat(
        [0, 1, 2].map((k) => ({
          user: `u${n}`,
          item: `i${former + k}`,
          time: 1.7e9 + (day - 200 + k) * DAY,
        })),
      )
      .filter(({ time }) => time <= 1.7e9 + 360 * DAY);
  }).flat();
}

describe('a refit', async () => {
  const ratings = await readRatings(simulateTimedOrders());
  const model = await train(ratings);

  test("keeps auto's members, its tuning and the order of events", async () => {
    const [privateBytes, bytes] = [await model.save({ includeUsers: true }), await model.save()];
    const [before, after] = [privateBytes, bytes].map((file) =>
      listFormats(unpackFile(file).manifest.model.fitted),
    );
    for (const formats of [before, after])
      expect(formats).toEqual(expect.arrayContaining(['recency', 'repeats']));
    expect(after.includes('scaled')).toBe(before.includes('scaled'));
    const loaded = await loadModel(bytes);
    expect(loaded.info).toMatchObject({ members: model.info.members, tuning: model.info.tuning });
    const getScoreAfter = async (items) => {
      const history = items.map((item, index) => ({ item, time: 1.7e9 + (260 + 100 * index) * DAY }));
      return (await loaded.recommendFor(history, { only: ['i32'] }))[0].score;
    };
    expect(await getScoreAfter(['i50', 'i30'])).toBeGreaterThan(await getScoreAfter(['i30', 'i50']));
  });

  test('keeps what sells now', async () => {
    const loaded = await publishAndLoad(await train(ratings, { method: 'trending' }));
    expect(loaded.info.method).toBe('trending');
    for (const list of [await loaded.trending(), await loaded.recommendFor([])])
      expect(Math.min(...getItemIds(list).map((item) => Number(item.slice(1))))).toBeGreaterThan(55);
  });

  test.each([
    { method: 'slim', neighbors: 20, regularization: 7 },
    { method: 'wrmf', rank: 8 },
    { method: 'covariance', rank: 8 },
    { method: 'trending' },
  ])('keeps the settings that were given or chosen: %j', async (settings) => {
    const model = await train(ratings, settings);
    expect((await publishAndLoad(model)).info.options).toEqual(model.info.options);
  });
});

test('where most pairs have enough support, every weight still has minSupport users', async () => {
  const records = simulateRatings({ users: 600, items: 150, density: 0.3 }).map(({ user, item }) => ({
    user,
    item,
  }));
  // Five buy each rare item, and the two have two buyers in common.
  const createRareRecords = (item, first) =>
    Array.from({ length: 5 }, (_, n) => ({ user: `u${first + n}`, item }));
  const all = [...records, ...createRareRecords('rare-a', 0), ...createRareRecords('rare-b', 3)];
  const file = unpackFile(await (await train(await readRatings(all), { method: 'slim' })).save());
  const [rowOffsets, indices] = ['weights.starts', 'weights.indices'].map((suffix) =>
    findArray(file, suffix),
  );
  const { items } = file.manifest;
  const buyers = items.map((id) => new Set(all.filter(({ item }) => item === id).map(({ user }) => user)));
  const supports = items.flatMap((_, row) =>
    Array.from(
      indices.subarray(rowOffsets[row], rowOffsets[row + 1]),
      (column) => [...buyers[row]].filter((user) => buyers[column].has(user)).length,
    ),
  );
  expect(items).toContain('rare-a');
  expect(Math.min(...supports)).toBe(3);
});

describe('data too small to pass an audit', () => {
  test('publishes the best sellers, and says why', async () => {
    const { info } = await publishAndLoad(
      await train(await readRatings(simulateBaskets({ customers: 18, items: 20 }).orders)),
    );
    expect(info).toMatchObject({ method: 'popular', protection: {} });
    expect(info.notes.at(-1)).toMatch(/best sellers\. 18 users share too little .* "includeUsers"/);
  });

  test('names what three bought if nothing was bought by five, and never less', async () => {
    const baskets = { ann: 'tea jam cup', bob: 'tea jam', cy: 'tea pot', di: 'mug' };
    const trainOnUsers = async (users) =>
      train(
        await readRatings(users.flatMap((user) => baskets[user].split(' ').map((item) => ({ user, item })))),
      );
    const model = await trainOnUsers(Object.keys(baskets));
    const loaded = await publishAndLoad(model);
    expect(getItemIds(await loaded.recommendFor([]))).toEqual(['tea']);
    expect(loaded.info.items).toBe(1);
    expect(loaded.info.notes).toEqual([
      '4 of the 5 items that people have had were left out for having fewer than 3 raters.',
      expect.stringMatching(/best sellers\. 4 users share too little/),
    ]);
    await expect(model.save({ minRaters: 5 })).rejects.toThrow(/No item has 5 raters/);
    await expect((await trainOnUsers(['ann', 'bob'])).save()).rejects.toThrow(/No item has 3 raters/);
  });

  test('publishes content where there is a catalog, and says why', async () => {
    const { orders, products } = simulateShop({ users: 20 });
    const loaded = await publishAndLoad(
      await train(await readRatings([encodeCsv(orders), encodeCsv(products)])),
    );
    expect(loaded.info).toMatchObject({ method: 'content', items: products.length });
    expect(loaded.info.notes.at(-1)).toMatch(/content alone\. 20 users share too little/);
    for (const { title } of await loaded.recommendFor(['i1'], { count: 3 })) expect(title).toMatch(/teapot/);
  });
});

describe("one customer's order does not show", () => {
  const OLD = Array.from({ length: 8 }, (_, n) => `old${n}`);
  /** Items that sold long ago, and never twice to anyone. Then one customer orders some of them. */
  async function publishAfterOrder(items, buyers, settings) {
    const old = OLD.flatMap((item) =>
      Array.from({ length: buyers }, (_, n) => ({ user: `early${n}`, item, time: 1.7e9 })),
    );
    const customerRecords = OLD.flatMap((item) =>
      (items.includes(item) ? [350, 355, 360] : [0]).map((day) => ({
        user: 'one',
        item,
        time: 1.7e9 + day * DAY,
      })),
    );
    const model = await train(
      await readRatings([...simulateTimedOrders(), ...old, ...customerRecords]),
      settings,
    );
    const file = unpackFile(await model.save());
    const countDistinct = (suffix) =>
      new Set(OLD.map((item) => findArray(file, suffix)[file.manifest.items.indexOf(item)])).size;
    return countDistinct;
  }

  test.each([10, 600])('in the trend of items that %i bought before', async (buyers) => {
    const countDistinct = await publishAfterOrder(OLD.slice(0, 3), buyers, { method: 'trending' });
    expect([countDistinct('model.trend'), countDistinct('perItem.buyers')]).toEqual([1, 1]);
  });

  test('in the rates of repeats', async () => {
    expect((await publishAfterOrder(OLD.slice(0, 3), 10, {}))('model.fitted.members.0.perItem.offsets')).toBe(
      1,
    );
  });
});

describe('maxBytes', async () => {
  const ratings = await readRatings(simulateRatings({ users: 700, items: 100, density: 0.25 }));

  test.each(['auto', 'slim', 'wrmf'])('is honored or rejected by %s', async (method) => {
    const model = await train(ratings, { method });
    const defaultBytes = await model.save();
    for (const maxBytes of [defaultBytes.length >> 1, 2500, 300]) {
      const bytes = await model.save({ maxBytes }).catch((error) => {
        expect(error).toMatchObject({ code: 'LIMIT_EXCEEDED', message: expect.stringMatching(/Raise it/) });
        expect(maxBytes).toBeLessThanOrEqual(2500);
      });
      if (!bytes) continue;
      expect(bytes.length).toBeLessThanOrEqual(maxBytes);
      const { protection, notes } = (await loadModel(bytes)).info;
      expect(notes.at(-1)).toContain(`reaches ${Math.round(100 * protection.accuracyKept)}%`);
    }
  });

  test('lowers the rank of a member of auto that left it to the data', async () => {
    const file = unpackFile(await (await train(ratings)).save({ includeUsers: true }));
    const large = unpackFile(await (await train(ratings, { method: 'wrmf' })).save({ includeUsers: true }));
    const { method, options, validation, tuning } = file.manifest.info;
    const members = [{ method: 'wrmf', options: {}, weight: 1 }];
    Object.assign(large.manifest.info, { method, options, validation, tuning, members });
    expect((await (await loadModel(packFile(large))).save({ maxBytes: 3000 })).length).toBeLessThanOrEqual(
      3000,
    );
  });

  test('prunes a file that is published already, and no longer claims its accuracy', async () => {
    const bytes = await (await train(ratings, { method: 'slim' })).save();
    const smaller = await (await loadModel(bytes)).save({ maxBytes: bytes.length >> 1 });
    expect(smaller.length).toBeLessThanOrEqual(bytes.length >> 1);
    const { protection, notes } = (await loadModel(smaller)).info;
    expect(protection.accuracyKept).toBeUndefined();
    expect(notes.at(-1)).toMatch(/not measured/);
  });
});

test('the cost for a model of ratings is measured on every visitor', async () => {
  const { info } = await publishAndLoad(
    await train(await readRatings(simulateRatings({ users: 800, items: 60, density: 0.3 })), {
      method: 'rmf',
    }),
  );
  expect(info.protection.accuracyKept).toBeCloseTo(1, 1);
});
