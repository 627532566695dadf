/** Small float64 matrices, about rank × rank, and their Cholesky factors. */
import type { Job } from '../runtime/job.ts';
import { createDense, roundUp, type Dense } from './matrix.ts';
import type { Scope } from '../runtime/scope.ts';

/** Row-major, with a stride that is a multiple of 4. */
export interface Dense64 {
  rows: number;
  columns: number;
  stride: number;
  data: Float64Array;
}

/** A matrix of zeros, or of `value(i, j)`. */
export function createDense64(
  scope: Scope,
  rows: number,
  columns: number,
  value?: (i: number, j: number) => number,
): Dense64 {
  const stride = roundUp(columns);
  const data = scope.array(Float64Array, roundUp(rows) * stride);
  if (value)
    for (let i = 0; i < rows; i++) for (let j = 0; j < columns; j++) data[i * stride + j] = value(i, j);
  return { rows, columns, stride, data };
}

/** A float32 matrix of `value(i, j)`. It is filled in JavaScript, so keep it small. */
export function tabulateDense(
  scope: Scope,
  rows: number,
  columns: number,
  value: (i: number, j: number) => number,
): Dense {
  const out = createDense(scope, rows, columns);
  for (let i = 0; i < rows; i++) for (let j = 0; j < columns; j++) out.data[i * out.stride + j] = value(i, j);
  return out;
}

export const getCell = (matrix: Dense64 | Dense, i: number, j: number): number =>
  matrix.data[i * matrix.stride + j];

export const toDense = (scope: Scope, matrix: Dense64): Dense =>
  tabulateDense(scope, matrix.rows, matrix.columns, (i, j) => getCell(matrix, i, j));

export const toDense64 = (scope: Scope, matrix: Dense64 | Dense): Dense64 =>
  createDense64(scope, matrix.rows, matrix.columns, (i, j) => getCell(matrix, i, j));

export const createIdentity64 = (scope: Scope, size: number): Dense64 =>
  createDense64(scope, size, size, (i, j) => Number(i === j));

/**
 * U with A = UᵀU; only its upper triangle has meaning. A row whose squared pivot is not above its entry in `limits`
 * (or 0) depends on the rows before it: it becomes zero, and solves give 0 there.
 */
export async function factorCholesky(
  job: Job,
  matrix: Dense64,
  limits?: ArrayLike<number>,
): Promise<Dense64> {
  const factor = { ...matrix, data: job.copy(Float64Array, matrix.data) };
  const workload = { count: matrix.rows, work: matrix.rows ** 3, serial: true };
  const pivotLimits = limits && job.copy(Float64Array, limits);
  await job.run('cholesky', workload, factor.data, factor.stride, 0, pivotLimits);
  return factor;
}

async function substitute(job: Job, factor: Dense64, x: Dense64, substitutesBack: boolean): Promise<Dense64> {
  const workload = { count: x.rows, work: 8 * x.rows * factor.rows ** 2 };
  await job.run('substituteRows', workload, x.data, factor.data, factor.stride, factor.rows, substitutesBack);
  return x;
}

/** Replaces each row b of `x` by A⁻¹b, given A's factor. */
export const solveCholesky = (job: Job, factor: Dense64, x: Dense64): Promise<Dense64> =>
  substitute(job, factor, x, true);

/** A⁻¹, given its factor. */
export const invertCholesky = (job: Job, factor: Dense64): Promise<Dense64> =>
  solveCholesky(job, factor, createIdentity64(job, factor.rows));

/** T = U⁻¹, so that TᵀAT = I: substituting b = Tz turns bᵀAb into ‖z‖². */
export async function computeWhitening(job: Job, factor: Dense64): Promise<Dense> {
  return toDense(job, await substitute(job, factor, createIdentity64(job, factor.rows), false));
}

export const transposeDense = (scope: Scope, matrix: Dense): Dense =>
  tabulateDense(scope, matrix.columns, matrix.rows, (i, j) => getCell(matrix, j, i));
