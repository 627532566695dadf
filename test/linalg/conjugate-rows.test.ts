import { expect, test } from 'vitest';
import { runConjugateGradient } from '../../src/linalg/conjugate-rows.ts';
import {
  computeMaxError,
  computeDot,
  checkForShapes,
  createGrid,
  toGrid,
  createRandomDense,
  solveLinearSystem,
  gridToSparse,
} from '../support/job.ts';

function randomProblem(job, random, { rows, columns, rank, weighted }) {
  const density = Array.from({ length: rows }, () => (random() < 0.2 ? 0 : random()));
  const cells = createGrid(rows, columns, (i) =>
    random() < density[i] ? (weighted ? 0.1 + random() : 1) : 0,
  );
  const basis = createRandomDense(job, random, columns, rank);
  const diagonal = Array.from({ length: rank }, () => 1 + 5 * random());
  const typical = diagonal.map(() => random());
  const weight = 3 * random();
  const y = toGrid(basis);
  const systems = cells.map((row) => ({
    matrix: createGrid(rank, rank, (k, l) =>
      row.reduce((sum, cell, i) => sum + weight * cell * y[i][k] * y[i][l], k === l ? diagonal[k] : 0),
    ),
    vector: diagonal.map((_, k) =>
      row.reduce((sum, cell, i) => sum + (cell ? (1 + weight * cell) * y[i][k] : 0), 0),
    ),
    entries: row.filter(Boolean).length,
  }));
  return {
    pattern: gridToSparse(job, cells, weighted),
    problem: { basis, diagonal, typical, weight },
    systems,
  };
}

const shapes = { rows: [1, 20], columns: [1, 200], rank: [1, 40], weighted: [0, 1] };

test('with enough steps, conjugateRows solves each row', () =>
  checkForShapes(shapes, async (job, random, sizes) => {
    const { pattern, problem, systems } = randomProblem(job, random, sizes);
    const vectors = createRandomDense(job, random, sizes.rows, sizes.rank);
    await runConjugateGradient(job, vectors, pattern, { ...problem, steps: 200, tolerance: 1e-6 });
    const expected = systems.map(({ matrix, vector }) => solveLinearSystem(matrix, vector));
    expect(computeMaxError(toGrid(vectors), expected)).toBeLessThan(1e-4);
  }));

test('a few steps are those of plain preconditioned conjugate gradient', () =>
  checkForShapes({ ...shapes, steps: [1, 3] }, async (job, random, sizes) => {
    const { pattern, problem, systems } = randomProblem(job, random, sizes);
    const vectors = createRandomDense(job, random, sizes.rows, sizes.rank);
    const expected = toGrid(vectors).map((x, row) => {
      const { matrix, vector, entries } = systems[row];
      if (entries === 0) return x.map(() => 0);
      let [direction, previous] = [x, Infinity];
      for (let step = 0; step < Math.min(sizes.steps, sizes.rank); step++) {
        const residual = vector.map((value, k) => value - computeDot(matrix[k], x));
        const scaled = residual.map(
          (value, k) => value / (problem.diagonal[k] + entries * problem.typical[k]),
        );
        const size = computeDot(residual, scaled);
        direction = scaled.map((value, k) => value + (size / previous) * direction[k]);
        const image = matrix.map((line) => computeDot(line, direction));
        x = x.map((value, k) => value + (size / computeDot(direction, image)) * direction[k]);
        previous = size;
      }
      return x;
    });
    await runConjugateGradient(job, vectors, pattern, { ...problem, steps: sizes.steps, tolerance: 1e-6 });
    expect(computeMaxError(toGrid(vectors), expected)).toBeLessThan(1e-4);
  }));

test('dampCounts is log₂(1 + count / typical), and 0 below 0', () =>
  checkForShapes({ count: [1, 100], typical: [1, 500] }, async (job, random, { count, typical }) => {
    const counts = job.array(Float32Array, count).map(() => 1000 * random() - 100);
    const out = job.array(Float32Array, count);
    await job.run('dampCounts', { count, work: 1e6 }, out, job.copy(Float32Array, counts), typical);
    const expected = counts.map((value) => Math.log2(1 + Math.max(0, value) / typical));
    expect(computeMaxError(out, expected)).toBeLessThan(1e-5);
  }));
