/** Runs kernels and models in the test's own thread, and moves matrices to and from plain arrays. */
import { readFileSync } from 'node:fs';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import fc from 'fast-check';
import { Job } from '../../src/runtime/job.ts';
import { Pool } from '../../src/runtime/pool.ts';
import { fullComponents } from '../../src/worker/builds/full-components.ts';
import { getCell, tabulateDense } from '../../src/linalg/dense64.ts';

export const kernels = new WebAssembly.Module(
  readFileSync(new URL('../../build/kernels.wasm', import.meta.url)),
);
export const pool = new Pool(kernels);

export async function runInJob(step, on = pool) {
  const job = new Job({
    engine: fullComponents,
    pool: on,
    threads: on.threadCount,
    canceled: false,
    nextTurn: setImmediate,
  });
  try {
    return await step(job);
  } finally {
    job.close();
  }
}

const FOLLOW = `import('tsx/esm/api')
  .then(({ tsImport }) => tsImport('./src/runtime/pool.ts', process.cwd() + '/'))
  .then(({ joinPool }) => joinPool(require('node:worker_threads').workerData)(0))`;

/** `runInJob` on a pool of its own, once all its threads have started. */
export async function runOnThreads(count, step) {
  const own = new Pool(kernels);
  const threads = Array.from(
    { length: count - 1 },
    () => new Worker(FOLLOW, { eval: true, workerData: own.addThread(async () => {}).init }),
  );
  try {
    while (own.runningThreadCount < count) await setTimeout(10);
    return await runInJob(step, own);
  } finally {
    await Promise.all(threads.map((thread) => thread.terminate()));
  }
}

/** Seeded uniform numbers in [0, 1). */
export function createTestRandom(seed) {
  let state = seed >>> 0;
  return () => {
    state = (Math.imul(state, 747796405) + 2891336453) >>> 0;
    const word = Math.imul((state >>> ((state >>> 28) + 4)) ^ state, 277803737);
    return (((word >>> 22) ^ word) >>> 0) / 2 ** 32;
  };
}

/** A seeded property test. `check(job, random, sizes)` gets one size from each `[min, max]` of `ranges`. */
export function checkForShapes(ranges, check, numRuns = 40) {
  const sizes = fc.record(
    Object.fromEntries(Object.entries(ranges).map(([name, [min, max]]) => [name, fc.integer({ min, max })])),
  );
  const property = fc.asyncProperty(sizes, fc.nat(), async (sizes, seed) => {
    await runInJob((job) => check(job, createTestRandom(seed), sizes));
  });
  return fc.assert(property, { seed: 1, numRuns, endOnFailure: true });
}

export const createGrid = (rows, columns, value) =>
  Array.from({ length: rows }, (_, i) => Array.from({ length: columns }, (_, j) => value(i, j)));

export const toGrid = (matrix) => createGrid(matrix.rows, matrix.columns, (i, j) => getCell(matrix, i, j));

export const createRandomDense = (job, random, rows, columns) =>
  tabulateDense(job, rows, columns, () => 2 * random() - 1);

/** A sparse matrix of the nonzero cells of a grid. */
export function gridToSparse(job, cells, withValues = false) {
  const entries = cells.map((row) => [...row.entries()].filter(([, value]) => value !== 0));
  const rowOffsets = job.array(Uint32Array, cells.length + 1);
  for (const [i, row] of entries.entries()) rowOffsets[i + 1] = rowOffsets[i] + row.length;
  const part = (Type, index) =>
    job.copy(
      Type,
      entries.flat().map((entry) => entry[index]),
    );
  return {
    rows: cells.length,
    columns: cells[0].length,
    rowOffsets,
    indices: part(Uint32Array, 0),
    values: withValues ? part(Float32Array, 1) : undefined,
  };
}

export const computeDot = (x, y) => x.reduce((sum, value, k) => sum + value * y[k], 0);
export const transposeGrid = (a) => createGrid(a[0].length, a.length, (i, j) => a[j][i]);

export function multiplyGrids(a, b) {
  const columns = transposeGrid(b);
  return a.map((row) => columns.map((column) => computeDot(row, column)));
}

/** Solves Ax = b by Gauss-Jordan elimination. A is positive definite. */
export function solveLinearSystem(a, b) {
  const rows = a.map((row, i) => [...row, b[i]]);
  for (const [k, pivot] of rows.entries()) {
    for (const row of rows.filter((row) => row !== pivot)) {
      const factor = row[k] / pivot[k];
      for (let j = k; j < row.length; j++) row[j] -= factor * pivot[j];
    }
  }
  return rows.map((row, k) => row.at(-1) / row[k]);
}

/** The largest difference between two grids or lists of numbers; NaN if any is, or if their sizes differ. */
export function computeMaxError(a, b) {
  const [x, y] = [[...a].flat(), [...b].flat()];
  return x.length === y.length
    ? x.reduce((most, value, k) => Math.max(most, Math.abs(value - y[k])), 0)
    : NaN;
}
