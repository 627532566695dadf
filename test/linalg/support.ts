import { vi } from 'vitest';
import { tabulateDense } from '../../src/linalg/dense64.ts';
import { roundUp } from '../../src/linalg/matrix.ts';
import { mixScores } from '../../src/linalg/scores/mix.ts';
import { createProductScores } from '../../src/linalg/scores/scores.ts';
import { VectorIndex } from '../../src/linalg/scores/vector-index.ts';
import { Job } from '../../src/runtime/job.ts';
import { createGrid, createRandomDense, gridToSparse } from '../support/job.ts';

/** The same scores without their recipe, so that only the general path can read them. */
export const toOpaque = (scores) => ({ ...scores });

export const serializeTopK = ({ indices, scores }) => [indices.join(), scores.join()];

/** The result of `step`, and the names of the kernels that it ran. */
export async function recordKernels(step) {
  const spy = vi.spyOn(Job.prototype, 'run');
  try {
    return [await step(), spy.mock.calls.map(([kernel]) => kernel)];
  } finally {
    spy.mockRestore();
  }
}

/** The column vectors have very different norms, so that their bounds prune. */
export function createRandomProduct(job, random, rows, columns, rank) {
  const vectors = tabulateDense(job, columns, rank, (column) => (column % 7 ? 0.1 : 1) * (2 * random() - 1));
  return createProductScores(
    createRandomDense(job, random, rows, rank),
    new VectorIndex(job, columns, () => vectors),
  );
}

/** Mixes `primary` with random scores that have `extraColumns` more columns. */
export function createRandomMix(job, random, primary, extraColumns) {
  const columns = primary.columns + extraColumns;
  const gates = job.array(Float32Array, roundUp(columns));
  for (let column = 0; column < columns; column++)
    gates[column] = column >= primary.columns || column % 4 === 0 ? 1 : random();
  return mixScores(job, {
    primary,
    secondary: createRandomProduct(job, random, primary.rows, columns, 3),
    gates,
    topCounts: [10, 1],
    excluded: gridToSparse(
      job,
      createGrid(primary.rows, columns, () => Number(random() < 0.05)),
    ),
    usesPrimary: (row) => row % 5 !== 3,
    getCoefficients: (_, level) => [0.1 * level, level, 0.5],
  });
}
