// @module-tag slow
import { describe, expect, test } from 'vitest';
import { describeOptions, loadModel, readRatings, train } from '../../src/index.ts';
import '../support/single-thread.ts';
import { getSampleFraction } from '../../src/publishing/folds.ts';
import { countCliques, measureMembershipAdvantage, simulateBaskets, countSpannedBaskets } from './shops.ts';

const MAX_ADVANTAGE = 5;
const { methods } = await describeOptions();
const HIGH_RANK = { method: 'covariance', rank: 128 };
const NEIGHBORS = { method: 'covariance', formulation: 'user', neighbors: 20 };
const SETTINGS = [...methods.map(({ name }) => ({ method: name })), HIGH_RANK, NEIGHBORS];

const SHOPS = {
  18: simulateBaskets({ customers: 18, items: 30 }),
  60: simulateBaskets({ customers: 60, items: 50 }),
  600: simulateBaskets({ customers: 600, items: 400 }),
  5000: simulateBaskets({ customers: 5000, items: 1300 }),
};

/** Each method gets the layout of the baskets that it learns most from. */
async function trainOnShop(shop, settings) {
  const { predictsRatings } = methods.find(({ name }) => name === settings.method);
  const layout = predictsRatings ? 'ratings' : settings.method === 'sequence' ? 'visits' : 'orders';
  return train(await readRatings(shop[layout]), settings);
}

describe.each(Object.entries(SHOPS))('in a shop of %s customers', (_, shop) => {
  const tags = shop.baskets.length > 20 ? ['slow'] : [];
  test.each(SETTINGS)('a published %j leaks no basket', { tags }, async (settings) => {
    const model = await trainOnShop(shop, settings);
    const bytes = await model.save();
    const published = await loadModel(bytes);
    // So that the best sellers alone cannot pass this test.
    if (shop.baskets.length === 5000) expect(published.info.method).toBe(settings.method);
    for (const call of ['recommendFor', 'boughtTogether'])
      expect(await measureMembershipAdvantage(published, shop, call), call).toBeLessThanOrEqual(
        MAX_ADVANTAGE,
      );
    expect(countCliques(bytes, shop.baskets)).toBe(0);
    expect(countSpannedBaskets(bytes, shop.baskets)).toBe(0);
    await Promise.all([model.dispose(), published.dispose()]);
  });
});

describe('in a shop whose reference model is first fitted to a sample', { tags: ['slow'] }, () => {
  const shop = simulateBaskets({ customers: 30_000, items: 1300 });

  test.each(['auto', 'slim'])('a published %s leaks no basket', async (method) => {
    const raterCounts = new Uint32Array(1300);
    for (const item of shop.baskets.flat()) raterCounts[item.slice(1)]++;
    expect(getSampleFraction(raterCounts, 3)).toBeLessThan(1);
    const bytes = await (await trainOnShop(shop, { method })).save();
    const published = await loadModel(bytes);
    expect(published.info.method).toBe(method);
    // A minSupport of 3 leaks too much here, so the audit must have raised it.
    expect(published.info.protection.crowd).toBeGreaterThan(3);
    for (const call of ['recommendFor', 'boughtTogether'])
      expect(await measureMembershipAdvantage(published, shop, call), call).toBeLessThanOrEqual(
        MAX_ADVANTAGE,
      );
    expect(countCliques(bytes, shop.baskets)).toBe(0);
  });
});

describe('the same attacks show that a private model leaks', () => {
  test.each([
    [18, { method: 'ease' }],
    [60, { method: 'wrmf' }],
    [600, HIGH_RANK],
    [5000, { method: 'slim' }],
  ])('it completes the baskets of %i customers: %j', async (size, settings) => {
    const model = await trainOnShop(SHOPS[size], settings);
    for (const call of ['recommendFor', 'boughtTogether'])
      expect(await measureMembershipAdvantage(model, SHOPS[size], call), call).toBeGreaterThan(
        4 * MAX_ADVANTAGE,
      );
  });

  test('baskets are cliques of its weights', async () => {
    const bytes = await (await trainOnShop(SHOPS[600], { method: 'slim' })).save({ includeUsers: true });
    expect(countCliques(bytes, SHOPS[600].baskets)).toBeGreaterThan(550);
    expect(countCliques(bytes, SHOPS[600].heldOutBaskets)).toBe(0);
  });

  test('baskets lie in the span of its vectors', async () => {
    const bytes = await (await trainOnShop(SHOPS[18], HIGH_RANK)).save({ includeUsers: true });
    expect(countSpannedBaskets(bytes, SHOPS[18].baskets)).toBeGreaterThan(9);
    expect(countSpannedBaskets(bytes, SHOPS[18].heldOutBaskets)).toBeLessThan(60);
  });
});

test('a small catalog, in which many pairs have ten users, is published with a larger minSupport', async () => {
  const shop = simulateBaskets({ customers: 400, items: 50, skew: 1.3 });
  const [published, bestSellers] = await Promise.all(
    ['slim', 'popular'].map(async (method) => loadModel(await (await trainOnShop(shop, { method })).save())),
  );
  expect(published.info.protection.crowd).toBeGreaterThan(10);
  // In so small a shop, chance alone gives the best sellers an advantage of some points.
  expect(
    (await measureMembershipAdvantage(published, shop)) -
      (await measureMembershipAdvantage(bestSellers, shop)),
  ).toBeLessThan(MAX_ADVANTAGE / 2);
});
