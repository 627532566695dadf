import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compare, describeOptions, readRatings, train } from '../../src/index.ts';
import { computeEigenpairs } from '../../src/linalg/eigen.ts';
import { createDense64 } from '../../src/linalg/dense64.ts';
import { transpose } from '../../src/linalg/transpose.ts';
import { fitNmf } from '../../src/models/covariance/nmf.ts';
import { fitPca } from '../../src/models/covariance/pca.ts';
import { CIAO, FILMTRUST, resolveFixturePath, REAL_DATA, MOVIELENS } from '../support/data.ts';
import {
  computeMaxError,
  computeDot,
  transposeGrid,
  checkForShapes,
  createGrid,
  toGrid,
  gridToSparse,
  multiplyGrids,
} from '../support/job.ts';
import { serializeLists, getSimulatedHistory, simulateRatings } from '../support/ratings.ts';

const PAPER = (await describeOptions()).methods.find(({ name }) => name === 'covariance').presets.paper;

const cases = JSON.parse(readFileSync(resolveFixturePath('reference/scores.json'), 'utf8')).filter(
  ({ train }) => train.method === 'covariance',
);

test.each(cases)('reference scores: $train $recommend', async ({ train: options, recommend, scores }) => {
  const model = await train(await readRatings(resolveFixturePath('reference/ratings.csv')), {
    ...PAPER,
    ...options,
  });
  for (const [user, expected] of Object.entries(scores)) {
    const list = await model.recommend(user, { ...recommend, count: 1000 });
    expect(list).toHaveLength(Object.keys(expected).length);
    expect(
      computeMaxError(
        list.map(({ score }) => score),
        list.map(({ item }) => expected[item]),
      ),
    ).toBeLessThan(0.001);
  }
});

async function toDualSparse(job, cells) {
  const byRow = gridToSparse(job, cells);
  return { byRow, byColumn: await transpose(job, byRow) };
}

test('PCA captures what a full eigendecomposition does, on either side', () =>
  checkForShapes(
    { rows: [2, 170], columns: [2, 170], rank: [1, 60], clusters: [0, 25] },
    async (job, random, { rows, columns, rank, clusters }) => {
      // Even counts of clusters are identical blocks, whose eigenvalue repeats more often than a Lanczos block is wide.
      const cells = createGrid(rows, columns, (i, j) =>
        Number(clusters > 0 && clusters % 2 === 0 ? i % clusters === j % clusters : random() < 0.2),
      );
      const centered = cells.map((row) => row.map((cell) => cell - computeDot(row, row) / columns));
      const { values } = await computeEigenpairs(
        job,
        createDense64(job, rows, rows, (i, j) => computeDot(centered[i], centered[j])),
        rank,
      );
      const { basis, coordinates } = await fitPca(job, await toDualSparse(job, cells), {
        rank,
        center: true,
        iterations: rank % 3 === 0 ? 40 : undefined,
        seed: 1,
      });
      const [phi, b] = [toGrid(basis), toGrid(coordinates)];
      const expectedVariance = values.reduce((a, b) => a + b);
      expect(Math.abs(computeDot(b.flat(), b.flat()) - expectedVariance)).toBeLessThanOrEqual(
        1e-4 * expectedVariance + 1e-9,
      );
      if (basis.columns === 0) return;
      expect(
        computeMaxError(
          multiplyGrids(transposeGrid(phi), phi),
          createGrid(basis.columns, basis.columns, (i, j) => Number(i === j)),
        ),
      ).toBeLessThan(1e-3);
      expect(computeMaxError(b, multiplyGrids(transposeGrid(centered), phi))).toBeLessThan(1e-3);
    },
    60,
  ));

test('HALS never increases its error, and reports it correctly', () =>
  checkForShapes(
    { rows: [2, 50], columns: [2, 50], rank: [1, 12] },
    async (job, random, { rows, columns, rank }) => {
      const cells = createGrid(rows, columns, (i, j) => Number(i + j === 0 || random() < 0.2));
      const matrix = await toDualSparse(job, cells);
      let previousError = Infinity;
      for (const iterations of [1, 2, 3, 5, 10, 30]) {
        const { basis, coordinates, report } = await fitNmf(job, matrix, rank, iterations, 1);
        const residual = multiplyGrids(toGrid(basis), transposeGrid(toGrid(coordinates))).flatMap((row, i) =>
          row.map((value, j) => value - cells[i][j]),
        );
        const squaredError = computeDot(residual, residual) / matrix.byRow.indices.length;
        expect(squaredError).toBeLessThanOrEqual(previousError + 1e-6);
        expect(report.errors.at(-1) ** 2).toBeCloseTo(squaredError, 5);
        expect(Math.min(...basis.data, ...coordinates.data)).toBeGreaterThanOrEqual(0);
        previousError = squaredError;
      }
    },
    25,
  ));

const variants = ['item', 'user'].flatMap((formulation) =>
  ['pca', 'nmf'].map((reduction) => ({ method: 'covariance', formulation, reduction })),
);

