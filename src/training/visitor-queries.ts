/** Queries that treat training users as anonymous visitors, who are folded in. */
import { computeEntryStrengths } from '../data/feedback.ts';
import { selectRows } from '../data/events/regroup.ts';
import { countUserRows, decodeMatrix } from '../data/matrix-entries.ts';
import { createRange } from '../data/ranges.ts';
import { buildTimeline, type Timeline } from '../data/events/timeline.ts';
import type { TrainingSet } from '../data/events/select.ts';
import type { QueryBatch } from '../models/contract.ts';
import type { Job } from '../runtime/job.ts';

/** The eligible users, in a deterministic pseudorandom order that is independent of their ids. */
export function shuffleUsers({ matrix }: TrainingSet, isEligible: (row: number) => boolean): Uint32Array {
  const hashRow = (row: number): number => Math.imul(row + 1, 0x9e3779b1) >>> 0;
  // The hash is a bijection, and this factor is the modular inverse.
  const unhashRow = (key: number): number => (Math.imul(key, 0x0e8b2f51) >>> 0) - 1;
  return createRange(0, countUserRows(matrix)).filter(isEligible).map(hashRow).sort().map(unhashRow);
}

export async function createVisitorQueries(
  job: Job,
  data: TrainingSet,
  rows: ArrayLike<number>,
): Promise<QueryBatch> {
  const subset = await selectRows(job, data, rows);
  const { byUser } = subset.matrix;
  const { values } = await decodeMatrix(job, subset.matrix);
  const strengths = await computeEntryStrengths(job, subset.matrix);
  let timeline: Timeline | undefined;
  return {
    history: { ...byUser, values: values ?? job.array(Float32Array, byUser.indices.length).fill(NaN) },
    weightedHistory: strengths && { ...byUser, values: strengths },
    getTimeline: () => (timeline ??= buildTimeline(subset, createRange(0, byUser.rows))),
    excludesSeen: true,
  };
}
