/** Each update of the rating models, against a numerical gradient or a reference implementation of its objective. */
import { randomLcg } from 'd3-random';
import { describe, expect, test } from 'vitest';
import { solveBlendWeights } from '../../src/training/ensemble/weights.ts';
import { computeGram } from '../../src/linalg/cross-product.ts';
import { combineArrays, computeMoments } from '../../src/linalg/elementwise.ts';
import { createDense } from '../../src/linalg/matrix.ts';
import { copyDense, repeatRow } from '../../src/linalg/rows.ts';
import { tabulateDense } from '../../src/linalg/dense64.ts';
import { solveRows } from '../../src/linalg/solve-rows.ts';
import { runDivergenceStep } from '../../src/models/klnmf/scorer.ts';
import { runHingeStep } from '../../src/models/mmmf/scorer.ts';
import { computeLevels } from '../../src/models/mmmf/levels.ts';
import { samplePrior } from '../../src/models/bayesian/prior.ts';
import { fitCells, sumNumbers } from '../support/fitting.ts';
import {
  computeMaxError,
  computeDot,
  transposeGrid,
  checkForShapes,
  createGrid,
  toGrid,
  createRandomDense,
  createTestRandom,
  solveLinearSystem,
  gridToSparse,
  multiplyGrids,
  runInJob,
} from '../support/job.ts';

const estimateGradient = (f, x, step = 1e-5) =>
  x.map((value, k) => (f(x.with(k, value + step)) - f(x.with(k, value - step))) / (2 * step));
const getMaxAbs = (values) => Math.max(0, ...values.flat().map(Math.abs));
const computeMean = (values) => sumNumbers(values) / values.length;
/** Σ f(rating, column) over the filled cells of a row. */
const sumOverRatings = (cells, f) =>
  sumNumbers(cells.map((rating, column) => (rating ? f(rating, column) : 0)));
const simulateStars = (random, rows, columns, levels = 5) =>
  createGrid(rows, columns, () => (random() < 0.6 ? 1 + Math.floor(levels * random()) : 0));
const computeCovariance = (samples) => {
  const centered = transposeGrid(samples).map((values, _, __, center = computeMean(values)) =>
    values.map((value) => value - center),
  );
  return centered.map((x) => centered.map((y) => computeDot(x, y) / samples.length));
};
const invertGrid = (a) =>
  a.map((_, k) =>
    solveLinearSystem(
      a,
      a.map((_, j) => Number(j === k)),
    ),
  );

test('combineArrays and computeMoments match their definitions', () =>
  checkForShapes({ length: [1, 50] }, async (job, random, { length }) => {
    const [x, y] = createGrid(2, length, () => 1000 + 4 * random()).map((values) =>
      job.copy(Float32Array, values),
    );
    const [spread] = computeCovariance([...x].map((value) => [value]))
      .flat()
      .map(Math.sqrt);
    const actual = await computeMoments(job, x);
    expect(
      computeMaxError(
        [actual.low, actual.high, actual.mean, actual.spread],
        [Math.min(...x), Math.max(...x), computeMean([...x]), spread],
      ),
    ).toBeLessThan(1e-6);
    const expected = [...x].map((value, k) => Math.max(-1, Math.min(2, 2 * value - y[k] - 1001)));
    expect(
      computeMaxError(await combineArrays(job, x, { a: 2, b: -1, y, c: -1001, low: -1, high: 2 }), expected),
    ).toBeLessThan(1e-6);
  }));

test('rmf ends where the gradient of its objective is zero', () =>
  checkForShapes(
    { users: [4, 9], items: [4, 9], rank: [1, 6], biases: [0, 1] },
    async (job, random, { users, items, rank, biases }) => {
      const cells = simulateStars(random, users, items);
      const options = { rank, regularization: 1.5, iterations: 500, biases: biases === 1 };
      const { numbers, perUser, perItem } = (await fitCells(job, 'rmf', cells, options)).fitted;
      const basis = toGrid(perItem.basis);
      const rows = [
        ...toGrid(perUser.vectors).map((row) => [
          ...row.slice(0, rank),
          biases && row[rank] * basis[0][rank],
        ]),
        ...basis.map((row, item) => [...row.slice(0, rank), perItem.offsets[item]]),
      ];
      const counts = [...cells, ...transposeGrid(cells)].map((row) => row.filter(Boolean).length);
      const objective = (flat) => {
        const factors = createGrid(users + items, rank, (row, k) => flat[row * (rank + 1) + k]);
        const bias = (row) => biases * flat[row * (rank + 1) + rank];
        const errors = cells.map((row, u) =>
          sumOverRatings(
            row,
            (rating, i) =>
              ((rating - numbers.origin) / numbers.unit -
                bias(u) -
                bias(users + i) -
                computeDot(factors[u], factors[users + i])) **
              2,
          ),
        );
        const penalties = factors.map(
          (vector, row) => (1 + counts[row] / 2000) * (1.5 * computeDot(vector, vector) + 4 * bias(row) ** 2),
        );
        return sumNumbers(errors) + sumNumbers(penalties);
      };
      expect(getMaxAbs(estimateGradient(objective, rows.flat()))).toBeLessThan(0.005);
    },
    15,
  ));

