import { expect, test } from 'vitest';
import { describeOptions, loadModel, readRatings, train } from '../../src/index.ts';
import { computeMaxError, computeDot } from '../support/job.ts';
import { matchError, simulateRatings } from '../support/ratings.ts';

const ratings = await readRatings(simulateRatings({ users: 90, items: 50, density: 0.15 }));
const { methods } = await describeOptions();
const factorModels = methods
  .filter(({ options }) => 'rank' in options)
  .map(({ name }) => ({ method: name, rank: 6 }));

const normalizeRange = (values) =>
  values.map((value) => (value - values.at(-1)) / (values[0] - values.at(-1)));

test.each([
  ...factorModels,
  { method: 'covariance', formulation: 'user' },
  { method: 'covariance', reduction: 'nmf' },
  { method: 'covariance', unknownWeight: 0 },
  { method: 'covariance', neighbors: 5 },
  { method: 'covariance', formulation: 'user', unknownWeight: 0 },
])("vector · vector + bias is the score, up to a user's scale and shift: %j", async (options) => {
  const model = await train(ratings, options);
  const { dimensions, items, itemVectors, itemBiases, users, userVectors, exact } = await model.embeddings();
  const getVector = (vectors, row) => vectors.subarray(row * dimensions, (row + 1) * dimensions);
  expect([exact, users.length, userVectors.length]).toEqual([true, 90, 90 * dimensions]);
  for (const user of [0, 41, 89]) {
    const list = await model.recommend(users[user], { count: 50 });
    const products = list.map(({ item }) => {
      const row = items.indexOf(item);
      return computeDot(getVector(userVectors, user), getVector(itemVectors, row)) + itemBiases[row];
    });
    expect(
      computeMaxError(normalizeRange(products), normalizeRange(list.map(({ score }) => score))),
    ).toBeLessThan(1e-4);
    expect(products[0]).toBeGreaterThan(products.at(-1));
  }
});

test('a published model has vectors for its items alone', async () => {
  const published = await loadModel(await (await train(ratings, { method: 'wrmf', rank: 4 })).save());
  const { items, itemVectors, dimensions, users, userVectors } = await published.embeddings();
  expect([items.length, itemVectors.length]).toEqual([
    published.info.items,
    published.info.items * dimensions,
  ]);
  expect([users.length, userVectors.length]).toEqual([0, 0]);
});

test("a blend returns a member's vectors as inexact, and an item-item model is rejected", async () => {
  const members = [
    { method: 'rmf', rank: 3 },
    { method: 'klnmf', rank: 3 },
  ];
  expect(await (await train(ratings, { method: 'ensemble', members })).embeddings()).toMatchObject({
    exact: false,
  });
  await expect((await train(ratings, { method: 'ease' })).embeddings()).rejects.toMatchObject(
    matchError('UNSUPPORTED', /factor model/),
  );
});
