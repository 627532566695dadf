/** The contract of the methods that predict ratings, in addition to the model contract. */
import { beforeAll, describe, expect, test } from 'vitest';
import { compare, describeOptions, evaluate, loadModel, readRatings, train } from '../../src/index.ts';
import { FILMTRUST, REAL_DATA, MOVIELENS } from '../support/data.ts';
import { sumNumbers } from '../support/fitting.ts';
import { computeMaxError, computeDot, createGrid, createTestRandom } from '../support/job.ts';
import { matchError, getSimulatedHistory, getItemIds } from '../support/ratings.ts';

const methods = (await describeOptions()).methods.filter((method) => method.predictsRatings);
const WU = ['rmf', 'mmmf', 'klnmf'].map((method) => ({ method }));

/** Simulated preferences from 0 to 1: two latent factors, two biases and noise. */
function simulatePreferences(users, items) {
  const random = createTestRandom(11);
  const [userFactors, itemFactors] = [users, items].map((count) =>
    createGrid(count, 3, () => 2 * random() - 1),
  );
  return userFactors.flatMap(([userBias, ...userVector], user) =>
    itemFactors
      .map(([itemBias, ...itemVector], item) => {
        const preference =
          0.5 +
          0.1 * (userBias + itemBias) +
          0.25 * computeDot(userVector, itemVector) +
          0.2 * (random() - 0.5);
        return { user: `u${user}`, item: `i${item}`, rating: Math.max(0, Math.min(1, preference)) };
      })
      .filter(() => random() < 0.5),
  );
}

const preferences = simulatePreferences(80, 60);
const mapToScale = (scale) => preferences.map((record) => ({ ...record, rating: scale(record.rating) }));
const readRecords = (records) => readRatings(records, { kind: 'ratings' });
const SCALES = {
  'half stars': (preference) => Math.round(1 + 9 * preference) / 2,
  '1 to 10': (preference) => Math.round(1 + 9 * preference),
  '0 to 100': (preference) => Math.round(100 * preference),
  'continuous, around zero': (preference) => 20 * preference - 10,
  'all negative': (preference) => Math.round(4 * preference) - 5,
  '0 or 1': (preference) => Math.round(preference),
};
const records = mapToScale((preference) => Math.round(1 + 4 * preference));
const stars = await readRecords(records);
const computeRms = (values) => Math.sqrt(computeDot(values, values) / values.length);

