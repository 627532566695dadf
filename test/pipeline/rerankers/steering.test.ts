import { describe, expect, test } from 'vitest';
import { readRatings, train } from '../../../src/index.ts';
import { applyQuota } from '../../../src/pipeline/rerankers/quota.ts';
import { CIAO, FILMTRUST, REAL_DATA, MOVIELENS, samplePaths } from '../../support/data.ts';
import { matchError, getSimulatedHistory, getItemIds, simulateRatings } from '../../support/ratings.ts';

describe('applyQuota', () => {
  const toList = (items) => items.map((item) => ({ item, score: item }));
  const popularMask = Uint8Array.from({ length: 20 }, (_, item) => Number(item < 10));
  test.each([
    ['reassigns every second popular slot', [0, 1, 2, 3], [10, 11, 12, 13], 0.5, 0.2, [0, 10, 1, 11]],
    ['starts at the phase', [0, 1, 2, 3], [10, 11, 12, 13], 0.5, 0.7, [10, 0, 11, 1]],
    ['fills the tail slots in score order', [0, 1, 10, 2], [10, 11, 12, 13], 0.5, 0.2, [0, 10, 11, 1]],
    ['falls back to popular items after the last tail item', [0, 1, 2, 10], [10], 1, 0.5, [10, 0, 1, 2]],
    ['changes nothing at strength 0', [0, 10, 1], [10], 0, 0.9, [0, 10, 1]],
  ])('%s', (_, list, tailItems, strength, phase, expected) => {
    expect(applyQuota(toList(list), toList(tailItems), popularMask, strength, phase)).toEqual(
      toList(expected),
    );
  });
});

const records = simulateRatings({ users: 100 });
const model = await train(await readRatings(records), { formulation: 'user', minRating: 0 });

test.each(['quota', 'paper'])('nᵤ steers the least mainstream users and nobody else: %s', async (penalty) => {
  const countRaters = (id) => records.filter(({ item }) => item === id).length;
  const { users } = await model.recommendAll();
  const mainstreamness = new Map(
    users
      .map((user) => [user, getItemIds(getSimulatedHistory(records, user))])
      .map(([user, items]) => [user, items.reduce((sum, item) => sum + countRaters(item), 0) / items.length]),
  );
  for (const [rank, user] of users
    .toSorted((a, b) => mainstreamness.get(a) - mainstreamness.get(b))
    .entries()) {
    expect(await model.steeredFrom(user)).toBe((rank + 1) / 100);
    const recommendAtShare = (penalizedShare) =>
      model.recommend(user, { penalty, penalizedShare, count: 100 });
    expect(await recommendAtShare(0.29)).toEqual(await recommendAtShare(rank < 29 ? 1 : 0));
    expect(await recommendAtShare(1)).not.toEqual(await recommendAtShare(0));
    expect(await model.steeredFrom(getSimulatedHistory(records, user))).toBeLessThanOrEqual((rank + 1) / 100);
  }
});

test('the most mainstream visitor is steered at nᵤ = 1 alone', async () => {
  const history = (await model.popularItems()).slice(0, 1);
  expect(await model.steeredFrom(history)).toBe(1);
  expect(await model.recommendFor(history, { penalizedShare: 0.99 })).toEqual(
    await model.recommendFor(history),
  );
  expect(await model.recommendFor(history, { penalizedShare: 1 })).not.toEqual(
    await model.recommendFor(history),
  );
});

test.each(['quota', 'paper'])('popularityByRank equals a count over the lists: %s', async (penalty) => {
  const { steps, shares, popular } = await model.popularityByRank({ penalty, count: 5 });
  expect(popular).toHaveLength(Math.floor(model.info.items / 10));
  for (const step of [0, 1, 29, 57, 100]) {
    const { indices, items, users } = await model.recommendAll({
      penalty,
      count: 5,
      penalizedShare: steps[step],
    });
    const expected = [0, 1, 2, 3, 4].map(
      (rank) => users.filter((_, row) => popular.includes(items[indices[5 * row + rank]])).length / 100,
    );
    expect(shares[step]).toEqual(expected);
  }
});

test("the paper's penalty is rejected outside the user formulation", async () => {
  const itemModel = await train(await readRatings(records));
  await expect(itemModel.recommend('u1', { penalty: 'paper' })).rejects.toMatchObject(
    matchError('BAD_OPTION', /formulation 'user'/),
  );
});

for (const [name, source] of Object.entries({
  sample: samplePaths,
  FilmTrust: FILMTRUST,
  Ciao: CIAO,
  MovieLens: MOVIELENS,
})) {
  test(
    `nᵤ = 1 about halves the popular share at every rank: ${name}`,
    name === 'sample' ? {} : REAL_DATA,
    async () => {
      const model = await train(await readRatings(source), {
        method: name === 'sample' ? 'auto' : 'covariance',
      });
      const { shares } = await model.popularityByRank();
      expect(shares[0]).toHaveLength(20);
      for (const [rank, unsteeredShare] of shares[0].entries())
        expect(Math.abs(shares[100][rank] / unsteeredShare - 0.5)).toBeLessThan(0.1);
    },
  );
}
