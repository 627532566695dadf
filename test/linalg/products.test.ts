import { expect, test, vi } from 'vitest';
import { computeCrossProduct, computeGram } from '../../src/linalg/cross-product.ts';
import { addProduct, dotEntries, multiplyDense, multiplySparse } from '../../src/linalg/products.ts';
import { fillUniform } from '../../src/linalg/random.ts';
import { createDense } from '../../src/linalg/matrix.ts';
import { multiplyBanded } from '../../src/linalg/banded.ts';
import { tabulateDense } from '../../src/linalg/dense64.ts';
import {
  gatherRows,
  dotRows,
  computeRowMeans,
  scaleColumns,
  scaleRows,
  appendColumns,
} from '../../src/linalg/rows.ts';
import { transpose } from '../../src/linalg/transpose.ts';
import {
  computeMaxError,
  computeDot,
  transposeGrid,
  checkForShapes,
  createGrid,
  toGrid,
  pool,
  createTestRandom,
  createRandomDense,
  gridToSparse,
  multiplyGrids,
  runInJob,
} from '../support/job.ts';

const getPadding = ({ data, stride, columns }) => data.filter((_, cell) => cell % stride >= columns);

test.each([false, true])('sparse × dense, with values: %s', (valued) =>
  checkForShapes(
    { rows: [1, 30], inner: [1, 50], rank: [1, 75] },
    async (job, random, { rows, inner, rank }) => {
      const cells = createGrid(rows, inner, () => (random() < 0.3 ? (valued ? random() - 2 : 1) : 0));
      const x = createRandomDense(job, random, inner, rank);
      const out = await multiplySparse(job, gridToSparse(job, cells, valued), x);
      expect(computeMaxError(toGrid(out), multiplyGrids(cells, toGrid(x)))).toBeLessThan(1e-4);
      expect(getPadding(out).every((value) => value === 0)).toBe(true);
    },
    80,
  ),
);

test('dense × dense, set and added', () =>
  checkForShapes(
    { rows: [1, 30], inner: [1, 260], columns: [1, 70] },
    async (job, random, { rows, inner, columns }) => {
      const [a, b] = [
        createRandomDense(job, random, rows, inner),
        createRandomDense(job, random, inner, columns),
      ];
      const expected = multiplyGrids(toGrid(a), toGrid(b));
      const out = await multiplyDense(job, a, b);
      expect(computeMaxError(toGrid(out), expected)).toBeLessThan(1e-4);
      await addProduct(job, out, a, b, -3);
      expect(
        computeMaxError(
          toGrid(out),
          expected.flat().map((value) => -2 * value),
        ),
      ).toBeLessThan(1e-3);
      expect(getPadding(out).every((value) => value === 0)).toBe(true);
    },
  ));

test('cross products and Gram matrices', () =>
  checkForShapes(
    { rows: [1, 900], left: [1, 35], right: [1, 35] },
    async (job, random, { rows, left, right }) => {
      const [a, b] = [
        createRandomDense(job, random, rows, left),
        createRandomDense(job, random, rows, right),
      ];
      expect(
        computeMaxError(
          toGrid(await computeCrossProduct(job, a, b)),
          multiplyGrids(transposeGrid(toGrid(a)), toGrid(b)),
        ),
      ).toBeLessThan(1e-3);
      expect(
        computeMaxError(
          toGrid(await computeGram(job, a)),
          multiplyGrids(transposeGrid(toGrid(a)), toGrid(a)),
        ),
      ).toBeLessThan(1e-3);
    },
  ));

