import { beforeAll, describe, expect, test } from 'vitest';
import { loadModel, readRatings, train } from '../../src/index.ts';
import '../support/single-thread.ts';
import { CIAO, resolveDataPath, REAL_DATA, MOVIELENS } from '../support/data.ts';
import { measureNdcg, splitOffVisitors } from './visitors.ts';

describe.each([
  ['MovieLens-small', MOVIELENS, 0.97],
  ['Ciao', CIAO, 0.85],
])('published from %s', REAL_DATA, (_, path, minRatio) => {
  let ratings, visitors;
  beforeAll(async () => {
    ({ ratings, visitors } = await splitOffVisitors(path));
  });

  test.each(['auto', 'slim', 'covariance', 'wrmf'])(
    `%s keeps ${minRatio} of its NDCG@20 for new visitors, in under 1 MB`,
    async (method) => {
      const model = await train(ratings, { method });
      const bytes = await model.save();
      const published = await loadModel(bytes);
      expect(published.info.method).toBe(method);
      expect((await measureNdcg(published, visitors)) / (await measureNdcg(model, visitors))).toBeGreaterThan(
        minRatio,
      );
      expect(bytes.length).toBeLessThan(1e6);
    },
  );
});

test('auto on Online Retail takes at most 750 kB, and keeps 95% by its own measure', REAL_DATA, async () => {
  const model = await train(await readRatings(resolveDataPath('online-retail/orders.csv.gz')));
  const ratios = [];
  // With maxBytes, the cost is measured on all the users and not on a sample.
  for (const options of [{}, { maxBytes: 750_000 }]) {
    const bytes = await model.save(options);
    expect(bytes.length).toBeLessThanOrEqual(750_000);
    ratios.push((await loadModel(bytes)).info.protection.accuracyKept);
  }
  expect(Math.min(...ratios)).toBeGreaterThanOrEqual(0.95);
  expect(Math.abs(ratios[0] - ratios[1])).toBeLessThan(0.05);
});