describe.each(methods)('$name', ({ name: method, options: declared }) => {
  let model;
  beforeAll(async () => {
    model = await train(stars, { method });
  });

  test.each(Object.keys(SCALES))('learns, and stays on the scale: %s', async (scale) => {
    const allRecords = mapToScale(SCALES[scale]);
    const heldOut = allRecords.filter((_, index) => index % 7 === 0);
    const ratings = await readRecords(allRecords.filter((_, index) => index % 7 !== 0));
    const predicted = [...(await (await train(ratings, { method })).predict(heldOut)).ratings];
    const mean = sumNumbers(allRecords.map(({ rating }) => rating)) / allRecords.length;
    const computeRmse = (estimate) =>
      computeRms(heldOut.map(({ rating }, index) => rating - estimate(index)));
    // Biases alone leave 0.85 of the error of the mean, and more on a coarse scale.
    expect(computeRmse((index) => predicted[index]) / computeRmse(() => mean)).toBeLessThan(
      scale === '0 or 1' ? 0.8 : 0.72,
    );
    expect(Math.min(...predicted)).toBeGreaterThanOrEqual(Math.fround(ratings.summary.min));
    expect(Math.max(...predicted)).toBeLessThanOrEqual(Math.fround(ratings.summary.max));
  });

  test('many pairs equal one at a time, and unknown ids get a flagged baseline', async () => {
    const pairs = ['u9', 'unknown-user', 'u1', 'u9'].flatMap((user) =>
      ['i5', 'unknown-item', 'i2'].map((item) => ({ user, item })),
    );
    const { ratings, baseline } = await model.predict(pairs);
    for (const [index, { user, item }] of pairs.entries()) {
      const unknown = user === 'unknown-user' || item === 'unknown-item';
      expect(await model.predict(user, item)).toEqual({ rating: ratings[index], baseline: unknown });
      expect(baseline[index]).toBe(Number(unknown));
    }
    expect(await model.predict([], 'i5')).toEqual(await model.predict('unknown-user', 'i5'));
    expect(Math.abs((await model.predict('unknown-user', 'unknown-item')).rating - 3)).toBeLessThan(0.3);
  });

  test('the baseline follows the known side', async () => {
    for (const [known, other] of [
      ['user', 'item'],
      ['item', 'user'],
    ]) {
      const computeMeanRating = (id, matchingRecords = records.filter((record) => record[known] === id)) =>
        sumNumbers(matchingRecords.map(({ rating }) => rating)) / matchingRecords.length;
      const ids = [...new Set(records.map((record) => record[known]))].sort(
        (a, b) => computeMeanRating(a) - computeMeanRating(b),
      );
      const { ratings } = await model.predict(
        [ids[0], ids.at(-1)].map((id) => ({ [known]: id, [other]: 'unknown' })),
      );
      expect(ratings[1] - ratings[0]).toBeGreaterThan(0.4);
    }
  });

  test("a user's history predicts nearly what the user does, in a published model too", async () => {
    const published = await loadModel(await model.save());
    const differences = [];
    for (let index = 0; index < 20; index++) {
      const [user, item] = [`u${index}`, `i${index}`];
      const foldInPrediction = await model.predict(getSimulatedHistory(records, user), item);
      expect(foldInPrediction.baseline).toBe(false);
      expect((await published.predict(getSimulatedHistory(records, user), item)).rating).toBeCloseTo(
        foldInPrediction.rating,
        2,
      );
      differences.push(foldInPrediction.rating - (await model.predict(user, item)).rating);
    }
    expect(computeRms(differences)).toBeLessThan(0.15);
  });

  test('an id alone counts as the top of the scale, and so does a rating above it', async () => {
    const predictWithRating = (rating) =>
      model.predict(
        ['i1', 'i2'].map((item) => ({ item, rating })),
        'i3',
      );
    expect(await model.predict(['i1', 'i2'], 'i3')).toEqual(await predictWithRating(5));
    expect(await predictWithRating(1e300)).toEqual(await predictWithRating(5));
    expect(await predictWithRating(1)).not.toEqual(await predictWithRating(5));
  });

  test("an explanation adds up to what the history changes in an item's score", async () => {
    const history = getSimulatedHistory(records, 'u4');
    const list = await model.recommendFor(history);
    const other = getSimulatedHistory(records, 'u5').slice(0, history.length);
    // The residual of a score depends only on the item.
    const computeResidual = async (history, item) =>
      (await model.recommendFor(history, { only: [item], includeSeen: true }))[0].score -
      sumNumbers((await model.explain(history, item)).map(({ contribution }) => contribution));
    for (const item of getItemIds(list))
      expect(
        Math.abs((await computeResidual(history, item)) - (await computeResidual(other, item))),
      ).toBeLessThan(0.1);
  });

  test("one five-star rating does not put an item in anyone's top three", async () => {
    const singleRatings = Array.from({ length: 30 }, (_, index) => ({
      user: `u${index}`,
      item: `single${index}`,
      rating: 5,
    }));
    const { indices, items } = await (
      await train(await readRecords([...records, ...singleRatings]), { method })
    ).recommendAll({ count: 3 });
    expect([...indices].filter((index) => items[index].startsWith('single'))).toEqual([]);
  });

  test('counts, events and a single value are rejected, and the error suggests a method', async () => {
    const unsuitable = [
      [await readRatings(records, { kind: 'counts' }), /counts.*auto/],
      [await readRatings(records.map(({ user, item }) => ({ user, item }))), /events.*auto/],
      [await readRecords(mapToScale(() => 4)), /every rating here is 4.*auto/],
    ];
    for (const [ratings, message] of unsuitable)
      await expect(train(ratings, { method })).rejects.toMatchObject(matchError('UNSUITABLE_DATA', message));
  });

  if (declared.rank)
    test('no setting gives NaN, even on ratings without noise or with an outlier', async () => {
      const subset = records.filter(({ user, item }) => user.length === 2 && item.length === 2);
      const datasets = [
        subset,
        subset.map((record) => ({ ...record, rating: Number(record.user[1]) * 1e-9 })),
        subset.map((record, index) => ({ ...record, rating: index ? record.rating : -1e12 })),
      ];
      const { min, max } = declared.regularization ?? {};
      const settings = [...new Set([min, max])].flatMap((regularization) => [
        { regularization, rank: 1, iterations: 300 },
        { regularization, rank: 256, iterations: 2 },
        { regularization, iterations: 1 },
      ]);
      for (const data of datasets) {
        const ratings = await readRecords(data);
        for (const options of settings) {
          const extreme = await train(ratings, { method, ...options });
          const numbers = [
            ...(await extreme.predict(data)).ratings,
            ...(await extreme.recommendAll({ includeSeen: true })).scores,
            ...(await extreme.explain(['i1', 'i2'], 'i3')).map(({ contribution }) => contribution),
          ];
          expect(
            numbers.filter((value) => !Number.isFinite(value)),
            JSON.stringify(options),
          ).toEqual([]);
        }
      }
    });
});

