/** A few films of one genre must lead to more of it, which NDCG does not show. */
import { describe, expect, test } from 'vitest';
import { loadModel, readRatings, train } from '../../src/index.ts';
import '../support/single-thread.ts';
import { resolveDataPath, REAL_DATA, MOVIELENS } from '../support/data.ts';
import { createTestRandom } from '../support/job.ts';
import { getItemIds } from '../support/ratings.ts';

const TITLES = resolveDataPath('movielens-small/movies.csv');

describe('on real data', REAL_DATA, () => {
  /** The fraction of the top 10 in a genre, for histories of five of its 30 most rated films. */
  async function computeGenreFraction(model, category) {
    const pool = getItemIds(await model.recommendFor([], { category, count: 30 }));
    const random = createTestRandom(1);
    const recommended = [];
    for (let query = 0; query < 100; query++) {
      const history = new Set();
      while (history.size < 5) history.add(pool[Math.floor(30 * random())]);
      recommended.push(...(await model.recommendFor([...history])));
    }
    return (
      recommended.filter((film) => film.category.split('|').includes(category)).length / recommended.length
    );
  }

  test.each(['ease', 'auto'])('%s gives personalized lists, from its published file too', async (method) => {
    const model = await train(await readRatings([MOVIELENS, TITLES]), { method });
    for (const served of [model, await loadModel(await model.save())]) {
      for (const [genre, minFraction] of Object.entries({ Animation: 0.6, Horror: 0.3, Western: 0.15 })) {
        expect(await computeGenreFraction(served, genre), genre).toBeGreaterThanOrEqual(minFraction);
      }
    }
  });
});
