import { expect, test } from 'vitest';
import { buildSparse } from '../../src/linalg/build-sparse.ts';
import { createDense, sliceSparse } from '../../src/linalg/matrix.ts';
import { tabulateDense, transposeDense } from '../../src/linalg/dense64.ts';
import { scaleEntries } from '../../src/linalg/sparse-rows.ts';
import { addGatheredProduct, addSparseProduct, multiplyWide } from '../../src/linalg/wide-products.ts';
import { addColumns, createWideDense } from '../../src/linalg/wide.ts';
import {
  computeMaxError,
  transposeGrid,
  checkForShapes,
  createGrid,
  toGrid,
  createRandomDense,
  gridToSparse,
  multiplyGrids,
} from '../support/job.ts';

const createCells = (random, rows, columns, weighted) =>
  createGrid(rows, columns, () => (random() < 0.3 ? (weighted ? 0.1 + random() : 1) : 0));

test('wideProduct is a sparse times a dense matrix', () =>
  checkForShapes(
    { rows: [1, 20], depth: [1, 40], columns: [1, 900], weighted: [0, 1] },
    async (job, random, { rows, depth, columns, weighted }) => {
      const cells = createCells(random, rows, depth, weighted);
      const x = createRandomDense(job, random, depth, columns);
      const product = await multiplyWide(job, gridToSparse(job, cells, weighted > 0), x);
      expect(computeMaxError(toGrid(product), multiplyGrids(cells, toGrid(x)))).toBeLessThan(1e-4);
    },
  ));

test('addColumns scales columns and adds them at their places', () =>
  checkForShapes(
    { rows: [1, 40], columns: [1, 400], flipped: [0, 1], mapped: [0, 1] },
    async (job, random, { rows, columns, flipped, mapped }) => {
      const x = createRandomDense(job, random, rows, columns);
      const out = createRandomDense(job, random, rows, 2 * columns);
      const scales = mapped
        ? job
            .array(Float32Array, columns)
            .fill(3)
            .fill(-2, columns >> 1)
        : undefined;
      const targetColumns = mapped
        ? job.copy(Uint32Array, createGrid(1, columns, (_, j) => 2 * (columns - 1 - j))[0])
        : undefined;
      const expected = toGrid(out);
      for (const [i, row] of toGrid(x).entries())
        for (const [j, value] of row.entries())
          expected[i][targetColumns?.[j] ?? j] += 0.5 * (scales?.[j] ?? 1) * value;
      await addColumns(job, out, flipped ? transposeDense(job, x) : x, 0.5, {
        transposed: flipped > 0,
        scales,
        targetColumns,
      });
      expect(computeMaxError(toGrid(out), expected)).toBeLessThan(1e-5);
    },
  ));

test('addSparseProduct multiplies a dense matrix, or one that buildSparse sums, by a sparse one', () =>
  checkForShapes(
    { rows: [1, 20], depth: [1, 40], columns: [1, 50], weighted: [0, 1] },
    async (job, random, { rows, depth, columns, weighted }) => {
      const [left, right] = [
        createCells(random, rows, depth, true),
        createCells(random, depth, columns, weighted),
      ];
      const inHalves = buildSparse(job, rows, depth, (row, add) => {
        for (const [column, value] of [...left[row].entries(), ...left[row].entries()])
          if (value) add(column, value / 2);
      });
      expect(inHalves.indices).toHaveLength(left.flat().filter(Boolean).length);
      const out = createDense(job, rows, columns);
      await addSparseProduct(job, out, inHalves, gridToSparse(job, right, weighted > 0), -2);
      const expected = multiplyGrids(left, right).map((row) => row.map((value) => -2 * value));
      expect(computeMaxError(toGrid(out), expected)).toBeLessThan(1e-4);
      const fullMatrix = tabulateDense(job, rows, depth, (i, j) => left[i][j]);
      await addSparseProduct(job, out, fullMatrix, gridToSparse(job, right, weighted > 0), 2);
      expect(
        computeMaxError(
          toGrid(out),
          createGrid(rows, columns, () => 0),
        ),
      ).toBeLessThan(1e-4);
    },
  ));

test('addGathered adds a plain product, with the bits of addSparseProduct', () =>
  checkForShapes(
    { rows: [1, 40], depth: [1, 40], columns: [1, 150] },
    async (job, random, { rows, depth, columns }) => {
      const [left, right] = [
        createCells(random, rows, depth, true),
        createCells(random, depth, columns, true),
      ];
      const before = createGrid(rows, columns, random);
      const [gathered, scattered] = [0, 1].map(() =>
        tabulateDense(job, rows, columns, (i, j) => before[i][j]),
      );
      const x = tabulateDense(job, rows, depth, (i, j) => left[i][j]);
      await addGatheredProduct(job, gathered, x, gridToSparse(job, transposeGrid(right), true), 0.3);
      await addSparseProduct(job, scattered, x, gridToSparse(job, right, true), 0.3);
      const expected = multiplyGrids(left, right).map((row, i) =>
        row.map((sum, j) => before[i][j] + 0.3 * sum),
      );
      expect(computeMaxError(toGrid(gathered), expected)).toBeLessThan(1e-4);
      expect(gathered.data).toEqual(scattered.data);
    },
  ));

test('wideZeros clears memory that was used before', () =>
  checkForShapes({ rows: [1, 20], columns: [1, 9000] }, async (job, _, { rows, columns }) => {
    const used = createDense(job, rows, columns);
    used.data.fill(1);
    job.release(used);
    const { data } = await createWideDense(job, rows, columns);
    expect([data.byteOffset, data.length]).toEqual([used.data.byteOffset, used.data.length]);
    expect(data.some(Boolean)).toBe(false);
  }));

test('scaleEntries scales some rows by row and by column', () =>
  checkForShapes(
    { rows: [2, 20], columns: [1, 40], weighted: [0, 1] },
    async (job, random, { rows, columns, weighted }) => {
      const cells = createCells(random, rows, columns, weighted);
      const [down, across] = [rows - 1, columns].map((length) =>
        job.copy(Float32Array, Array.from({ length }, random)),
      );
      const scaled = await scaleEntries(
        job,
        sliceSparse(gridToSparse(job, cells, weighted > 0), 1, rows),
        down,
        across,
      );
      const expected = cells.slice(1).map((line, i) => line.map((value, j) => value * down[i] * across[j]));
      const fullMatrix = await multiplyWide(
        job,
        scaled,
        tabulateDense(job, columns, columns, (i, j) => Number(i === j)),
      );
      expect(computeMaxError(toGrid(fullMatrix), expected)).toBeLessThan(1e-5);
    },
  ));
