// Differences, per-user results, cutoffs, breakdowns and backtests, through the public interface.
import { beforeAll, describe, expect, test } from 'vitest';
import {
  compare,
  computeDifference,
  evaluate,
  evaluateLists,
  readRatings,
  sweep,
  train,
} from '../../src/index.ts';
import { computeCriticalValue } from '../../src/evaluation/student-t.ts';
import { MOVIELENS, REAL_DATA } from '../support/data.ts';
import {
  computeMean,
  computeReferenceMetrics,
  DAY,
  groupIntoSets,
  simulateLog,
  START,
  unpackLists,
} from './support.ts';

const USER_METRICS = ['recall', 'precision', 'ndcg', 'hitRate', 'mrr', 'map'];
const getTime = (day) => START + day * DAY;
const formatTime = (day) => new Date(1000 * getTime(day)).toISOString().replace('.000', '');
const approximate = (record, names = Object.keys(record)) =>
  Object.fromEntries(names.map((name) => [name, expect.closeTo(record[name], 10)]));
const toRows = (table) =>
  table.user.map((_, row) =>
    Object.fromEntries(Object.entries(table).map(([name, column]) => [name, column[row]])),
  );

const log = simulateLog();
const past = log.filter(({ time }) => time < getTime(60));
const future = [
  ...log.filter(({ time }) => time >= getTime(60)),
  { user: 'u0', item: 'unseen', time: getTime(99) },
];
const ratedLog = log.map(({ user, item }) => ({
  user,
  item,
  rating: 1 + ((user.slice(1) * 3 + item.slice(1) ** 2) % 5),
}));
let ratings, explicitRatings, pastRatings, futureRatings, allLists;

beforeAll(async () => {
  [ratings, explicitRatings, pastRatings, futureRatings] = await Promise.all(
    [log, ratedLog, past, future].map((rows) => readRatings(rows)),
  );
  allLists = await (await train(pastRatings, { method: 'ease' })).recommendAll({ count: 10 });
});

describe('differences', () => {
  test('are those of the reported metrics, in the results and in onResult', async () => {
    const emitted = [];
    const candidates = [{ method: 'popular' }, { method: 'ease' }, { method: 'popular' }];
    const options = { folds: 3, cutoffs: [5], onResult: (result) => emitted.push(result) };
    const results = await compare(ratings, candidates, options);
    const [popular, ease, repeated] = results;
    expect(emitted).toEqual(results);
    expect(ease).not.toHaveProperty('perUser');
    for (const metric of [...USER_METRICS, 'ndcgFull']) {
      expect(ease.difference[metric].mean).toBe(ease[metric] - popular[metric]);
      for (const { difference } of [popular, repeated])
        expect(difference[metric]).toEqual({ mean: 0, low: 0, high: 0, pValue: 1 });
    }
    expect(ease.difference['ndcg@5'].mean).toBe(ease.cutoffs[5].ndcg - popular.cutoffs[5].ndcg);
    expect(ease.difference.ndcg.low).toBeGreaterThan(0);
    expect(ease.difference.ndcg.pValue).toBeLessThan(0.001);
  });

  test('are in a sweep, and equal those of separate evaluations', async () => {
    const options = { method: 'covariance', folds: 2, cutoffs: [3], perUser: true };
    const [first, second] = await sweep(ratings, 'rank', [1, 4], options);
    const separate = await evaluate(ratings, { ...options, rank: 4 });
    expect(second).toMatchObject(separate);
    expect(second.difference).toEqual(computeDifference(separate, first));
  });

  test('have rating error only where both candidates predict ratings', async () => {
    const candidates = [{ method: 'rmf', rank: 1 }, { method: 'rmf', rank: 4 }, { method: 'popular' }];
    const [first, second, popular] = await compare(explicitRatings, candidates, { folds: 2 });
    for (const metric of ['rmse', 'mae']) {
      const { mean, low, high } = second.difference[metric];
      expect(mean).toBe(second[metric] - first[metric]);
      expect(low < mean && mean < high).toBe(true);
      expect(popular.difference).not.toHaveProperty(metric);
    }
  });

  test('come with a note if the candidates tested different users', async () => {
    const candidates = [1, 5].map((minRating) => ({ method: 'popular', minRating }));
    const [all, strict] = await compare(explicitRatings, candidates, { split: 'holdout' });
    const { mean, low, high } = strict.difference.ndcg;
    expect(strict.testedUsers).toBeLessThan(all.testedUsers);
    expect(mean).toBe(strict.ndcg - all.ndcg);
    expect(high - low).toBeGreaterThan(0.01);
    expect(high - low).toBeLessThan(0.5);
    expect(strict.notes.join()).toContain('their difference also reflects the test sets');
    expect(all.notes.join()).not.toContain('test sets');
  });

  test('are unbounded with one tested user', async () => {
    const test = await readRatings(future.filter(({ user }) => user === 'u0'));
    const [, ease] = await compare(pastRatings, [{ method: 'popular' }, { method: 'ease' }], { test });
    expect(ease).toMatchObject({ testedUsers: 1, ndcgError: 0 });
    expect(ease.difference.ndcg).toMatchObject({ low: -Infinity, high: Infinity, pValue: 1 });
  });

  test('separate EASE from WRMF on MovieLens-small, where unpaired errors do not', REAL_DATA, async () => {
    const candidates = [{ method: 'wrmf' }, { method: 'ease' }];
    const [wrmf, ease] = await compare(await readRatings(MOVIELENS), candidates, { split: 'holdout' });
    expect(ease.ndcg - wrmf.ndcg).toBeLessThan(2 * Math.hypot(ease.ndcgError, wrmf.ndcgError));
    expect(ease.difference.ndcg.pValue).toBeLessThan(0.001);
  });
});

