import { describe, expect, test } from 'vitest';
import { compare, readRatings, train } from '../../src/index.ts';
import { CIAO, resolveDataPath, FILMTRUST, REAL_DATA, MOVIELENS } from '../support/data.ts';
import {
  computeScoreGrid,
  fitCells,
  simulateGroupedCells,
  sumNumbers,
  createTestVisitor,
} from '../support/fitting.ts';
import {
  computeMaxError,
  computeDot,
  transposeGrid,
  checkForShapes,
  createGrid,
  createTestRandom,
  solveLinearSystem,
  multiplyGrids,
  runInJob,
} from '../support/job.ts';
import { serializeLists, simulateRatings } from '../support/ratings.ts';

const FORMULATIONS = ['item', 'user'].map((formulation) => ({ method: 'covariance', formulation }));
const computeUserScores = (job, { scorer, ratings }) =>
  computeScoreGrid(job, scorer, { history: ratings.byUser, firstUser: 0 });

test('at full rank the filter is ridge regression on the scaled matrix', () =>
  checkForShapes(
    { users: [8, 30], items: [8, 30], isByUser: [0, 1] },
    async (job, random, { users, items, isByUser }) => {
      const cells = createGrid(users, items, (u, i) =>
        Number(u % items === i || i % users === u || random() < 0.3),
      );
      const [c, r] = [
        cells.map((row) => sumNumbers(row) ** -0.5),
        transposeGrid(cells).map((column) => sumNumbers(column) ** -0.25),
      ];
      const raw = createGrid(users, items, (u, i) => cells[u][i] * c[u] * r[i]);
      const gram = multiplyGrids(transposeGrid(raw), raw);
      const ridge =
        (0.2 * ((isByUser ? users : items) - 1) * computeDot(raw.flat(), raw.flat())) /
        sumNumbers(cells.flat());
      const system = createGrid(items, items, (i, j) => gram[i][j] + ridge * Number(i === j));
      const expected = multiplyGrids(raw, gram).map((row, u) =>
        solveLinearSystem(system, row).map((score, i) => score / c[u] / r[i]),
      );
      const options = { rank: 30, alpha: 0.2, center: false, userScaling: 0.5, itemScaling: 0.25 };
      const fit = await fitCells(job, 'covariance', cells, {
        ...options,
        formulation: isByUser ? 'user' : 'item',
      });
      expect(computeMaxError(await computeUserScores(job, fit), expected)).toBeLessThan(2e-3);
    },
  ));

describe.each(['item', 'user'])('in the %s formulation', (formulation) => {
  test.each([true, false])('the closed form is what the three steps give, with center %s', (center) =>
    runInJob(async (job) => {
      const cells = simulateGroupedCells(createTestRandom(1), 70, 50);
      const options = {
        formulation,
        center,
        rank: 4,
        alpha: 0.3,
        userScaling: 0.3,
        itemScaling: 0.2,
        iterations: 20,
      };
      const closed = await fitCells(job, 'covariance', cells, options);
      const stepwise = await fitCells(job, 'covariance', cells, { ...options, unknownWeight: 0.9999 });
      expect(
        computeMaxError(await computeUserScores(job, closed), await computeUserScores(job, stepwise)),
      ).toBeLessThan(2e-3);
    }),
  );

  test.each([{}, { unknownWeight: 0.5, userScaling: 0.5, itemScaling: 0.5, rank: 4 }])(
    'with scaling, fold-in of a history gives the scores of its user: %j',
    (options) =>
      runInJob(async (job) => {
        const cells = simulateGroupedCells(createTestRandom(2), 70, 50);
        const fit = await fitCells(job, 'covariance', cells, { formulation, ...options });
        const foldInScores = await computeScoreGrid(job, fit.scorer, createTestVisitor(job, cells[5]));
        expect(computeMaxError(foldInScores[0], (await computeUserScores(job, fit))[5])).toBeLessThan(2e-3);
      }),
  );
});