describe.each(variants)('%j', (variant) => {
  test.each([1, 7, 33, 256])('rank %d', async (rank) => {
    const model = await train(await readRatings(simulateRatings({ users: 400, items: 300 })), {
      ...variant,
      rank,
      iterations: 10,
    });
    expect(model.info.options.rank).toBe(rank);
    const { lengths, scores } = await model.recommendAll();
    expect(lengths.every((length) => length === 10) && scores.every(Number.isFinite)).toBe(true);
  });

  test('a rank above what the data holds is lowered, with a note', async () => {
    const model = await train(await readRatings(resolveFixturePath('inputs/already-rated.csv')), {
      ...variant,
      rank: 20,
    });
    expect(model.info.options.rank).toBeLessThanOrEqual(3);
    expect(model.info.notes.join()).toMatch(/rank was lowered from 20/);
    expect(await model.recommend('all')).toEqual([]);
    expect(await model.recommend('most')).toHaveLength(1);
  });

  test("contributions are the model's own arithmetic", async () => {
    const records = simulateRatings();
    const model = await train(await readRatings(records), { ...variant, userScaling: 0 });
    // With equal weights on all cells, a score is a constant plus the contributions.
    const residuals = [];
    for (const user of ['u1', 'u2', 'u3']) {
      const history = getSimulatedHistory(records, user);
      const [{ score }] = await model.recommendFor(history, { only: ['i20'], includeSeen: true });
      residuals.push(
        score -
          (await model.explain(history, 'i20')).reduce((sum, { contribution }) => sum + contribution, 0),
      );
    }
    expect(Math.max(...residuals) - Math.min(...residuals)).toBeLessThan(1e-3);
  });
});

test("the paper's settings apply to events too, and unknownWeight 0 implies them", async () => {
  const ratings = await readRatings(simulateRatings().map(({ user, item }) => ({ user, item })));
  const trainAndSerialize = async (options) =>
    serializeLists(await (await train(ratings, options)).recommendAll());
  expect(await trainAndSerialize(PAPER)).toBe(await trainAndSerialize({ unknownWeight: 0 }));
});

test('data without co-occurrences gets a note', async () => {
  const model = await train(await readRatings(resolveFixturePath('inputs/nothing-in-common.csv')), {
    method: 'covariance',
  });
  expect(model.info.notes.join()).toMatch(/No two users have an item in common/);
  expect(model.info.notes.join()).toMatch(/rank is only/);
  expect(await model.recommend('p')).toHaveLength(2);
});

test("NMF's components are the item groups, and PCA has none", async () => {
  const ratings = await readRatings(simulateRatings());
  const components = await (await train(ratings, { reduction: 'nmf', rank: 4 })).components({ count: 5 });
  expect(
    components.map((component) => [...new Set(component.map(({ item }) => item.slice(1) % 4))]).sort(),
  ).toEqual([[0], [1], [2], [3]]);
  expect(await (await train(ratings, { reduction: 'pca' })).components()).toEqual([]);
});

describe('on real data', REAL_DATA, () => {
  test('the reductions match their reference values on FilmTrust', async () => {
    const ratings = await readRatings(FILMTRUST);
    for (const [formulation, variance] of [
      ['user', 63.03],
      ['item', 75],
    ]) {
      expect(
        Math.abs(100 * (await train(ratings, { ...PAPER, formulation })).info.explainedVariance - variance),
      ).toBeLessThan(0.05);
      const { errors } = (await train(ratings, { ...PAPER, formulation, reduction: 'nmf' })).info;
      expect(errors.at(-1)).toBeLessThanOrEqual(0.513);
      expect(errors.filter((error, k) => error > errors[k - 1] + 1e-7)).toEqual([]);
    }
  });

  // Recall@20, precision@20 and whole-list NDCG of an independent float64 implementation, in percent.
  test.each([
    [
      'FilmTrust',
      FILMTRUST,
      20,
      [
        [82.06, 13.13, 66.92],
        [81.78, 13.08, 66.19],
        [81.67, 13.07, 64.8],
        [81.61, 13.06, 64.45],
        [81.48, 13.04, 63.37],
      ],
    ],
    [
      'Ciao',
      CIAO,
      30,
      [
        [14.65, 1.77, 20.23],
        [13.55, 1.66, 19.9],
        [13.2, 1.61, 19.72],
        [12.83, 1.57, 19.31],
        [12.51, 1.49, 18.9],
      ],
    ],
  ])("the paper's table on %s", async (_, path, rank, table) => {
    const results = await compare(await readRatings(path), [
      ...variants.map((variant) => ({ ...PAPER, ...variant, rank })),
      { method: 'popular', minRating: 0 },
    ]);
    expect(
      computeMaxError(
        results.map(({ recall, precision, ndcgFull }) => [100 * recall, 100 * precision, 100 * ndcgFull]),
        table,
      ),
    ).toBeLessThan(0.6);
  });

  test('neighbors gain the user formulation a point of recall on MovieLens-small', async () => {
    const [withoutNeighbors, withNeighbors] = await compare(
      await readRatings(MOVIELENS),
      [0, 40].map((neighbors) => ({ ...PAPER, formulation: 'user', neighbors })),
    );
    expect(withNeighbors.recall - withoutNeighbors.recall).toBeGreaterThan(0.01);
  });
});