describe('perUser', () => {
  test("has each tested user's id and metrics, from a model or from its lists", async () => {
    const options = { count: 10, perUser: true };
    const { perUser, ndcgError } = await evaluate(pastRatings, {
      method: 'ease',
      test: futureRatings,
      ...options,
    });
    const lists = unpackLists(allLists);
    const expected = allLists.users.flatMap((user) => {
      const [history, heldOut] = [past, future].map((events) =>
        events.filter((event) => event.user === user),
      );
      const metrics = computeReferenceMetrics(new Map([[user, lists.get(user)]]), history, heldOut, options);
      const historyLength = new Set(history.map(({ item }) => item)).size;
      return metrics.tested > 0
        ? { user, fold: 0, historyLength, ...approximate(metrics, ['tested', ...USER_METRICS]) }
        : [];
    });
    expect(toRows(perUser)).toMatchObject(expected);
    expect(
      toRows((await evaluateLists(allLists, futureRatings, { train: pastRatings, ...options })).perUser),
    ).toEqual(expected);
    const mean = computeMean(perUser.ndcg);
    const variance = computeMean(perUser.ndcg.map((value) => (value - mean) ** 2));
    expect(ndcgError).toBeCloseTo(Math.sqrt(variance / (expected.length - 1)), 10);
  });

  test("reproduces each fold's metrics, rating errors included", async () => {
    const { perUser, folds, ...rest } = await evaluate(explicitRatings, {
      method: 'rmf',
      folds: 3,
      perUser: true,
    });
    expect({ folds, ...rest }).toEqual(await evaluate(explicitRatings, { method: 'rmf', folds: 3 }));
    for (const [index, metrics] of folds.entries()) {
      const rows = toRows(perUser).filter(({ fold }) => fold === index);
      const ranked = rows.filter(({ tested }) => tested > 0);
      const ratingRows = rows.flatMap((row) => Array(row.rated).fill(row));
      expect(ranked.length).toBeLessThan(rows.length);
      expect(rows.every(({ historyLength }) => historyLength > 0)).toBe(true);
      for (const metric of [...USER_METRICS, 'ndcgFull'])
        expect(computeMean(ranked.map((row) => row[metric]))).toBeCloseTo(metrics[metric], 10);
      expect(computeMean(ratingRows.map(({ mae }) => mae))).toBeCloseTo(metrics.mae, 10);
      expect(computeMean(ratingRows.map(({ rmse }) => rmse ** 2))).toBeCloseTo(metrics.rmse ** 2, 10);
    }
  });

  test('has the rating errors of a test set under its own ids', async () => {
    const rows = [
      { user: 'u7', item: 'i1', rating: 5 },
      { user: 'unknown', item: 'i2', rating: 2 },
      { user: 'u12', item: 'unknown', rating: 4 },
    ];
    const { perUser } = await evaluate(explicitRatings, {
      method: 'rmf',
      test: await readRatings(rows),
      perUser: true,
    });
    const { ratings: predictions } = await (await train(explicitRatings, { method: 'rmf' })).predict(rows);
    for (const [index, { user, rating }] of rows.entries())
      expect(perUser.mae[perUser.user.indexOf(user)]).toBeCloseTo(Math.abs(predictions[index] - rating), 5);
  });
});

