import { describe, expect, test } from 'vitest';
import { compare, evaluate, evaluateLists, listsToCsv, readRatings, sweep, train } from '../../src/index.ts';
import { matchError, getItemIds, simulateRatings } from '../support/ratings.ts';
import {
  DAY,
  unpackLists,
  computeMean,
  computeReferenceMetrics,
  groupIntoSets,
  simulateLog,
  START,
} from './support.ts';

const [cut, until] = [START + 70 * DAY, START + 90 * DAY];
const matchApproximately = (metrics) =>
  Object.fromEntries(Object.entries(metrics).map(([name, value]) => [name, expect.closeTo(value, 10)]));

/** Includes a user and an item that occur only after the cut. */
const createLog = (seed) => [
  ...simulateLog({ seed, users: 40 + seed, events: 3 + 2 * seed }),
  { user: 'late', item: 'i1', time: cut },
  { user: 'u1', item: 'a new one', time: cut + DAY },
];
const splitLog = (log) => [
  log.filter(({ time }) => time < cut),
  log.filter(({ time }) => time >= cut && time < until),
];

test.each([
  [1, { count: 5 }],
  [2, { count: 1 }],
  [3, { count: 100 }],
  [4, { count: 5, includeSeen: true }],
  [6, { count: 5, pin: ['i7'], boost: { items: ['i9'], by: 3 }, diversity: 0.5 }],
  [5, { count: 7, exclude: ['i0', 'i4'], penalizedShare: 1, popularCount: 4 }],
])(
  'a cut, a test set and external lists all match the reference metrics: seed %i, %j',
  async (seed, options) => {
    const [past, future] = splitLog(createLog(seed));
    const [allRatings, trainRatings, testRatings] = await Promise.all(
      [createLog(seed), past, future].map((log) => readRatings(log)),
    );
    const model = { method: 'ease', regularization: 20 };
    const lists = await (await train(trainRatings, model)).recommendAll(options);
    const expected = computeReferenceMetrics(unpackLists(lists), past, future, options);

    const modelResult = await evaluate(trainRatings, { ...model, ...options, test: testRatings });
    expect(modelResult).toMatchObject(matchApproximately(expected));
    const external = await evaluateLists(lists, testRatings, {
      train: trainRatings,
      count: options.count,
      includeSeen: options.includeSeen,
    });
    expect(external).toMatchObject(matchApproximately({ ...expected, coverage: modelResult.coverage }));
    // The quota's slots depend on a user's index, which differs in the full log.
    if (options.penalizedShare) return;
    expect(await evaluate(allRatings, { ...model, ...options, cut, until })).toMatchObject(
      matchApproximately({
        ...expected,
        ndcgFull: modelResult.ndcgFull,
        untestedUsers: allRatings.summary.users - expected.testedUsers,
      }),
    );
    expect(external.popularShare).toBe(modelResult.popularShare);
  },
);

test('the full ranking holds no item that is new or filtered out', async () => {
  const [past, future] = splitLog(createLog(4));
  const trainRatings = await readRatings(past);
  const options = { method: 'ease', exclude: ['i2', 'i3'] };
  const lists = await (
    await train(trainRatings, { method: 'ease' })
  ).recommendAll({ exclude: options.exclude, count: 1000 });
  const { ndcgFull } = await evaluate(trainRatings, {
    ...options,
    test: await readRatings(future),
    count: 3,
  });
  expect(ndcgFull).toBeCloseTo(
    computeReferenceMetrics(unpackLists(lists), past, future, { count: 1000 }).ndcg,
    10,
  );
});

test("'last' tests each user's latest events, in a log or in lists", async () => {
  const log = [...simulateLog(), { user: 'once', item: 'i1', time: START }];
  const latest = new Map(
    [...groupIntoSets(log, 'user', 'time')].map(([user, times]) => [
      user,
      times.size > 1 && Math.max(...times),
    ]),
  );
  const [past, future] = [false, true].map((last) =>
    log.filter(({ user, time }) => (time === latest.get(user)) === last),
  );
  const options = { method: 'ease', includeSeen: true, count: 5 };
  const { recall, mrr } = await evaluate(await readRatings(past), {
    ...options,
    test: await readRatings(future),
  });
  const expected = matchApproximately({ recall, mrr, tested: 150, testedUsers: 150, untestedUsers: 1 });
  expect(await evaluate(await readRatings(log), { ...options, split: 'last' })).toMatchObject(expected);

  const inOrder = log.toSorted((a, b) => a.time - b.time);
  const lines = [...latest.keys()].map((id) =>
    [id, ...getItemIds(inOrder.filter(({ user }) => user === id))].join(' '),
  );
  const lists = await readRatings(new Blob([lines.join('\n')]), { layout: 'lists' });
  expect(await evaluate(lists, { ...options, split: 'last' })).toMatchObject(expected);
});

