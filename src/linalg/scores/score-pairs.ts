import type { Job } from '../../runtime/job.ts';
import type { Sparse } from '../matrix.ts';
import { forEachBatch } from './batches.ts';
import type { Scores } from './recipe.ts';

/** The general path, which computes batches of full rows. */
export async function gatherPairs(
  job: Job,
  scores: Scores,
  { rowOffsets, indices }: Sparse,
): Promise<Float32Array> {
  const values = new Float32Array(indices.length);
  await forEachBatch(job, scores, undefined, async (_, { rows, data, stride }, firstRow) => {
    for (let row = 0; row < rows; row++)
      for (let entry = rowOffsets[firstRow + row]; entry < rowOffsets[firstRow + row + 1]; entry++)
        values[entry] = data[row * stride + indices[entry]];
  });
  return values;
}

/** The score of each entry of `pairs`, at the entry's offset. Rows of `pairs` may be unsorted. */
export const scorePairs = (job: Job, scores: Scores, pairs: Sparse): Promise<Float32Array> =>
  job.withChildScope(async (job) => {
    const { scoreRecipePairs = gatherPairs } = job.engine.optimizations ?? {};
    return job.copy(Float32Array, await scoreRecipePairs(job, scores, pairs));
  });
