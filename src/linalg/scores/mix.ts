/** Mixes two kinds of scores that have no common scale, with coefficients that depend on each row's top scores. */
import type { Job } from '../../runtime/job.ts';
import { sliceRows, sliceSparse, type Dense, type Sparse } from '../matrix.ts';
import { createWideDense } from '../wide.ts';
import { computeBatch } from './algebra.ts';
import type { Scores } from './recipe.ts';
import { selectTopKExcluding, type selectBatchTopK, type TopK } from './top-k.ts';

/** a s + (b + c g + d t) t. Each row has its own a, b, c and d, and each column its own g. */
export interface Mix {
  /** s. It may have fewer rows and columns than t, and counts as 0 in the columns where g is 1. */
  primary: Scores;
  /** t. */
  secondary: Scores;
  /** g, from 0 to 1, padded with zeros to a multiple of 4. */
  gates: Float32Array;
  /** A row's level is the mean magnitude of this many of its top scores. Without a count, the level of t is 1. */
  topCounts: [primary: number, secondary?: number];
  /** The entries that do not count toward a level. */
  excluded: Sparse;
  /** Replaces the selection of the top scores of s, for the batch that starts at `firstRow`. */
  getSelector?(firstRow: number): typeof selectBatchTopK;
  /** Whether a is 1 or 0. */
  usesPrimary(row: number): boolean;
  getCoefficients(
    row: number,
    primaryLevel: number,
    secondaryLevel: number,
  ): [b: number, c: number, d: number];
}

const computeLevel = ({ count, scores }: TopK, row: number): number =>
  Math.fround(
    scores.subarray(row * count, (row + 1) * count).reduce((sum, score) => sum + Math.abs(score), 0) / count,
  );

/** A batch of s and of t, with a, b, c and d for each row. */
export async function computeMixBatch(
  job: Job,
  mix: Mix,
  firstRow: number,
  rowCount: number,
): Promise<{ s: Dense; t: Dense; coefficients: Float32Array }> {
  const { primary, topCounts } = mix;
  const s = await createWideDense(job, rowCount, primary.columns);
  const primaryRows = Math.min(rowCount, primary.rows - firstRow);
  if (primaryRows > 0) await primary.addTo(job, sliceRows(s, 0, primaryRows), firstRow, 1);
  const t = await computeBatch(job, mix.secondary, firstRow, rowCount);
  const excluded = sliceSparse(mix.excluded, firstRow, firstRow + rowCount);
  const primaryTop = await selectTopKExcluding(job, s, excluded, topCounts[0], mix.getSelector?.(firstRow));
  const secondaryTop = topCounts[1] && (await selectTopKExcluding(job, t, excluded, topCounts[1]));
  const coefficients = job.array(Float32Array, 4 * rowCount);
  for (let row = 0; row < rowCount; row++) {
    const levels = [
      computeLevel(primaryTop, row),
      secondaryTop ? computeLevel(secondaryTop, row) : 1,
    ] as const;
    coefficients[4 * row] = Number(mix.usesPrimary(firstRow + row));
    coefficients.set(mix.getCoefficients(firstRow + row, ...levels), 4 * row + 1);
  }
  return { s, t, coefficients };
}

export const createMix = (mix: Mix): Scores => ({
  rows: mix.secondary.rows,
  columns: mix.secondary.columns,
  addTo: (job, out, firstRow, weight) =>
    job.withChildScope(async (job) => {
      const { s, t, coefficients } = await computeMixBatch(job, mix, firstRow, out.rows);
      await job.run(
        'addMixed',
        { count: out.rows, work: 4 * out.rows * out.columns },
        ...[out.data, out.stride, s.data, s.stride, t.data, t.stride, mix.gates, coefficients, weight],
      );
    }),
});

export const mixScores = async (job: Job, mix: Mix): Promise<Scores> =>
  (await job.engine.optimizations?.createBoundedMix?.(job, mix)) ?? createMix(mix);