describe('predict', () => {
  test('a method that only ranks, and a malformed pair, are errors', async () => {
    const [ranking, rating] = [await train(stars), await train(stars, { method: 'rmf' })];
    await expect(ranking.predict('u1', 'i1')).rejects.toMatchObject(
      matchError('UNSUPPORTED', /auto.*ensemble/),
    );
    await expect(rating.predict([records[0], { user: 'u1' }])).rejects.toMatchObject(
      matchError('BAD_OPTION', /Pair 2/),
    );
    await expect(rating.predict('u1')).rejects.toMatchObject(matchError('BAD_OPTION', /item/));
    expect((await rating.predict([])).ratings).toHaveLength(0);
  });

  test('more pairs than one batch keep their order', async () => {
    const model = await train(stars, { method: 'rmf' });
    const expected = [...(await model.predict(records)).ratings];
    const { ratings } = await model.predict(Array(10).fill(records).flat());
    expect(computeMaxError(ratings, Array(10).fill(expected))).toBe(0);
  });
});

describe('ensemble', () => {
  test("reports each member's error and weight, and an error that never rises as members join", async () => {
    const members = [{ method: 'rmf', rank: 1 }, { method: 'rmf', regularization: 1e6 }, { method: 'mmmf' }];
    const { info } = await train(stars, { method: 'ensemble', members });
    expect(info.members).toMatchObject(members.map(({ method, ...options }) => ({ method, options })));
    expect(sumNumbers(info.members.map(({ weight }) => weight))).toBeCloseTo(1, 10);
    expect(info.members[2].weight).toBeGreaterThan(0.7);
    expect(info.blend.rmse[0]).toBeCloseTo(info.members[0].validation, 6);
    expect(info.blend.rmse).toEqual(info.blend.rmse.toSorted((a, b) => b - a));
    expect(info.blend.baseline).toBeCloseTo(info.members[1].validation, 1);
  });

  test('weights come from held-out ratings: a member that memorizes noise gets little', async () => {
    const random = createTestRandom(3);
    const noise = await readRecords(mapToScale(() => Math.ceil(5 * random())));
    const members = [
      { method: 'rmf', rank: 40, regularization: 0.1 },
      { method: 'rmf', regularization: 100 },
    ];
    expect((await train(noise, { method: 'ensemble', members })).info.members[0].weight).toBeLessThan(0.4);
  });

  test('with too few ratings to hold out, there is a note', async () => {
    const { info } = await train(await readRecords(records.slice(0, 50)), { method: 'ensemble' });
    expect(info.notes.join()).toMatch(/too few ratings/);
  });

  test.each([
    [[], /members/],
    [[{ method: 'ease' }], /rmf/],
    [[{ method: 'ensemble' }], /rmf/],
    [[{ rank: 3 }], /method/],
    [[{ method: 'rmf', rank: 0 }], /rank/],
    [[{ method: 'bayesian', biases: false }], /biases/],
  ])('rejects the members %j', (members, message) =>
    expect(train(stars, { method: 'ensemble', members })).rejects.toMatchObject(
      matchError('BAD_OPTION', message),
    ),
  );
});

describe.each([
  { name: 'FilmTrust', path: FILMTRUST, limits: [0.795, 0.798, 0.805, 0.79] },
  { name: 'MovieLens-small', path: MOVIELENS, limits: [0.858, 0.86, 0.875, 0.853] },
])('$name', REAL_DATA, ({ path, limits }) => {
  test("Wu's three reach their RMSE over 5 folds, and their ensemble beats the best of them", async () => {
    const candidates = [...WU, { method: 'ensemble', members: WU }];
    const errors = (await compare(await readRatings(path), candidates, { folds: 5 })).map(({ rmse }) => rmse);
    for (const [index, limit] of limits.entries()) expect(errors[index]).toBeLessThan(limit);
    expect(errors[3]).toBeLessThan(Math.min(...errors.slice(0, 3)));
  });

  test('bayesian beats them on one holdout', async () => {
    const ratings = await readRatings(path);
    const computeRmse = async (method) => (await evaluate(ratings, { method, split: 'holdout' })).rmse;
    expect(await computeRmse('bayesian')).toBeLessThan(await computeRmse('rmf'));
  });
});
