// @module-tag slow
// `published` gives the metrics of a plain loop over the file that save() writes.
import { describe, expect, test } from 'vitest';
import { compare, evaluate, loadModel, readRatings, sweep, train } from '../../src/index.ts';
import '../support/single-thread.ts';
import { matchError, simulateRatings } from '../support/ratings.ts';
import { DAY, START } from './support.ts';
import {
  computeLoopMetrics,
  expectMetrics,
  groupByUser,
  listPrefixQueries,
  omitUser,
  simulateClicks,
} from './visitors.ts';

const toFile = (rows) => new Blob([[Object.keys(rows[0]), ...rows.map(Object.values)].join('\n')]);
const catalog = toFile(
  Array.from({ length: 62 }, (_, k) => ({ item: `i${k}`, title: `shade${k % 7} form${k >> 2}`, price: k })),
);
const cut = START + 55 * DAY;
const clicks = simulateClicks({ sessions: 600, items: 60 });
const [past, future] = [clicks.filter(({ time }) => time < cut), clicks.filter(({ time }) => time >= cut)];
const loadPublished = async (ratings, trainOptions, saveOptions) =>
  loadModel(await (await train(ratings, trainOptions)).save(saveOptions));

/** Each user of `past` with their events, and their new items in `future` that reach `minRating`. */
const listUserQueries = (past, future, minRating) =>
  groupByUser(past).flatMap((events) => {
    const isNew = (item) => !events.some((event) => event.item === item);
    const heldOut = future.filter(
      ({ user, item, rating }) => user === events[0].user && isNew(item) && !(rating < minRating),
    );
    const history = events.map(omitUser).sort((a, b) => a.time - b.time);
    return heldOut.length > 0 ? { history, targets: [...new Set(heldOut.map(({ item }) => item))] } : [];
  });

test.each([
  ['slim', {}, {}],
  ['sequence', { minRaters: 30 }, { includeSeen: true }],
  ['slim', { maxBytes: 2300 }, {}],
  ['auto', { attributes: ['price'], minRaters: 30 }, { where: { price: { max: 40 } } }],
])('sessions equal a loop over the file of %s with %j', async (method, saveOptions, listOptions) => {
  const ratings = await readRatings([toFile(past), catalog]);
  const options = { count: 5, ...listOptions };
  const shared = { split: 'sessions', test: await readRatings(future), ...options };
  const [unpublished, actual] = await compare(
    ratings,
    [{ method }, { method, published: true, ...saveOptions }],
    shared,
  );
  const file = await loadPublished(ratings, { method }, saveOptions);
  expectMetrics(actual, await computeLoopMetrics(file, listPrefixQueries(future, options), options));
  expect(actual.ndcg).not.toBe(unpublished.ndcg);
  expect(actual.difference.ndcg.mean).toBeCloseTo(actual.ndcg - unpublished.ndcg, 9);
  const findings = file.info.notes.map((note) => note.replace(/ If the file is for private use.*/, ''));
  expect(actual.notes).toEqual(expect.arrayContaining(findings.map((note) => `Published file: ${note}`)));
});

test('items that the file lacks are misses', async () => {
  const ratings = await readRatings(past);
  const options = {
    method: 'slim',
    split: 'sessions',
    test: await readRatings(future),
    count: 60,
    includeSeen: true,
  };
  const { hitRate, tested, visitors, coverage } = await evaluate(ratings, {
    ...options,
    published: true,
    minRaters: 30,
  });
  const { items } = (await loadPublished(ratings, { method: 'slim' }, { minRaters: 30 })).info;
  expect(visitors.unknownTargets).toBeGreaterThan(0);
  expect(hitRate).toBeCloseTo(1 - visitors.unknownTargets / tested, 9);
  expect(coverage).toBeCloseTo(items / 60, 9);
});

