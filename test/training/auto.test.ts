import { expect, test } from 'vitest';
import { readRatings, train } from '../../src/index.ts';
import {
  computeScoreGrid,
  explainScore,
  fitCells,
  simulateGroupedCells,
  openTestScorer,
  sumNumbers,
  createTestVisitor,
} from '../support/fitting.ts';
import { computeMaxError, createTestRandom, runInJob } from '../support/job.ts';
import { getItemIds, simulateRatings } from '../support/ratings.ts';

const trained = async (records) => train(await readRatings(records), { method: 'auto' });

test('it is the default, and says what it chose and how that compares with the best sellers', async () => {
  const ratings = await readRatings(simulateRatings());
  const { method, members, validation, tuning, notes } = (await train(ratings)).info;
  expect(method).toBe('auto');
  expect(members.map(({ method }) => method)).toEqual(
    expect.arrayContaining(['popular', 'slim', 'itemknn', 'covariance', 'wrmf']),
  );
  expect(sumNumbers(members.map(({ weight }) => weight))).toBeCloseTo(1, 6);
  expect(validation).toBeGreaterThan(1.3 * tuning.baseline);
  // The times are random, so nothing is made of them.
  expect(tuning).toMatchObject({ validation: 'random', trendPower: 0 });
  expect(notes[0]).toMatch(/^Chose .* the best sellers do \(NDCG@20 [\d.]+ against [\d.]+\)/);
  expect((await train(ratings, { rank: 5 })).info.method).toBe('covariance');
});

test.each([1, 2, 3])(
  'without tastes in the data, what it picks never validates worse than popular (%i)',
  async (seed) => {
    const { members = [], validation } = (await trained(simulateRatings({ tastes: 1, density: 0.03, seed })))
      .info;
    const popular = members.find(({ method }) => method === 'popular')!.validation;
    expect(members.some((member) => member.validation < popular)).toBe(true);
    expect(validation).toBeGreaterThanOrEqual(popular);
  },
);

test('data too thin to validate gets the best sellers, and says so', async () => {
  const model = await trained(['a', 'b', 'c'].map((id) => ({ user: id, item: id })));
  expect(model.info.notes.join()).toMatch(/too thin/);
  expect(getItemIds(await model.recommend('a'))).toEqual(['b', 'c']);
});

test("a blend's scores and explanations are the weighted sums of its members'", () =>
  runInJob(async (job) => {
    const cells = simulateGroupedCells(createTestRandom(1), 60, 40);
    const fits = [];
    for (const method of ['ease', 'wrmf', 'covariance']) fits.push(await fitCells(job, method, cells));
    const weights = job.copy(Float32Array, [1, 0.5, 0.25]);
    const members = fits.map(({ fitted }) => fitted);
    const blend = openTestScorer(
      job,
      { format: 'blend', numbers: {}, shared: { weights }, perItem: {}, members },
      40,
    );
    const visitor = createTestVisitor(job, cells[3]);
    const answers = [
      async (scorer) => (await computeScoreGrid(job, scorer, visitor))[0],
      async (scorer) =>
        (await computeScoreGrid(job, scorer, { history: fits[0].ratings.byUser, firstUser: 0 })).flat(),
      async (scorer) => [...(await explainScore(job, scorer, visitor, 7))],
    ];
    for (const answer of answers) {
      const parts = [];
      for (const { scorer } of fits) parts.push(await answer(scorer));
      const expected = parts[0].map((_, at) => sumNumbers(parts.map((part, k) => weights[k] * part[at])));
      expect(computeMaxError(await answer(blend), expected)).toBeLessThan(1e-5);
    }
  }));
