import type { Job } from '../runtime/job.ts';
import type { Dense } from './matrix.ts';
import { getCell, createIdentity64, tabulateDense, toDense64, type Dense64 } from './dense64.ts';

async function decompose(job: Job, matrix: Dense64, vectors?: Dense64): Promise<Float64Array> {
  const { rows: size, stride, data } = toDense64(job, matrix);
  const diagonal = job.array(Float64Array, size);
  const offDiagonal = job.array(Float64Array, size);
  let largest = 0;
  for (let i = 0; i < size; i++) largest = Math.max(largest, Math.abs(getCell(matrix, i, i)));
  const workload = { count: size, work: 20 * size ** 3, serial: true, scratch: 8 * size };
  await job.run('tridiagonalize', workload, diagonal, offDiagonal, vectors?.data, data, stride, size);
  await job.run('diagonalize', workload, diagonal, offDiagonal, vectors?.data, stride, size, 1e-13 * largest);
  return diagonal;
}

/** The eigenvalues of a positive semidefinite matrix, largest first. */
export function computeEigenvalues(job: Job, matrix: Dense64): Promise<number[]> {
  return job.withChildScope(async (job) => [...(await decompose(job, matrix))].sort((a, b) => b - a));
}

/** Its `count` largest eigenvalues, and their eigenvectors as columns. */
export function computeEigenpairs(
  job: Job,
  matrix: Dense64,
  count: number,
): Promise<{ values: number[]; vectors: Dense }> {
  return job.withChildScope(async (job) => {
    const rows = createIdentity64(job, matrix.rows);
    const values = await decompose(job, matrix, rows);
    const order = [...values.keys()].sort((a, b) => values[b] - values[a]).slice(0, count);
    return {
      values: order.map((index) => values[index]),
      vectors: tabulateDense(job, matrix.rows, order.length, (i, j) => getCell(rows, order[j], i)),
    };
  });
}