describe('mmmf', () => {
  const hinge = (z) => (z < 0 ? 0.5 - z : z > 1 ? 0 : (1 - z) ** 2 / 2);
  const SHAPES = { rows: [1, 5], columns: [1, 12], rank: [1, 9], cuts: [1, 12], byUser: [0, 1] };

  test('each step lowers the objective, down to a zero gradient', () =>
    checkForShapes(SHAPES, async (job, random, { rows, columns, rank, cuts, byUser }) => {
      const cells = simulateStars(random, rows, columns, cuts + 1);
      const sparseRatings = gridToSparse(job, cells, true);
      const meanThresholds = createRandomDense(job, random, 1, cuts);
      const problem = {
        basis: createRandomDense(job, random, columns, rank),
        offsets: job.copy(Float32Array, Array.from({ length: columns }, random)),
        levels: tabulateDense(job, 2, cuts, (row, cut) => (row === 0 ? cut + 1.5 : 0.2 + random() / 2)),
        thresholds: createRandomDense(job, random, byUser ? rows : columns, cuts),
        meanThresholds: byUser ? meanThresholds : undefined,
        weights: job.array(Float32Array, sparseRatings.values.length),
        targets: job.array(Float32Array, sparseRatings.values.length),
        ridge: 2,
        ridgePerEntry: 0,
      };
      const [basis, [, gaps], [center], fixedInputs] = [
        problem.basis,
        problem.levels,
        meanThresholds,
        problem.thresholds,
      ].map(toGrid);
      const objective = (row) => (unknowns) => {
        const [vector, theta] = [unknowns.slice(0, rank), unknowns.slice(rank)];
        const loss = sumOverRatings(cells[row], (rating, column) => {
          const x = problem.offsets[column] + computeDot(vector, basis[column]);
          const margins = (byUser ? theta : fixedInputs[column]).map(
            (value, cut) => (rating <= cut + 1 ? 1 : -1) * (value - x),
          );
          return computeDot(gaps, margins.map(hinge));
        });
        return (
          loss +
          computeDot(vector, vector) +
          5 *
            computeDot(
              theta.map((value, cut) => (value - center[cut]) ** 2),
              gaps,
            )
        );
      };
      const vectors = createRandomDense(job, random, rows, rank);
      const unknowns = () =>
        toGrid(vectors).map((vector, row) =>
          byUser ? [...vector, ...toGrid(problem.thresholds)[row]] : vector,
        );
      const value = () => sumNumbers(unknowns().map((vector, row) => objective(row)(vector)));
      for (let step = 0; step < 100; step++) {
        const previousValue = value();
        await runHingeStep(job, vectors, sparseRatings, problem);
        expect(value()).toBeLessThan(previousValue + 1e-5);
      }
      expect(
        getMaxAbs(unknowns().map((vector, row) => estimateGradient(objective(row), vector))),
      ).toBeLessThan(1e-3);
    }));

  test('the expected level', () =>
    checkForShapes({ rows: [1, 5], cuts: [1, 12] }, async (job, random, { rows, cuts }) => {
      const cells = createGrid(rows, 3, () => 8 * random() - 4);
      const { rowOffsets, values } = gridToSparse(job, cells, true);
      const [thresholds, levels] = [
        createRandomDense(job, random, rows, cuts),
        tabulateDense(job, 2, cuts, random),
      ];
      await job.run(
        'expectedLevels',
        { count: rows, work: 1 },
        values,
        rowOffsets,
        thresholds.data,
        levels.data,
        levels.stride,
        -2,
        0.7,
      );
      const smoothStep = (z) => 0.5 + (0.5 * z) / (1 + z ** 4) ** 0.25;
      const expected = cells.map((row, user) =>
        row.map(
          (x) =>
            computeDot(
              toGrid(levels)[1],
              toGrid(thresholds)[user].map((theta) => smoothStep((x - theta) / 0.7)),
            ) - 2,
        ),
      );
      expect(computeMaxError(values, expected)).toBeLessThan(1e-5);
    }));

  test('a few values are the levels themselves, and many are binned evenly', () =>
    runInJob(async (job) => {
      const few = computeLevels(job, Float32Array.of(1, 2, 2, 4.5, 1), [1, 4.5]);
      expect([few.minLevel, toGrid(few.levels)]).toEqual([
        1,
        [
          [1.5, 3.25],
          [1, 2.5],
        ],
      ]);
      const many = computeLevels(
        job,
        Float32Array.from({ length: 1300 }, (_, k) => k ** 2),
        [0, 1299 ** 2],
      );
      expect(
        computeMaxError(
          many.cumulativeFractions,
          Array.from({ length: 12 }, (_, cut) => (cut + 1) / 13),
        ),
      ).toBeLessThan(0.002);
    }));
});

