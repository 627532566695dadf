import { expect, test } from 'vitest';
import { compare, evaluate, readRatings, steeringCost, sweep, train } from '../../src/index.ts';
import { resolveFixturePath } from '../support/data.ts';
import { computeMaxError } from '../support/job.ts';
import { matchError, getItemIds, simulateRatings } from '../support/ratings.ts';

const records = simulateRatings();
const ratings = await readRatings(records);
const computeMean = (values) => values.reduce((a, b) => a + b) / values.length;

test.each([{}, { penalizedShare: 0.5 }, { penalizedShare: 0.5, penalty: 'paper' }])(
  'the metrics equal a direct count over the lists: %j',
  async (penalty) => {
    // A split by time can be reproduced by the test.
    const cut = records.map(({ time }) => time).sort((a, b) => a - b)[Math.ceil(0.8 * records.length) - 1];
    const past = records.filter(({ time }) => time <= cut);
    const model = await train(await readRatings(past), { formulation: 'user', minRating: 0 });
    const { users } = await model.recommendAll();
    expect([model.info.users, model.info.items]).toEqual([ratings.summary.users, ratings.summary.items]);
    const popular = await model.popularItems();
    const computeDcg = (ranks) => ranks.reduce((sum, rank) => sum + 1 / Math.log2(rank + 2), 0);

    const [rows, listed] = [[], []];
    for (const user of users) {
      const list = getItemIds(await model.recommend(user, { ...penalty, count: 5 }));
      const rest = getItemIds(
        await model.recommend(user, { ...(penalty.penalty && penalty), count: 1000 }),
      ).filter((item) => !list.includes(item));
      listed.push(...list);
      const ranks = records
        .filter((record) => record.user === user && record.time > cut)
        .map(({ item }) => [...list, ...rest].indexOf(item));
      const [hits, idealRanks] = [ranks.filter((rank) => rank < 5), [...ranks.keys()]];
      if (ranks.length > 0)
        rows.push([
          hits.length / ranks.length,
          hits.length / 5,
          computeDcg(hits) / computeDcg(idealRanks.slice(0, 5)),
          computeDcg(ranks) / computeDcg(idealRanks),
        ]);
    }
    const expected = [
      ...[0, 1, 2, 3].map((k) => computeMean(rows.map((row) => row[k]))),
      new Set(listed).size / model.info.items,
      computeMean(listed.map((item) => Number(popular.includes(item)))),
    ];
    const result = await evaluate(ratings, {
      formulation: 'user',
      minRating: 0,
      ...penalty,
      split: 'time',
      testShare: 0.2,
      count: 5,
    });
    expect(
      computeMaxError(
        [result.recall, result.precision, result.ndcg, result.ndcgFull, result.coverage, result.popularShare],
        expected,
      ),
    ).toBeLessThan(1e-12);
    expect(result).toMatchObject({ tested: records.length - past.length, leftOut: 0 });
    const computeStandardError = (k) =>
      Math.sqrt(computeMean(rows.map((row) => (row[k] - expected[k]) ** 2)) / (rows.length - 1));
    expect(result.recallError).toBeCloseTo(computeStandardError(0), 6);
    expect(result.ndcgError).toBeCloseTo(computeStandardError(2), 6);
    expect(result.spread).toBeUndefined();
  },
);

test('folds test every rating once, and report their spread and curves', async () => {
  const recordsWithSingletons = [
    ...records,
    { user: 'lonely', item: 'i1', rating: 3 },
    { user: 'u1', item: 'rare', rating: 3 },
  ];
  const result = await evaluate(await readRatings(recordsWithSingletons), {
    method: 'ease',
    folds: 4,
    minRating: 0,
  });
  expect(result.tested + result.leftOut).toBe(recordsWithSingletons.length);
  expect(result.leftOut).toBeGreaterThanOrEqual(2);
  const recalls = result.folds.map(({ recall }) => recall);
  expect(recalls).toHaveLength(4);
  expect(result.recall).toBeCloseTo(computeMean(recalls), 12);
  expect(result.spread.recall).toBeCloseTo(
    Math.sqrt((4 / 3) * computeMean(recalls.map((recall) => (recall - result.recall) ** 2))),
    12,
  );
  expect(result.curve.recall).toEqual(result.curve.recall.toSorted((a, b) => a - b));
  expect([result.curve.recall[19], result.curve.precision[19]]).toEqual([result.recall, result.precision]);
});

test('with minRating, only ratings that reach it are hits', async () => {
  const { tested, leftOut } = await evaluate(ratings, { method: 'popular', folds: 2, minRating: 4 });
  expect(tested + leftOut).toBe(records.filter(({ rating }) => rating >= 4).length);
});

test('compare and sweep use the folds of evaluate, and report each result on arrival', async () => {
  const reported = [];
  const results = await compare(ratings, [{ method: 'popular' }, { rank: 4 }], {
    folds: 3,
    onResult: (result, index) => (reported[index] = result),
  });
  expect(reported).toEqual(results);
  expect(results[1]).toMatchObject(await evaluate(ratings, { rank: 4, folds: 3 }));
  expect(results[1].recall).toBeGreaterThan(results[0].recall);
  const swept = await sweep(ratings, 'rank', [2, 4], { folds: 3 });
  expect(swept.map(({ settings }) => settings)).toEqual([{ rank: 2 }, { rank: 4 }]);
  expect(swept[1].folds).toEqual(results[1].folds);
});

test('the cost of steering is what evaluate measures at each nᵤ', async () => {
  const { steps, recall } = await steeringCost(ratings, { method: 'ease' });
  for (const step of [0, 33, 100]) {
    expect(recall[step]).toBeCloseTo(
      (await evaluate(ratings, { method: 'ease', split: 'holdout', penalizedShare: steps[step] })).recall,
      10,
    );
  }
});

test('unsuitable data and options are rejected with the reason', async () => {
  const sparseRatings = await readRatings(resolveFixturePath('inputs/nothing-in-common.csv'));
  await expect(evaluate(sparseRatings)).rejects.toMatchObject(matchError('UNSUITABLE_DATA', /too thin/));
  await expect(evaluate(sparseRatings, { split: 'time' })).rejects.toMatchObject(
    matchError('UNSUITABLE_DATA', /time column/),
  );
  await expect(evaluate(ratings, { split: 'holdout', folds: 3 })).rejects.toMatchObject(
    matchError('BAD_OPTION', /folds/),
  );
  await expect(evaluate(ratings, { folds: 1 })).rejects.toMatchObject(
    matchError('BAD_OPTION', /from 2 to 100/),
  );
});