test('a test set of ratings is held to minRating, and its error is over all of it', async () => {
  const records = [
    ...simulateRatings({ users: 60, items: 40 }),
    { user: 'late', item: 'new', rating: 5, time: 1.7e9 },
  ];
  const [past, future] = [true, false].map((isPast) =>
    records.filter(({ time }) => time < 1.6008e9 === isPast),
  );
  const [trainRatings, testRatings] = [await readRatings(past), await readRatings(future)];
  const { ratings } = await (await train(trainRatings, { method: 'rmf' })).predict(future);
  const { mae } = await evaluate(trainRatings, { method: 'rmf', test: testRatings });
  expect(mae).toBeCloseTo(computeMean(future.map(({ rating }, k) => Math.abs(rating - ratings[k]))), 5);
  const { tested, leftOut } = await evaluate(trainRatings, {
    method: 'popular',
    test: testRatings,
    minRating: 4,
  });
  expect(tested + leftOut).toBe(future.filter(({ rating }) => rating >= 4).length);
});

describe('options', async () => {
  const ratings = await readRatings(simulateLog());
  const evaluatePopular = (options) => evaluate(ratings, { method: 'popular', ...options });

  test('a cut is one time in every format, in UTC unless it names a zone', async () => {
    const date = new Date('2024-01-20T00:00:00Z');
    const expected = await evaluatePopular({ split: 'time', cut: date });
    for (const cut of ['2024-01-20', '2024-01-20T09:00:00+09:00', date.getTime(), date.getTime() / 1000])
      expect(await evaluatePopular({ cut })).toEqual(expected);
    expect(await evaluatePopular({ cut: '2024-01-20T00:00:00+09:00' })).not.toEqual(expected);
    const [compared] = await compare(ratings, [{ method: 'popular' }], { cut: date });
    const [swept] = await sweep(ratings, 'method', ['popular'], { cut: date });
    for (const result of [compared, swept]) expect(result).toMatchObject(expected);
  });

  test('a note reports that few users could be tested', async () => {
    const { notes, testedUsers } = await evaluatePopular({ cut, until: cut + DAY });
    expect(notes.join()).toContain(`Only ${testedUsers} of the 150 users`);
  });

  test.each([
    [{ cut: 'soon' }, 'BAD_OPTION', /2024-03-01/],
    [{ cut: '01/02/2024' }, 'BAD_OPTION', /2024-03-01/],
    [{ cut: new Date(NaN) }, 'BAD_OPTION', /2024-03-01/],
    [{ cut: until, until: cut }, 'BAD_OPTION', /before it/],
    [{ split: 'time', until }, 'BAD_OPTION', /needs a cut/],
    [{ split: 'last', cut }, 'BAD_OPTION', /cut has no meaning/],
    [{ cut, testShare: 0.2 }, 'BAD_OPTION', /testShare has no meaning/],
    [{ test: 'test.csv' }, 'BAD_OPTION', /test must be ratings/],
    [{ cut: '2030-01-01' }, 'UNSUITABLE_DATA', /times run from 2023-11-1/],
    [{ cut: '2001-01-01' }, 'UNSUITABLE_DATA', /times run from/],
  ])('%j is rejected', (options, code, message) =>
    expect(evaluatePopular(options)).rejects.toMatchObject(matchError(code, message)),
  );

  test('a test set takes no split, and cannot be the training data', async () => {
    await expect(evaluatePopular({ test: ratings, folds: 3 })).rejects.toMatchObject(
      matchError('BAD_OPTION', /a test set/),
    );
    await expect(evaluatePopular({ test: ratings })).rejects.toMatchObject(
      matchError('UNSUITABLE_DATA', /other items/),
    );
  });
});