test('row operations', () =>
  checkForShapes({ rows: [1, 30], rank: [1, 19] }, async (job, random, { rows, rank }) => {
    const [a, b] = [createRandomDense(job, random, rows, rank), createRandomDense(job, random, rows, rank)];
    const [x, y] = [toGrid(a), toGrid(b)];
    const dots = await dotRows(job, a, b);
    expect(
      computeMaxError(
        dots,
        x.map((row, i) => computeDot(row, y[i])),
      ),
    ).toBeLessThan(1e-5);
    expect(
      computeMaxError(
        toGrid(await scaleRows(job, a, dots)),
        createGrid(rows, rank, (i, j) => x[i][j] * dots[i]),
      ),
    ).toBeLessThan(1e-5);
    expect(toGrid(await appendColumns(job, a, 1, dots))).toEqual(x.map((row, i) => [...row, 1, dots[i]]));
    expect(toGrid(await gatherRows(job, a, [rows - 1, 0, 0]))).toEqual([x.at(-1), x[0], x[0]]);

    const cells = createGrid(rows, rows, () => Number(random() < 0.4));
    const pattern = gridToSparse(job, cells);
    const expected = cells.map((row, i) => row.flatMap((cell, j) => (cell ? [computeDot(x[i], y[j])] : [])));
    expect(computeMaxError(await dotEntries(job, pattern, a, b), expected)).toBeLessThan(1e-5);
    const counts = cells.map(() => Math.floor(1000 * random()));
    const means = cells.map((row) => computeDot(row, counts) / Math.max(1, computeDot(row, row)));
    expect([...(await computeRowMeans(job, pattern, job.copy(Uint32Array, counts)))]).toEqual(means);
  }));

test('the sparse transpose, in one chunk and in several', () =>
  checkForShapes(
    { rows: [1, 700], columns: [1, 500] },
    async (job, random, { rows, columns }) => {
      const cells = createGrid(rows, columns, (i) =>
        i % 7 > 0 && random() < 0.8 ? 1 + Math.floor(9 * random()) : 0,
      );
      const [actual, expected] = [
        await transpose(job, gridToSparse(job, cells, true)),
        gridToSparse(job, transposeGrid(cells), true),
      ];
      for (const part of ['rowOffsets', 'indices', 'values'])
        expect(computeMaxError(actual[part], expected[part])).toBe(0);
    },
    12,
  ));

test('uniform numbers fill their range, and differ by seed and stream', () =>
  runInJob(async (job) => {
    const draw = async (seed, stream) =>
      toGrid(await fillUniform(job, createDense(job, 2000, 5), -1, 3, seed, stream)).flat();
    const values = await draw(1, 0);
    for (const low of [-1, 0, 1, 2])
      expect(values.filter((value) => Math.floor(value) === low).length / 1e4).toBeCloseTo(0.25, 1);
    expect(await draw(1, 0)).toEqual(values);
    expect(await draw(1, 1)).not.toEqual(values);
    expect(await draw(2, 0)).not.toEqual(values);
  }));

test('sparse × dense, band by band, when the dense matrix is large', () =>
  runInJob(async (job) => {
    const random = createTestRandom(1);
    const x = await fillUniform(job, createDense(job, 130_000, 30), -1, 1, 1, 0);
    const cells = [0.02, 0, 0.0001, 0.01].map((density) =>
      Array.from({ length: x.rows }, () => (random() < density ? random() : 0)),
    );
    const expected = createGrid(4, 30, (i, j) =>
      cells[i].reduce((sum, cell, k) => sum + cell * x.data[k * x.stride + j], 0),
    );
    const ran = vi.spyOn(pool, 'runBlocks');
    expect(
      computeMaxError(toGrid(await multiplySparse(job, gridToSparse(job, cells, true), x)), expected),
    ).toBeLessThan(1e-3);
    expect(ran.mock.calls.map(([{ kernel }]) => kernel)).toContain('cutRows');
    ran.mockRestore();
  }));

test('a product with a banded matrix, and scaled columns', () =>
  checkForShapes(
    { rows: [1, 30], size: [1, 80], band: [0, 80] },
    async (job, random, { rows, size, band }) => {
      const a = createRandomDense(job, random, rows, size);
      const b = tabulateDense(job, size, size, (i, j) => (j >= i && j - i <= band ? random() : 0));
      expect(
        computeMaxError(toGrid(await multiplyBanded(job, a, b)), multiplyGrids(toGrid(a), toGrid(b))),
      ).toBeLessThan(1e-4);
      const factors = Array.from({ length: Math.min(band, size) }, random);
      const scaled = toGrid(a).map((row) => factors.map((factor, k) => factor * row[k]));
      expect(computeMaxError(toGrid(await scaleColumns(job, a, factors)), scaled)).toBeLessThan(1e-6);
    },
  ));
