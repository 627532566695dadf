// The split 'sessions' gives the metrics of a plain loop over recommendFor.
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { compare, describeOptions, engineStatus, evaluate, loadModel } from '../../src/index.ts';
import '../support/single-thread.ts';
import { readRatings, steeringCost, train } from '../../src/index.ts';
import { REAL_DATA, resolveDataPath } from '../support/data.ts';
import { matchError } from '../support/ratings.ts';
import { DAY, START } from './support.ts';
import {
  computeLoopMetrics,
  expectMetrics,
  groupByUser,
  listPrefixQueries,
  simulateClicks,
} from './visitors.ts';

const { methods } = await describeOptions();
const clicks = simulateClicks();
const cut = START + 25 * DAY;
const split = 'sessions';
const parseIdNumber = (id) => Number(id.slice(1));
const createFile = (lines) => new Blob([lines.join('\n')]);
const catalog = Array.from({ length: 42 }, (_, k) => ({
  item: `i${k}`,
  title: `shade${k % 7} form${k >> 2}`,
  category: `kind${k % 3}`,
}));
const catalogFile = createFile(['item,title,category', ...catalog.map((row) => Object.values(row).join())]);
const toFile = (log) =>
  createFile([Object.keys(log[0]).join(), ...log.map((row) => Object.values(row).join())]);

/** Test sessions with an item that only the catalog has, and with unknown ones as a prefix and as a target. */
const extraSessions = [
  ['i1', 'i41', 'i2'],
  ['gone', 'i3', 'i4'],
  ['i5', 'gone', 'i6'],
].flatMap((items, session) =>
  items.map((item, step) => ({ user: `x${session}`, item, time: cut + 9 * DAY + step })),
);
const past = clicks.filter(({ time }) => time < cut);
const future = [...clicks.filter(({ time }) => time >= cut), ...extraSessions];

/** Each pair once, with a rating from 1 to 5. */
const addRatings = (log) =>
  groupByUser(log).flatMap((events) =>
    events
      .filter(({ item }, index) => events.findIndex((event) => event.item === item) === index)
      .map((event) => ({
        ...event,
        rating: [5, 4, 3, 5, 1][((event.item.length + event.time / 60) % 5) | 0],
      })),
  );
const addEventTypes = (log) =>
  log.map((event) => ({
    ...event,
    event: parseIdNumber(event.user) % 3 && event.time % 7 < 4 ? 'view' : 'purchase',
  }));

async function checkAgainstLoop(transform, trainOptions, listOptions, minRating) {
  const ratings = await readRatings([toFile(transform(past)), catalogFile]);
  const heldOut = transform(future);
  const options = { count: 5, ...listOptions };
  const actual = await evaluate(ratings, {
    split,
    test: await readRatings(toFile(heldOut)),
    ...trainOptions,
    ...options,
  });
  const queries = listPrefixQueries(heldOut, { ...listOptions, minRating });
  expectMetrics(actual, await computeLoopMetrics(await train(ratings, trainOptions), queries, options));
  expect(actual.hitRate).toBeGreaterThan(0);
  expect(actual.visitors.queries).toBe(queries.length);
}

test.each(methods)('$name equals a loop over recommendFor', ({ name: method, predictsRatings }) =>
  predictsRatings
    ? checkAgainstLoop(addRatings, { method }, {}, 3)
    : checkAgainstLoop(addEventTypes, { method }, { includeSeen: true }),
);

test.each([
  {},
  { exclude: ['i1', 'i2'], category: ['kind0', 'kind1'] },
  { maxPer: { category: 1 }, count: 2, pin: ['i7'] },
  { maxPer: { category: 1 } },
  { diversity: 0.5, boost: { where: { category: 'kind0' }, by: 3 } },
  { penalizedShare: 0.5, popularCount: 10, includeSeen: true },
])('the list options %j apply as in recommendFor', (options) =>
  checkAgainstLoop(addRatings, { method: 'slim' }, options, 3),
);

test('unknown targets are misses, and unknown prefixes and repeats are counted', async () => {
  const ratings = await readRatings(past);
  const repeat = { user: 'x0', item: 'i1', time: cut + 9 * DAY + 3 };
  const options = { method: 'slim', split, test: await readRatings([...extraSessions, repeat]), count: 40 };
  const result = await evaluate(ratings, options);
  expect(result).toMatchObject({
    tested: 6,
    leftOut: 1,
    hitRate: 4 / 6,
    testedUsers: 3,
    visitors: { queries: 6, unknownHistories: 1, unknownTargets: 2 },
  });
  expect(result.notes).toEqual([
    expect.stringMatching(/^1 next event.* repeat.*includeSeen/),
    expect.stringMatching(/^2 of the 6 held-out items are unknown to the model/),
    expect.stringMatching(/^1 of the 6 queries/),
  ]);
  expect(await evaluate(ratings, { ...options, includeSeen: true })).toMatchObject({ tested: 7, leftOut: 0 });
});

