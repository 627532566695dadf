import type { Job } from '../runtime/job.ts';
import { lazy } from '../runtime/lazy.ts';
import { sliceRows, type Dense } from './matrix.ts';
import { dotRows, scaleRows } from './rows.ts';
import type { Scope } from '../runtime/scope.ts';
import { VectorIndex } from './scores/vector-index.ts';
import { createProductScores, type Scores } from './scores/scores.ts';

/** Each row scaled to length 1, or to `length(row)`. A row of zeros stays so. */
export function normalizeRows(
  job: Job,
  vectors: Dense,
  length: (row: number) => number = () => 1,
): Promise<Dense> {
  return job.withChildScope(async (job) => {
    const scales = await dotRows(job, vectors, vectors);
    for (let row = 0; row < scales.length; row++)
      scales[row] = scales[row] > 1e-30 ? length(row) / Math.sqrt(scales[row]) : 0;
    return scaleRows(job, vectors, scales);
  });
}

/** How alike the rows from `start` up to `end` are to every row. */
export type Similarity = (job: Job, start: number, end: number) => Promise<Scores>;

/** With this many raters, the cosine between two items counts half. */
const SHRINKAGE = 5;

/**
 * The cosine between vectors. Given each one's `support`, its number of ratings, the cosine is shrunk where that is
 * small: a vector fitted to one rating can point anywhere.
 */
export function createCosineSimilarity(
  scope: Scope,
  vectors: (job: Job) => Dense | Promise<Dense>,
  support?: Uint32Array,
): Similarity {
  const getShrinkage =
    support && ((row: number): number => Math.sqrt(support[row] / (support[row] + SHRINKAGE)));
  const getUnitVectors = lazy(scope, async (job) => normalizeRows(job, await vectors(job), getShrinkage));
  let index: VectorIndex | undefined;
  return async (job, start, end) => {
    const unitVectors = await getUnitVectors(job);
    index ??= new VectorIndex(scope, unitVectors.rows, getUnitVectors);
    return createProductScores(sliceRows(unitVectors, start, end), index);
  };
}