describe('cutoffs', () => {
  test.each([{}, { penalizedShare: 0.2 }])('each equal a run with that count: %j', async (listOptions) => {
    const options = { method: 'covariance', folds: 2, ...listOptions };
    const { cutoffs, ...main } = await evaluate(ratings, { ...options, count: 10, cutoffs: [30, 1, 10, 1] });
    expect(main).toMatchObject(cutoffs[10]);
    // After re-ranking, the full ranking starts with the longest list.
    if (!listOptions.penalizedShare) expect(main).toEqual(await evaluate(ratings, { ...options, count: 10 }));
    expect(Object.keys(cutoffs)).toEqual(['1', '10', '30']);
    for (const count of [1, 10, 30])
      expect(await evaluate(ratings, { ...options, count })).toMatchObject(cutoffs[count]);
  });

  test('are prefixes of the longest list under a re-ranker', async () => {
    const { cutoffs } = await evaluate(pastRatings, {
      method: 'ease',
      test: futureRatings,
      diversity: 0.8,
      cutoffs: [2],
    });
    const lists = await (
      await train(pastRatings, { method: 'ease' })
    ).recommendAll({ count: 20, diversity: 0.8 });
    expect(await evaluateLists(lists, futureRatings, { train: pastRatings, count: 2 })).toMatchObject(
      cutoffs[2],
    );
  });

  test('work on given lists, with a per-user column for each', async () => {
    const { cutoffs, perUser } = await evaluateLists(allLists, futureRatings, {
      count: 5,
      cutoffs: [2, 10],
      perUser: true,
    });
    for (const count of [2, 10]) {
      const expected = await evaluateLists(allLists, futureRatings, { count, perUser: true });
      expect(expected).toMatchObject(cutoffs[count]);
      for (const metric of USER_METRICS)
        expect(perUser[`${metric}@${count}`]).toEqual(expected.perUser[metric]);
    }
  });
});

describe('the breakdown', () => {
  test('groups the lists of all folds by history length', async () => {
    const { breakdown, perUser } = await evaluate(ratings, { method: 'ease', folds: 2, perUser: true });
    expect(breakdown.historyLength.map(({ min, max }) => [min, max])).toEqual(
      [
        [1, 1],
        [2, 4],
        [5, 9],
        [10, 19],
      ].slice(0, breakdown.historyLength.length),
    );
    let listCount = 0;
    for (const { min, max, ...group } of breakdown.historyLength) {
      const rows = toRows(perUser).filter(
        ({ historyLength }) => historyLength >= min && historyLength <= max,
      );
      const means = USER_METRICS.map((metric) => [metric, computeMean(rows.map((row) => row[metric]))]);
      expect(group).toEqual({ lists: rows.length, ...approximate(Object.fromEntries(means)) });
      listCount += group.lists;
    }
    expect(listCount).toBe(perUser.user.length);
  });

  test('groups the held-out items by their popularity in training', async () => {
    const { breakdown } = await evaluate(pastRatings, { method: 'ease', test: futureRatings, count: 10 });
    const [buyers, seenItems] = [groupIntoSets(past, 'item', 'user'), groupIntoSets(past, 'user', 'item')];
    const counts = [...buyers.values()].map(({ size }) => size);
    const sumAbove = (threshold) => counts.reduce((sum, count) => sum + (count > threshold ? count : 0), 0);
    const getGroup = (item) =>
      buyers.has(item)
        ? ['head', 'middle', 'tail'][Math.floor((3 * sumAbove(buyers.get(item).size)) / sumAbove(0))]
        : 'new';
    const lists = unpackLists(allLists);
    const pairs = [...groupIntoSets(future, 'user', 'item')].flatMap(([user, items]) =>
      [...items].filter((item) => seenItems.get(user)?.has(item) === false).map((item) => ({ user, item })),
    );
    const slots = [...new Set(pairs.map(({ user }) => user))].flatMap((user) => lists.get(user));
    const expected = ['head', 'middle', 'tail', 'new'].map((group) => {
      const tested = pairs.filter(({ item }) => getGroup(item) === group);
      const recall = computeMean(tested.map(({ user, item }) => Number(lists.get(user).includes(item))));
      const listShare = computeMean(slots.map((item) => Number(getGroup(item) === group)));
      return { group, tested: tested.length, ...approximate({ recall, listShare }) };
    });
    expect(breakdown.popularity).toEqual(expected);
    expect(
      (await evaluateLists(allLists, futureRatings, { train: pastRatings, count: 10 })).breakdown,
    ).toEqual(breakdown);
    expect(await evaluateLists(allLists, futureRatings)).not.toHaveProperty('breakdown');
  });
});