describe('a split of one log', () => {
  const options = { method: 'sequence', split, count: 5 };

  test('equals training on the past and testing on the future', async () => {
    const expected = await evaluate(await readRatings(past), { ...options, test: await readRatings(future) });
    const { hitRate, mrr, ndcg, tested, leftOut, testedUsers, untestedUsers, visitors } = expected;
    const actual = await evaluate(await readRatings([...past, ...future]), { ...options, cut });
    expect(actual).toMatchObject({
      hitRate,
      mrr,
      ndcg,
      tested,
      leftOut,
      testedUsers,
      untestedUsers,
      visitors,
    });
  });

  test('holds out the latest testShare of the events, and stops at until', async () => {
    const ratings = await readRatings(clicks);
    const listUsers = async (splitOptions) =>
      (await evaluate(ratings, { ...options, includeSeen: true, perUser: true, ...splitOptions })).perUser
        .user;
    const numbers = (await listUsers({ testShare: 0.2 })).map(parseIdNumber);
    expect(Math.min(...numbers)).toBeGreaterThanOrEqual(
      parseIdNumber(clicks[Math.floor(0.8 * clicks.length)].user),
    );
    expect(Math.min(...numbers)).toBeLessThan(250);
    const period = clicks.filter(({ time }) => time >= cut && time < cut + DAY);
    expect(await listUsers({ cut, until: cut + DAY })).toHaveLength(
      listPrefixQueries(period, { includeSeen: true }).length,
    );
    const backtest = await evaluate(ratings, { ...options, cut: [cut, cut + DAY] });
    expect(backtest.tested).toBe((await evaluate(ratings, { ...options, cut })).tested);
  });

  test("ends a returning user's session after a pause, and does not test one that spans the cut", async () => {
    const offsets = [-60, 60, 120, DAY, DAY + 3600, DAY + 7200, 2 * DAY, 2 * DAY + 60];
    const visits = offsets.map((offset, k) => ({ user: 'ann', item: `i${k}`, time: cut + offset }));
    const { perUser } = await evaluate(await readRatings([...past, ...visits]), {
      ...options,
      cut,
      perUser: true,
    });
    expect([...perUser.historyLength]).toEqual([1, 2, 1]);
  });

  test('rejects what has no meaning', async () => {
    const ratings = await readRatings(clicks);
    await expect(evaluate(ratings, { split, folds: 3 })).rejects.toMatchObject(
      matchError('BAD_OPTION', /^folds/),
    );
    await expect(steeringCost(ratings, { split })).rejects.toMatchObject(
      matchError('BAD_OPTION', /sessions/),
    );
    for (const cut of [START - DAY, START + 99 * DAY])
      await expect(evaluate(ratings, { split, cut })).rejects.toMatchObject(
        matchError('UNSUITABLE_DATA', /another cut/),
      );
  });

  test('a test set that precedes the training data gets a note', async () => {
    const { notes } = await evaluate(await readRatings(future), {
      ...options,
      test: await readRatings(past),
    });
    expect(notes).toContainEqual(expect.stringMatching(/^250 of the 250 test sessions start before/));
  });
});

describe('orders', () => {
  // Order k has 1 + k % 6 consecutive items. Every fourth is a guest's.
  const orders = Array.from({ length: 240 }, (_, k) => ({
    customer: k % 4 ? `c${k % 30}` : '',
    time: START + k * DAY,
    items: Array.from({ length: 1 + (k % 6) }, (_, line) => `i${(7 * k + line) % 37}`),
  }));
  const readOrders = (columns) =>
    readRatings(
      toFile(
        orders.flatMap((order, k) =>
          order.items.map((item) => ({
            order: `o${k}`,
            item,
            ...Object.fromEntries(columns.map((name) => [name, order[name]])),
          })),
        ),
      ),
    );
  const options = { method: 'slim', split, perUser: true, count: 5 };
  const listSizes = ({ perUser }) =>
    Array.from(perUser.tested, (tested, row) => tested + perUser.historyLength[row]);

  test.each([
    ['of customers and guests', ['customer', 'time']],
    ['without customers', ['time']],
  ])('%s give one to three items and hide the rest', async (_, columns) => {
    const [ratings, latest] = [await readOrders(columns), { ...options, cut: START + 180 * DAY }];
    const result = await evaluate(ratings, latest);
    const sizes = orders.slice(180).map(({ items }) => items.length);
    expect(listSizes(result).sort()).toEqual(sizes.filter((size) => size > 1).sort());
    expect(new Set(result.perUser.historyLength)).toEqual(new Set([1, 2, 3]));
    expect(result.hitRate).toBeGreaterThan(0.9);
    expect(await evaluate(ratings, latest)).toEqual(result);
    expect((await evaluate(ratings, { ...latest, seed: 2 })).perUser.tested).not.toEqual(
      result.perUser.tested,
    );
    const [, same] = await compare(ratings, [{ method: 'popular' }, { method: 'slim', seed: 2 }], {
      split,
      cut: latest.cut,
      perUser: true,
    });
    expect(same.perUser.tested).toEqual(result.perUser.tested);
  });

  test('an order of two items equals recommendFor from one of them', async () => {
    const ratings = await readOrders(['customer', 'time']);
    const pair = ['i3', 'i9'];
    const test = await readRatings(
      toFile(pair.map((item) => ({ order: 'o', customer: 'c', item, time: START + 300 * DAY }))),
      { columns: { user: 'customer', item: 'item', order: 'order', time: 'time' } },
    );
    const model = await train(ratings, { method: 'slim' });
    const expected = [];
    for (const [queryItem, target] of [pair, pair.toReversed()])
      expected.push(
        (await computeLoopMetrics(model, [{ history: [queryItem], targets: [target] }], { count: 37 })).mrr,
      );
    expect(expected).toContain((await evaluate(ratings, { method: 'slim', split, test, count: 37 })).mrr);
  });

  test('without times, baskets and whole customers are held out at random', async () => {
    const baskets = await readRatings(createFile(orders.map(({ items }) => items.join())), {
      layout: 'baskets',
    });
    for (const ratings of [baskets, await readOrders(['customer'])]) {
      const result = await evaluate(ratings, { ...options, testShare: 0.3 });
      expect(result.visitors.queries).toBeGreaterThan(30);
      expect(result.visitors.queries).toBeLessThan(100);
      expect(Math.max(...listSizes(result))).toBe(6);
      expect(Math.max(...result.perUser.historyLength)).toBe(3);
      expect(result.notes).toContainEqual(expect.stringContaining('random fraction'));
    }
  });
});