test('each option has an effect, and the reported options reproduce the model', async () => {
  const ratings = await readRatings(simulateRatings());
  for (const reduction of ['pca', 'nmf']) {
    const trainAndSerialize = async (options) =>
      serializeLists(await (await train(ratings, { reduction, ...options })).recommendAll());
    const changes = {
      formulation: 'user',
      rank: 5,
      alpha: 9,
      neighbors: 5,
      unknownWeight: 0.5,
      userScaling: 0,
      itemScaling: 0,
      center: false,
      iterations: 2,
    };
    const defaultLists = await trainAndSerialize({ method: 'covariance' });
    for (const [name, value] of Object.entries(changes))
      expect(
        (await trainAndSerialize({ method: 'covariance', [name]: value })) === defaultLists,
        `${reduction} ${name}`,
      ).toBe(false);
    const { options } = (await train(ratings, { method: 'covariance', reduction })).info;
    expect((await trainAndSerialize({ method: 'covariance', ...options })) === defaultLists).toBe(true);
  }
});

test('the maximum rank trains', async () => {
  const ratings = await readRatings(simulateRatings({ users: 700, items: 600 }));
  const model = await train(ratings, { method: 'covariance', rank: 512 });
  expect(model.info.options.rank).toBe(512);
  expect((await model.recommendAll()).scores.every(Number.isFinite)).toBe(true);
});

describe('with no other options', REAL_DATA, () => {
  test.each([
    ['Groceries', resolveDataPath('groceries/baskets.csv'), { layout: 'baskets' }, true],
    ['FilmTrust', FILMTRUST, {}, true],
    ['MovieLens-small', MOVIELENS, {}, true],
    ['Ciao', CIAO, {}, true],
    ['Retail', resolveDataPath('online-retail/orders.csv.gz'), {}, false],
    ['Beauty', resolveDataPath('beauty/sequences.txt'), { layout: 'lists' }, false],
  ])(
    'it beats the popularity baseline on %s, and on the smaller sets is within 10 percent of EASE',
    async (_, path, options, withEase) => {
      const methods = [...FORMULATIONS, { method: 'popular' }, ...(withEase ? [{ method: 'ease' }] : [])];
      const results = await compare(await readRatings(path, options), methods, { split: 'holdout' });
      const [item, user, popular, ease = 0] = results.map(({ ndcg }) => ndcg);
      expect(Math.min(item, user)).toBeGreaterThan(Math.max(popular, 0.9 * ease));
    },
  );

  test.each(FORMULATIONS)('lists follow a short history, and explanations vary: %j', async (options) => {
    const ratings = await readRatings([MOVIELENS, resolveDataPath('movielens-small/movies.csv')]);
    const model = await train(ratings, options);
    const listMostRated = async (options) => (await model.recommendFor([], options)).map(({ item }) => item);
    const animated = await listMostRated({ category: 'Animation', count: 30 });
    const lists = [];
    for (let first = 0; first < 6; first++)
      lists.push(...(await model.recommendFor(animated.filter((_, rank) => rank % 6 === first))));
    expect(lists.filter(({ category }) => category.includes('Animation')).length).toBeGreaterThanOrEqual(
      0.6 * lists.length,
    );

    const topFive = await listMostRated({ count: 5 });
    const reasons = [];
    for (let user = 1; user <= 610; user += 10)
      for (const { item } of await model.recommend(user))
        reasons.push((await model.explain(user, item))[0].item);
    expect(reasons.filter((item) => topFive.includes(item)).length).toBeLessThanOrEqual(reasons.length / 4);
  });
});

test('one round of PCA captures most of what many do', async () => {
  const ratings = await readRatings(simulateRatings({ density: 0.2 }));
  const options = { method: 'covariance', rank: 40, center: false, userScaling: 0, itemScaling: 0 };
  const getExplainedVariance = async (iterations) =>
    (await train(ratings, { ...options, iterations })).info.explainedVariance;
  const ratio = (await getExplainedVariance(1)) / (await getExplainedVariance(30));
  expect(ratio).toBeGreaterThan(0.9);
  expect(ratio).toBeLessThan(1);
});