test("klnmf's update is Lee and Seung's, and ends at a zero gradient", () =>
  checkForShapes(
    { rows: [1, 5], columns: [1, 12], rank: [1, 9] },
    async (job, random, { rows, columns, rank }) => {
      const cells = simulateStars(random, rows, columns);
      const [last, basis] = [rows, columns].map((count) =>
        tabulateDense(job, count, rank, () => 0.1 + random()),
      );
      const [phi, iterates] = [toGrid(basis), { last, ahead: await copyDense(job, last) }];
      const [center, shrinkage] = [0.6, 1.5];
      const step = (number) =>
        runDivergenceStep(
          job,
          iterates,
          gridToSparse(job, cells, true),
          basis,
          { center, shrinkage },
          number,
        );

      const expected = toGrid(last).map((vector, row) =>
        vector.map(
          (value, k) =>
            (value * sumOverRatings(cells[row], (y, i) => (phi[i][k] * y) / computeDot(vector, phi[i])) +
              shrinkage * center) /
            (sumOverRatings(cells[row], (_, i) => phi[i][k]) + shrinkage),
        ),
      );
      await step(0);
      expect(computeMaxError(toGrid(last), expected)).toBeLessThan(1e-5);

      for (let number = 1; number < 150; number++) await step(number);
      const divergence = (a, b) => a * Math.log(a / b) - a + b;
      const objective = (row) => (vector) =>
        sumOverRatings(cells[row], (y, i) => divergence(y, computeDot(vector, phi[i]))) +
        shrinkage * sumNumbers(vector.map((value) => divergence(center, value)));
      expect(
        getMaxAbs(toGrid(last).map((vector, row) => estimateGradient(objective(row), vector))),
      ).toBeLessThan(1e-3);
    },
  ));