describe('a backtest', () => {
  const cutDays = [40, 60, 80];
  const cut = cutDays.map(getTime);
  const options = { method: 'ease', cutoffs: [5] };

  test.each([
    { until: undefined, endDays: [60, 80] },
    { until: getTime(90), endDays: [60, 80, 90] },
    { until: [45, 95, 85].map(getTime), endDays: [45, 95, 85] },
  ])('equals an evaluation of each cut up to the days $endDays', async ({ until, endDays }) => {
    const { cuts, ...overall } = await evaluate(ratings, { ...options, cut, until });
    expect(cuts).toHaveLength(3);
    for (const [index, day] of cutDays.entries()) {
      const period = { cut: formatTime(day), until: endDays[index] && formatTime(endDays[index]) };
      expect(cuts[index]).toEqual({ ...period, ...(await evaluate(ratings, { ...options, ...period })) });
    }
    expect(overall.ndcg).toBeCloseTo(computeMean(cuts.map(({ ndcg }) => ndcg)), 12);
    expect(overall.cutoffs[5].map).toBeCloseTo(computeMean(cuts.map(({ cutoffs }) => cutoffs[5].map)), 12);
    expect(overall.tested).toBe(cuts[0].tested + cuts[1].tested + cuts[2].tested);
    expect(overall).not.toHaveProperty('perUser');
  });

  test('gains no precision from testing the same users on the same events again', async () => {
    const candidates = [{ method: 'popular' }, { method: 'ease' }];
    const [, once] = await compare(ratings, candidates, { cut: cut[1] });
    const [, twice] = await compare(ratings, candidates, {
      cut: [cut[1], cut[1] + 1],
      until: [getTime(200), getTime(200)],
    });
    expect(twice.tested).toBe(2 * once.tested);
    expect(twice.difference.ndcg).toEqual(approximate(once.difference.ndcg));
    expect(twice.ndcgError).toBeCloseTo(once.ndcgError, 10);
  });

  test('omits a cut whose events cannot be tested, and says so', async () => {
    const data = await readRatings([{ user: 'early', item: 'i0', time: getTime(-9) }, ...log]);
    const { cuts, notes, perUser } = await evaluate(data, {
      ...options,
      cut: [getTime(-1), cut[0]],
      perUser: true,
    });
    expect(cuts.map(({ cut }) => cut)).toEqual([formatTime(40)]);
    expect(new Set(perUser.fold)).toEqual(new Set([0]));
    expect(notes.join()).toContain(`The cut at ${formatTime(-1)} held out no rating`);
  });
});

