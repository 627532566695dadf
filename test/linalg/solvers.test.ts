import { expect, test } from 'vitest';
import { computeGram } from '../../src/linalg/cross-product.ts';
import { computeEigenvalues, computeEigenpairs } from '../../src/linalg/eigen.ts';
import { runHals } from '../../src/linalg/hals.ts';
import {
  getCell,
  factorCholesky,
  invertCholesky,
  createDense64,
  toDense,
  computeWhitening,
} from '../../src/linalg/dense64.ts';
import { solveRows } from '../../src/linalg/solve-rows.ts';
import {
  computeMaxError,
  computeDot,
  transposeGrid,
  checkForShapes,
  createGrid,
  toGrid,
  createRandomDense,
  solveLinearSystem,
  gridToSparse,
  multiplyGrids,
  runInJob,
} from '../support/job.ts';

const eye = (size) => createGrid(size, size, (i, j) => Number(i === j));

test('Cholesky inverts and whitens', () =>
  checkForShapes({ size: [1, 45] }, async (job, random, { size }) => {
    const matrix = await computeGram(job, createRandomDense(job, random, 2 * size + 3, size));
    const factor = await factorCholesky(job, matrix);
    expect(
      computeMaxError(multiplyGrids(toGrid(await invertCholesky(job, factor)), toGrid(matrix)), eye(size)),
    ).toBeLessThan(1e-9);
    const t = toGrid(await computeWhitening(job, factor));
    expect(
      computeMaxError(multiplyGrids(transposeGrid(t), multiplyGrids(toGrid(matrix), t)), eye(size)),
    ).toBeLessThan(1e-4);
  }));

test('Cholesky zeroes a row that depends on earlier ones', () =>
  runInJob(async (job) => {
    const columns = [
      [1, 0, 2],
      [2, 0, 4],
      [0, 3, 1],
    ];
    const factor = await factorCholesky(
      job,
      createDense64(job, 3, 3, (i, j) => computeDot(columns[i], columns[j])),
      [1e-9, 1e-9, 1e-9],
    );
    expect([0, 1, 2].map((k) => getCell(factor, k, k) > 0)).toEqual([true, false, true]);
  }));

test('eigenpairs, of singular matrices too', () =>
  checkForShapes({ size: [1, 50], rows: [1, 80] }, async (job, random, { size, rows }) => {
    const matrix = await computeGram(job, createRandomDense(job, random, rows, size));
    const { values, vectors } = await computeEigenpairs(job, matrix, size);
    const v = toGrid(vectors);
    expect(computeMaxError(multiplyGrids(transposeGrid(v), v), eye(size))).toBeLessThan(1e-5);
    expect(
      computeMaxError(
        multiplyGrids(toGrid(matrix), v),
        createGrid(size, size, (i, j) => v[i][j] * values[j]),
      ),
    ).toBeLessThan(1e-4);
    expect(values).toEqual(values.toSorted((a, b) => b - a));
    expect(computeMaxError(await computeEigenvalues(job, matrix), values)).toBeLessThan(1e-9);
  }));

test.each([false, true])('the batched solve, with weights, targets and offsets: %s', (full) =>
  checkForShapes({ size: [1, 40], columns: [1, 300] }, async (job, random, { size, columns }) => {
    // From empty rows to full ones, so that both the small and the large system are taken.
    const cells = [0, 0.01, 0.05, 0.2, 1].map((density) =>
      Array.from({ length: columns }, () => Number(random() < density)),
    );
    const pattern = gridToSparse(job, cells);
    const numbers = (length) => (full ? job.copy(Float32Array, Array.from({ length }, random)) : undefined);
    const [weights, targets, offsets] = [
      numbers(pattern.indices.length),
      numbers(pattern.indices.length),
      numbers(columns),
    ];
    const [weight, ridge, ridgePerEntry] = [random() < 0.2 ? 0 : random(), 0.5 + random(), 0.1 * random()];
    const basis = createRandomDense(job, random, columns, size);
    const vectors = createRandomDense(job, random, cells.length, size);
    const phi = toGrid(basis);

    const expected = toGrid(vectors).map((rhs, row) => {
      const [first, end] = pattern.rowOffsets.subarray(row, row + 2);
      const system = createGrid(size, size, (i, j) => (i === j ? ridge + ridgePerEntry * (end - first) : 0));
      for (let entry = first; entry < end; entry++) {
        const column = pattern.indices[entry];
        const a = weight * (weights?.[entry] ?? 1);
        for (const [i, value] of phi[column].entries()) {
          rhs[i] += (2 * (targets?.[entry] ?? 1) - a * (offsets?.[column] ?? 0)) * value;
          for (let j = 0; j < size; j++) system[i][j] += a * value * phi[column][j];
        }
      }
      return solveLinearSystem(system, rhs);
    });
    await solveRows(job, vectors, pattern, {
      basis,
      offsets,
      weight,
      weights,
      target: 2,
      targets,
      ridge,
      ridgePerEntry,
    });
    expect(computeMaxError(toGrid(vectors), expected)).toBeLessThan(3e-4);
  }),
);

test.each([true, false])('HALS sweeps, non-negative: %s', (nonNegative) =>
  checkForShapes(
    { rows: [1, 50], size: [1, 35], most: [1, 4] },
    async (job, random, { rows, size, most }) => {
      const squares = toDense(
        job,
        await computeGram(job, createRandomDense(job, random, 3 * size + 2, size)),
      );
      const [x, products] = [
        createRandomDense(job, random, rows, size),
        createRandomDense(job, random, rows, size),
      ];
      const [g, p, expected] = [toGrid(squares), toGrid(products), toGrid(x)];
      for (const [i, row] of expected.entries()) {
        for (let step = 0; step < most * size; step++) {
          const k = step % size;
          row[k] = Math.max(
            nonNegative ? 0 : -Infinity,
            row[k] + (p[i][k] - computeDot(g[k], row)) / g[k][k],
          );
        }
      }
      await runHals(job, x, products, squares, { maxSweeps: most, tolerance: 0, nonNegative });
      expect(computeMaxError(toGrid(x), expected)).toBeLessThan(1e-4);
    },
  ),
);
