import { expect, test } from 'vitest';
import { invertNegated, computeLowerGram, computeQuadraticForms } from '../../src/linalg/inverse.ts';
import { tabulateDense } from '../../src/linalg/dense64.ts';
import {
  computeMaxError,
  computeDot,
  transposeGrid,
  checkForShapes,
  createGrid,
  toGrid,
  gridToSparse,
  multiplyGrids,
  runInJob,
} from '../support/job.ts';

const ones = (random, rows, columns) => createGrid(rows, columns, () => Number(random() < 0.25));
const positives = (random, length) => Array.from({ length }, () => 0.5 + random());

/** S diag(weights) Sᵀ + diag(ridges). */
const plainGram = (cells, weights, ridges) =>
  multiplyGrids(
    cells.map((row) => row.map((cell, k) => cell * weights[k])),
    transposeGrid(cells),
  ).map((row, i) => row.map((value, j) => value + (i === j ? ridges[i] : 0)));

test('lowerGram fills the lower triangle of a weighted Gram matrix', () =>
  checkForShapes({ rows: [1, 50], columns: [1, 40] }, async (job, random, { rows, columns }) => {
    const cells = ones(random, rows, columns);
    const [weights, ridges] = [columns, rows].map((length) =>
      job.copy(Float32Array, positives(random, length)),
    );
    const gram = await computeLowerGram(
      job,
      gridToSparse(job, cells),
      gridToSparse(job, transposeGrid(cells)),
      weights,
      ridges,
    );
    const expected = plainGram(cells, weights, ridges).map((row, i) =>
      row.map((value, j) => (j <= i ? value : 0)),
    );
    expect(computeMaxError(toGrid(gram), expected)).toBeLessThan(1e-4);
  }));

test('invertNegated gives all of −A⁻¹ from the lower triangle, with clean padding', () =>
  checkForShapes(
    { size: [1, 230] },
    async (job, random, { size }) => {
      const a = plainGram(ones(random, size, 30), positives(random, 30), positives(random, size));
      const matrix = tabulateDense(job, size, size, (i, j) => (j <= i ? a[i][j] : 7));
      expect(await invertNegated(job, matrix)).toBe(true);
      const inverse = toGrid(matrix);
      expect(
        computeMaxError(
          multiplyGrids(a, inverse),
          createGrid(size, size, (i, j) => -Number(i === j)),
        ),
      ).toBeLessThan(2e-3);
      expect(computeMaxError(inverse, transposeGrid(inverse))).toBe(0);
      expect(matrix.data.every((value, at) => at % matrix.stride < size || value === 0)).toBe(true);
    },
    14,
  ));

test.each([0, 95, 96, 130])('invertNegated refuses a matrix with a negative pivot at %i', (place) =>
  runInJob(async (job) => {
    const matrix = tabulateDense(job, 131, 131, (i, j) => (i !== j ? 0 : i === place ? -1 : 1));
    expect(await invertNegated(job, matrix)).toBe(false);
  }),
);

test('quadraticForms gives xᵀAx for each sparse row', () =>
  checkForShapes({ rows: [1, 30], size: [1, 40] }, async (job, random, { rows, size }) => {
    const cells = ones(random, rows, size);
    const half = createGrid(size, size, () => random() - 0.5);
    const a = createGrid(size, size, (i, j) => half[i][j] + half[j][i]);
    const forms = await computeQuadraticForms(
      job,
      gridToSparse(job, cells),
      tabulateDense(job, size, size, (i, j) => a[i][j]),
    );
    expect(
      computeMaxError(
        forms,
        multiplyGrids(cells, a).map((row, r) => computeDot(row, cells[r])),
      ),
    ).toBeLessThan(1e-4);
  }));