describe('with the session split', () => {
  // Each user is one session of twelve clicks, a minute apart.
  const clicks = log.map(({ user, item }, row) => ({
    user,
    item,
    time: getTime(user.slice(1) / 2) + 60 * Math.floor(row / 150),
  }));
  const options = { split: 'sessions', includeSeen: true, count: 5 };

  test("a session's prefixes are rows of one cluster", async () => {
    const candidates = [{ method: 'popular' }, { method: 'ease' }];
    const [popular, ease] = await compare(await readRatings(clicks), candidates, {
      ...options,
      testShare: 0.2,
      perUser: true,
    });
    const sessions = new Map(ease.perUser.user.map((user) => [user, []]));
    for (const [index, row] of toRows(ease.perUser).entries())
      sessions.get(row.user).push({ ...row, gain: row.ndcg - popular.perUser.ndcg[index] });
    expect(sessions.size).toBe(ease.testedUsers);
    for (const rows of sessions.values())
      expect(rows.map(({ historyLength }) => historyLength)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]);
    const gains = [...sessions.values()].map((rows) => computeMean(rows.map(({ gain }) => gain)));
    const mean = computeMean(gains);
    const standardError = Math.sqrt(
      computeMean(gains.map((gain) => (gain - mean) ** 2)) / (gains.length - 1),
    );
    const margin = computeCriticalValue(0.05, gains.length - 1) * standardError;
    expect(ease.difference.ndcg).toMatchObject(
      approximate({ mean, low: mean - margin, high: mean + margin }),
    );
    expect(ease.breakdown.historyLength.map(({ lists }) => lists / sessions.size)).toEqual([1, 3, 5, 2]);
  });

  test('a backtest with cutoffs equals a run of each cut and count', async () => {
    const data = await readRatings(clicks);
    const [first, second] = [40, 60].map(getTime);
    const { cuts } = await evaluate(data, {
      ...options,
      method: 'ease',
      cut: [first, second],
      cutoffs: [10],
    });
    for (const [index, period] of [{ cut: first, until: second }, { cut: second }].entries()) {
      const expected = await evaluate(data, { ...options, method: 'ease', ...period, count: 10 });
      expect(expected).toMatchObject({ ...cuts[index].cutoffs[10], tested: cuts[index].tested });
    }
  });
});

test.each([
  [{ cutoffs: [] }, 'cutoffs must be a list'],
  [{ cutoffs: 10 }, 'cutoffs must be a list'],
  [{ cutoffs: [5, 0] }, 'cutoffs must be a list'],
  [{ cutoffs: [2.5] }, 'cutoffs must be a list'],
  [{ perUser: 'yes' }, 'perUser must be true or false'],
  [{ cut: [] }, 'cut must have from 1 to 100 times, not 0'],
  [{ cut: [getTime(40), 'soon'] }, /cut must be a date.*"soon"/],
  [{ cut: [getTime(60), getTime(40)] }, `ascending order, but ${formatTime(40)} follows ${formatTime(60)}`],
  [{ cut: [getTime(60), getTime(60)] }, 'ascending order'],
  [
    { cut: [getTime(40), getTime(60)], until: getTime(50) },
    `${formatTime(50)} does not come after ${formatTime(60)}`,
  ],
  [{ cut: [getTime(40), getTime(60)], until: [getTime(90)] }, 'one for each of the 2 cuts, not 1'],
  [{ cut: getTime(40), until: [getTime(50), getTime(60)] }, 'until must be a date'],
  [{ cut: [getTime(40)], folds: 3 }, 'folds has no meaning with a cut'],
  [{ cut: [getTime(40)], split: 'last' }, "cut has no meaning with the split 'last'"],
  [
    { cut: [getTime(40), getTime(500)] },
    `cut ${formatTime(500)} has no event from it to the end of the data`,
  ],
  [{ cut: [getTime(-5), getTime(40)] }, `cut ${formatTime(-5)} has no event before it`],
])('rejects %j before any training', async (options, message) => {
  const stages = [];
  const onProgress = ({ stage }) => stages.push(stage);
  await expect(evaluate(ratings, { method: 'ease', ...options, onProgress })).rejects.toThrow(message);
  await expect(compare(ratings, [{ method: 'ease' }], { ...options, onProgress })).rejects.toThrow(message);
  expect(stages).toEqual([]);
});

test('a backtest needs times', async () => {
  await expect(evaluate(explicitRatings, { cut: [getTime(40), getTime(60)] })).rejects.toThrow(
    'needs a time column',
  );
});
