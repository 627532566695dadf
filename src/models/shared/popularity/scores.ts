import { createColumn } from '../../../linalg/rows.ts';
import { createProductScores, type Scores } from '../../../linalg/scores/scores.ts';
import { VectorIndex } from '../../../linalg/scores/vector-index.ts';
import type { Job } from '../../../runtime/job.ts';
import type { Scope } from '../../../runtime/scope.ts';

export type Counts = Uint32Array | Float32Array;

export const indexCounts = (scope: Scope, counts: Counts): VectorIndex =>
  new VectorIndex(scope, counts.length, (job) => createColumn(job, counts.length, new Float32Array(counts)));

/** `rowCount` identical rows, which hold each item's count. */
export const computePopularityScores = async (job: Job, counts: Counts, rowCount = 1): Promise<Scores> =>
  createProductScores(createColumn(job, rowCount, 1), indexCounts(job, counts));