test.each([
  [
    'lists',
    (log) =>
      readRatings(
        createFile(
          groupByUser(log).map((events) => [events[0].user, ...events.map(({ item }) => item)].join(' ')),
        ),
        { layout: 'lists' },
      ),
  ],
  [
    'a session column alone',
    (log) => readRatings(toFile(log.map(({ user, ...event }) => ({ session_id: user, ...event })))),
  ],
  [
    'a session column beside the user',
    (log) =>
      readRatings(
        toFile(
          log.map(({ user, ...event }) => ({ user: `u${parseIdNumber(user) % 2}`, visit: user, ...event })),
        ),
        {
          columns: { user: 'user', order: 'visit', item: 'item', time: 'time' },
        },
      ),
  ],
])('sessions that are read from %s keep their sequence', async (layout, readLog) => {
  const heldOut = clicks.filter(({ time }) => time >= cut);
  const [ratings, options] = [await readLog(past), { count: 5, includeSeen: true }];
  const actual = await evaluate(ratings, {
    method: 'sequence',
    split,
    test: await readLog(heldOut),
    ...options,
  });
  const queries = listPrefixQueries(
    layout === 'lists' ? heldOut.map(({ user, item }) => ({ user, item })) : heldOut,
    options,
  );
  expectMetrics(
    actual,
    await computeLoopMetrics(await train(ratings, { method: 'sequence' }), queries, options),
  );
});

test('the prefixes of a long session are not all in memory at once', { tags: ['slow'] }, async () => {
  const length = 3000;
  const createLog = (user) =>
    Array.from({ length }, (_, k) => ({ user: user(k), item: `i${k}`, time: START + k }));
  const ratings = await readRatings(createLog((k) => `u${k % 100}`));
  const test = await readRatings(
    createLog(() => 'crawler'),
    { columns: { user: 'user', item: 'item', time: 'time' } },
  );
  const { memoryBytes } = await engineStatus();
  expect((await evaluate(ratings, { method: 'popular', split, test })).tested).toBe(length - 1);
  // One batch would need 24 bytes for each of length² ÷ 2 entries, which is 108 MB.
  expect((await engineStatus()).memoryBytes - memoryBytes).toBeLessThan(30e6);
});

test('Yoochoose equals a loop over recommendFor, from the model and from its file', REAL_DATA, async () => {
  const [trainPath, testPath] = ['train', 'test'].map((name) => resolveDataPath(`yoochoose/${name}.tsv.gz`));
  const heldOut = String(gunzipSync(readFileSync(testPath)))
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split('\t'))
    .map(([user, item, time]) => ({ user, item, time: Number(time) }))
    .sort((a, b) => a.time - b.time);
  const options = { count: 20, includeSeen: true };
  const queries = listPrefixQueries(heldOut, options);
  expect(queries).toHaveLength(10_152);
  const [ratings, test] = [await readRatings(trainPath), await readRatings(testPath)];
  const [actual, published] = await compare(ratings, [{}, { published: true }], { split, test, ...options });
  const model = await train(ratings);
  expectMetrics(actual, await computeLoopMetrics(model, queries, options));
  expectMetrics(published, await computeLoopMetrics(await loadModel(await model.save()), queries, options));
});