describe('bayesian', () => {
  const DRAWS = 20_000;

  /** Draws a precision and then a vector, for many copies of one row. */
  async function drawRows(job, random, entries, shape, rate) {
    const [ratings, offsets, otherPrecisions] = createGrid(3, entries, () => 0.5 + random());
    const basis = createRandomDense(job, random, entries, 3);
    const [current, center] = [createRandomDense(job, random, 1, 3), createRandomDense(job, random, 1, 3)];
    const sparseRatings = gridToSparse(job, Array(DRAWS).fill(ratings), true);
    const [x, z] = [await repeatRow(job, current, DRAWS), await repeatRow(job, center, DRAWS)];
    const [weights, targets] = [0, 1].map(() => job.array(Float32Array, DRAWS * entries));
    const precisions = job.array(Float32Array, DRAWS);
    const fixedInputs = { basis, offsets: job.copy(Float32Array, offsets) };
    await job.run(
      'perturbRows',
      { count: DRAWS, work: 1e7 },
      ...[
        precisions,
        weights,
        targets,
        z.data,
        3,
        z.stride,
        sparseRatings.rowOffsets,
        sparseRatings.indices,
        sparseRatings.values,
        x.data,
      ],
      ...[basis.data, fixedInputs.offsets, job.copy(Float32Array, otherPrecisions), shape, rate, 1, 2],
    );
    await solveRows(job, z, sparseRatings, { ...fixedInputs, weights, targets });
    const residuals = ratings.map((rating, e) => rating - offsets[e]);
    const [phi, [vector], [prior]] = [basis, current, center].map(toGrid);
    return {
      samples: toGrid(z),
      precisions: [...precisions],
      residuals,
      otherPrecisions,
      phi,
      vector,
      prior,
    };
  }

  test.each([2, 9])("a perturbed solve of %d ratings has the posterior's mean and covariance", (entries) =>
    runInJob(async (job) => {
      // Such a strong prior holds the precision at 2.
      const { samples, residuals, otherPrecisions, phi, prior } = await drawRows(
        job,
        createTestRandom(1),
        entries,
        2e8,
        1e8,
      );
      const weighted = transposeGrid(phi.map((row, e) => row.map((value) => 2 * otherPrecisions[e] * value)));
      const precision = multiplyGrids(weighted, phi).map((row, k) => row.with(k, row[k] + 1));
      const center = solveLinearSystem(
        precision,
        weighted.map((row, k) => prior[k] + computeDot(row, residuals)),
      );
      expect(computeMaxError(transposeGrid(samples).map(computeMean), center)).toBeLessThan(0.015);
      expect(computeMaxError(computeCovariance(samples), invertGrid(precision))).toBeLessThan(0.015);
    }),
  );

  test("a noise precision has its gamma posterior's mean and variance", () =>
    runInJob(async (job) => {
      const { precisions, residuals, otherPrecisions, phi, vector } = await drawRows(
        job,
        createTestRandom(2),
        6,
        5,
        3,
      );
      const rate =
        3 +
        computeDot(
          otherPrecisions,
          residuals.map((value, e) => (value - computeDot(vector, phi[e])) ** 2),
        ) /
          2;
      expect((computeMean(precisions) * rate) / 8).toBeCloseTo(1, 1.7);
      expect((computeCovariance(precisions.map((value) => [value]))[0][0] * rate ** 2) / 8).toBeCloseTo(1, 1);
    }));

  test("the prior's draws have the moments of the normal-Wishart posterior", () =>
    runInJob(async (job) => {
      const [count, random] = [12, createTestRandom(3)];
      const [features, vectors] = [createRandomDense(job, random, count, 4), createDense(job, count, 3)];
      for (let row = 0; row < count; row++) {
        const shared = 3 * random() + features.data[4 * row];
        vectors.data.set([shared, shared + random(), random()], 4 * row);
      }
      const evidence = { features, vectors, count, featureGram: await computeGram(job, features) };
      const [f, w] = [toGrid(features), toGrid(vectors)];
      const spread = invertGrid(
        multiplyGrids(transposeGrid(f), f).map((row, k) => row.with(k, row[k] + (k < 2 ? 4 : 1))),
      );
      const slopes = multiplyGrids(spread, multiplyGrids(transposeGrid(f), w));
      const [totalScatter, explained] = [
        multiplyGrids(transposeGrid(w), w),
        multiplyGrids(transposeGrid(w), multiplyGrids(f, slopes)),
      ];
      const sigma = createGrid(
        3,
        3,
        (i, j) => (totalScatter[i][j] - explained[i][j] + (i === j ? 3 : 0)) / count,
      );

      const [sigmas, draws, source] = [[], [], randomLcg(1)];
      for (let draw = 0; draw < 4000; draw++) {
        const prior = await samplePrior(job, evidence, 4, source);
        const [root, slopes] = [toGrid(prior.root), toGrid(prior.slopes)];
        sigmas.push(multiplyGrids(transposeGrid(root), root).flat());
        draws.push(multiplyGrids(slopes, root).flat());
        job.release(prior);
      }
      expect(computeMaxError(transposeGrid(sigmas).map(computeMean), sigma) / getMaxAbs(sigma)).toBeLessThan(
        0.03,
      );
      expect(computeMaxError(transposeGrid(draws).map(computeMean), slopes)).toBeLessThan(0.05);
      const kronecker = createGrid(
        12,
        12,
        (a, b) => spread[Math.floor(a / 3)][Math.floor(b / 3)] * sigma[a % 3][b % 3],
      );
      expect(computeMaxError(computeCovariance(draws), kronecker) / getMaxAbs(kronecker)).toBeLessThan(0.08);
    }));
});

test("no shift of weight between two members lowers the blend's error", () =>
  checkForShapes({ count: [1, 8] }, async (_, random, { count }) => {
    const common = createGrid(1, 40, () => random() - 0.5)[0];
    const errors = createGrid(count, 40, (member, e) => common[e] * (1 + member / 20) + (random() - 0.5) / 3);
    const meanSquare = (weights) =>
      computeMean(transposeGrid(errors).map((row) => computeDot(row, weights) ** 2));
    const blend = solveBlendWeights(
      errors.map((x) => errors.map((y) => computeDot(x, y) / 40)),
      count,
    );
    expect(sumNumbers(blend.weights)).toBeCloseTo(1, 12);
    expect(Math.min(...blend.weights)).toBeGreaterThanOrEqual(0);
    expect(blend.meanSquare).toBeCloseTo(meanSquare(blend.weights), 10);
    const slopes = estimateGradient(meanSquare, blend.weights);
    expect(Math.max(...slopes.filter((_, k) => blend.weights[k] > 0)) - Math.min(...slopes)).toBeLessThan(
      1e-6,
    );
  }));