describe('users come as visitors with their training histories', () => {
  const records = simulateRatings({ users: 300, items: 60, density: 0.2 });
  const cut = 1.6e9 + 8e5;
  const [past, future] = [
    records.filter(({ time }) => time < cut),
    records.filter(({ time }) => time >= cut),
  ];

  test.each(['covariance', 'wrmf', 'rmf', 'popular'])(
    '%s, with a test set and with a cut',
    async (method) => {
      const [ratings, options] = [await readRatings(past), { method, count: 5, published: true }];
      const file = await loadPublished(ratings, { method });
      const expected = await computeLoopMetrics(file, listUserQueries(past, future, 3), { count: 5 });
      expectMetrics(await evaluate(ratings, { ...options, test: await readRatings(future) }), expected);
      expectMetrics(await evaluate(await readRatings(records), { ...options, cut }), expected);
    },
  );

  test("a rating model's errors are those of predict on the file", async () => {
    const ratings = await readRatings(past);
    const file = await loadPublished(ratings, { method: 'rmf' }, { minRaters: 30 });
    const heldOut = [
      ...future.slice(0, 60),
      { user: 'new', item: 'i1', rating: 2 },
      { user: 'u1', item: 'gone', rating: 5 },
    ];
    let squaredError = 0;
    for (const { user, item, rating } of heldOut) {
      const history = past.filter((record) => record.user === user).map(omitUser);
      squaredError += ((await file.predict(history, item)).rating - rating) ** 2;
    }
    const { rmse } = await evaluate(ratings, {
      method: 'rmf',
      published: true,
      minRaters: 30,
      test: await readRatings(heldOut),
    });
    expect(rmse).toBeCloseTo(Math.sqrt(squaredError / heldOut.length), 5);
  });

  test('data of few users is evaluated on its fallback', async () => {
    const few = past.filter(({ user }) => user.length === 2);
    const [ratings, test] = [await readRatings(few), await readRatings(future)];
    const actual = await evaluate(ratings, { method: 'ease', published: true, test, count: 5 });
    const file = await loadPublished(ratings, { method: 'ease' });
    expect(file.info.method).toBe('popular');
    expectMetrics(actual, await computeLoopMetrics(file, listUserQueries(few, future, 3), { count: 5 }));
    expect(actual.notes).toContainEqual(expect.stringContaining('best sellers'));
    expect(actual.notes.join()).not.toContain('includeUsers');
  });

  test.each([{ folds: 5 }, { split: 'holdout' }, { split: 'time' }, { split: 'last' }])(
    'the split %j tests the same ratings as for the model',
    async (split) => {
      const [model, file] = await sweep(await readRatings(records), 'published', [false, true], {
        method: 'slim',
        ...split,
      });
      const { tested, leftOut, testedUsers, untestedUsers } = model;
      expect(file).toMatchObject({ tested, leftOut, testedUsers, untestedUsers });
      expect(file.ndcg).not.toBe(model.ndcg);
      expect(file.ndcg).toBeGreaterThan(0.6 * model.ndcg);
      expect(file.notes.filter((note) => note.includes('fitted again'))).toHaveLength(1);
    },
  );
});

test('the options of save need published, and includeUsers is none of them', async () => {
  const ratings = await readRatings(past);
  for (const [options, message] of [
    [{ maxBytes: 5000 }, /^maxBytes .* Add published/],
    [{ published: true, includeUsers: true }, /no option "includeUsers"/],
    [{ published: true, minRaters: -1 }, /^minRaters/],
  ])
    await expect(evaluate(ratings, options)).rejects.toMatchObject(matchError('BAD_OPTION', message));
});

test('the error for an unknown option lists the options of the evaluation', async () => {
  const ratings = await readRatings(past);
  await expect(evaluate(ratings, { method: 'slim', publish: true })).rejects.toMatchObject(
    matchError('BAD_OPTION', /no option "publish".*split.*cutoffs.*exclude.*published.*regularization/),
  );
  await expect(compare(ratings, [{ method: 'slim' }], { cutoff: [5] })).rejects.toMatchObject(
    matchError('BAD_OPTION', /no option "cutoff".*split.*cutoffs/),
  );
});