describe('external lists', async () => {
  const pairs = ['a x', 'a y', 'b x', 'c z'].map((pair) => pair.split(' '));
  const heldOut = await readRatings(pairs.map(([user, item]) => ({ user, item })));
  const lists = { a: ['y', 'y', 'w', 'x'], b: ['z', 'x'] };
  const rows = Object.entries(lists).flatMap(([user, items]) =>
    items.map((item, k) => ({ user, item, rank: k + 1 })),
  );
  const createCsv = (header, line) => new Blob([[header, ...rows.toReversed().map(line)].join('\n')]);

  test.each(
    [
      lists,
      new Map(Object.entries(lists)),
      [
        Object.entries(lists).map(([user, items]) => ({
          user,
          items: items.map((item) => ({ item, score: 1 })),
        })),
      ],
      [rows.toReversed()],
      [rows.toReversed().map(({ rank, ...row }) => ({ ...row, score: 1 / rank }))],
      [rows.map(({ user, item }) => ({ user, item }))],
      createCsv('user,rank,item', ({ user, item, rank }) => `${user},${rank},${item}`),
      createCsv('user_id,item_id,score', ({ user, item, rank }) => `${user},${item},${-rank}`),
    ].map((format) => (Array.isArray(format) ? format : [format])),
  )('are accepted in every format, and an item hits once: %#', async (external) => {
    const result = await evaluateLists(external, heldOut, { count: 3 });
    expect(result).toMatchObject({
      recall: 0.75,
      mrr: 0.75,
      map: 0.5,
      tested: 3,
      leftOut: 1,
      testedUsers: 2,
      untestedUsers: 1,
    });
    expect(result.notes.join()).toContain('have no list');
    expect(result.novelty).toBeUndefined();
  });

  test("covarec's CSV output is accepted", async () => {
    const [trainRatings, testRatings] = await Promise.all(
      splitLog(createLog(3)).map((log) => readRatings(log)),
    );
    const modelLists = await (await train(trainRatings, { method: 'ease' })).recommendAll({ count: 20 });
    const options = { train: trainRatings };
    expect(await evaluateLists(new Blob([...listsToCsv(modelLists)]), testRatings, options)).toEqual(
      await evaluateLists(modelLists, testRatings, options),
    );
  });

  test('a known user with no list counts as a miss', async () => {
    const train = await readRatings(['a', 'b', 'c'].map((user) => ({ user, item: 'old' })));
    expect(await evaluateLists(lists, heldOut, { train })).toMatchObject(
      matchApproximately({ recall: 2 / 3, testedUsers: 3 }),
    );
  });

  test('ids that match nothing are shown, and invalid input is rejected', async () => {
    expect((await evaluateLists({ a: [7] }, heldOut)).notes.join()).toMatch(/"7".*"x"/);
    await expect(evaluateLists({ 1: ['x'] }, heldOut)).rejects.toMatchObject(
      matchError('UNSUITABLE_DATA', /"1".*"a"/),
    );
    for (const external of [
      null,
      { a: 'x' },
      [{ user: 'a' }],
      [
        { user: 'a', items: [] },
        { user: 'a', items: [] },
      ],
    ])
      await expect(evaluateLists(external, heldOut)).rejects.toMatchObject(
        matchError('BAD_OPTION', /^The lists/),
      );
    await expect(evaluateLists(new Blob(['a x y z\nb y z x']), heldOut)).rejects.toMatchObject(
      matchError('NOT_RATINGS', /header/),
    );
  });
});

test('a held-out dislike is no hit for any method or tool, unless minRating says so', async () => {
  const records = simulateRatings({ users: 60, items: 40 });
  const [past, future] = [true, false].map((isPast) =>
    records.filter(({ time }) => time < 1.6008e9 === isPast),
  );
  const [trainRatings, testRatings] = [await readRatings(past), await readRatings(future)];
  const lists = await (await train(trainRatings, { method: 'popular' })).recommendAll();
  for (const minRating of [undefined, 0]) {
    const results = [
      ...(await compare(trainRatings, [{ method: 'ease' }, { method: 'rmf' }], {
        test: testRatings,
        minRating,
      })),
      await evaluateLists(lists, testRatings, { train: trainRatings, minRating }),
      await evaluateLists(lists, testRatings, { minRating }),
    ];
    const liked = future.filter(({ rating }) => rating >= (minRating ?? 3)).length;
    expect(results.map(({ tested, leftOut }) => tested + leftOut)).toEqual(results.map(() => liked));
  }
});
