import type { Job } from '../../runtime/job.ts';
import { countEntries, roundUp, sliceSparse, type Dense, type Sparse } from '../matrix.ts';
import { computeBatch } from './algebra.ts';
import type { Scores } from './recipe.ts';

/** The scores that one thread has at a time fit its cache. It takes full groups of rows, where memory allows. */
const BATCH = { scoresPerThread: 1 << 18, rowGroup: 16, maxScores: 1 << 23 };

/** The number of rows to compute at a time. */
export function getBatchSize({ threads }: Job, columns: number): number {
  const preferred = threads * roundUp(BATCH.scoresPerThread / columns, BATCH.rowGroup);
  return Math.min(preferred, roundUp(BATCH.maxScores / columns, 2 * BATCH.rowGroup));
}

/** Calls `visit` with consecutive batches of rows, in which the entries of `excluded` are NaN. */
export async function forEachBatch(
  job: Job,
  scores: Scores,
  excluded: Sparse | undefined,
  visit: (job: Job, batch: Dense, firstRow: number) => Promise<void>,
): Promise<void> {
  const batchSize = getBatchSize(job, scores.columns);
  for (let firstRow = 0; firstRow < scores.rows; firstRow += batchSize) {
    await job.withChildScope(async (job) => {
      const batch = await computeBatch(job, scores, firstRow, Math.min(batchSize, scores.rows - firstRow));
      if (excluded) {
        const slice = sliceSparse(excluded, firstRow, firstRow + batch.rows);
        const workload = { count: batch.rows, work: 10 * countEntries(slice) };
        await job.run('excludeEntries', workload, batch.data, batch.stride, slice.rowOffsets, slice.indices);
      }
      await visit(job, batch, firstRow);
    });
  }
}
