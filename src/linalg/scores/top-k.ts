import type { Job } from '../../runtime/job.ts';
import type { Scope } from '../../runtime/scope.ts';
import { countEntries, type Dense, type Sparse } from '../matrix.ts';
import { forEachBatch } from './batches.ts';
import { getProductSplit, recipes, type Scores } from './recipe.ts';

/** `count` entries for each row, best first. A short list ends in indices of −1. */
export interface TopK {
  rows: number;
  count: number;
  indices: Int32Array;
  scores: Float32Array;
}

export interface Exclusions {
  /** For each row, the columns to leave out. */
  excluded?: Sparse;
  /** One byte for each column. Those that are set are left out of every row. */
  blocked?: Uint8Array;
}

export const createTopK = (scope: Scope, rows: number, count: number): TopK => ({
  rows,
  count,
  indices: scope.array(Int32Array, rows * count),
  scores: scope.array(Float32Array, rows * count),
});

/** Fills the rows of `top` from `firstRow` on with the best columns of each row of `batch`. */
export function selectBatchTopK(
  job: Job,
  { count, indices, scores }: TopK,
  { rows, columns, data, stride }: Dense,
  firstRow: number,
  blocked?: Uint8Array,
): Promise<void> {
  const workload = { count: rows, work: rows * (8 * columns + 1000 * count), scratch: 8 * (count + 2) };
  const outputs = [indices.subarray(firstRow * count), scores.subarray(firstRow * count), count] as const;
  return job.run('topRows', workload, ...outputs, data, stride, columns, blocked);
}

/** Each row's best columns of `batch` outside `excluded`, which may have more columns. `batch` ends up unchanged. */
export async function selectTopKExcluding(
  job: Job,
  batch: Dense,
  excluded: Sparse,
  count: number,
  select = selectBatchTopK,
): Promise<TopK> {
  const { rows, columns, stride, data } = batch;
  const { rowOffsets, indices } = excluded;
  const swapped = new Float32Array(countEntries(excluded)).fill(NaN);
  const swapExcluded = (): void => {
    for (let row = 0; row < rows; row++) {
      for (let entry = rowOffsets[row]; entry < rowOffsets[row + 1] && indices[entry] < columns; entry++) {
        const offset = row * stride + indices[entry];
        const score = data[offset];
        data[offset] = swapped[entry - rowOffsets[0]];
        swapped[entry - rowOffsets[0]] = score;
      }
    }
  };
  const top = createTopK(job, rows, Math.min(count, columns));
  swapExcluded();
  await select(job, top, batch, 0);
  swapExcluded();
  return top;
}

/** Each row's `count` ≥ 1 highest scores. Ties go to the lower index. The optimizations change no bit of the result. */
export async function selectTopK(
  job: Job,
  scores: Scores,
  count: number,
  exclusions: Exclusions = {},
): Promise<TopK> {
  const { excluded, blocked } = exclusions;
  const { selectProductTopK, selectSumTopK } = job.engine.optimizations ?? {};
  const recipe = recipes.get(scores);
  const [operand, boosts] = recipe?.kind === 'boost' ? [recipe.operand, recipe.factors] : [scores];
  const { product, remainder } = getProductSplit(operand) ?? {};
  const top = createTopK(job, scores.rows, count);
  if (product && !remainder && selectProductTopK)
    await selectProductTopK(job, top, product, exclusions, boosts);
  else if (product && remainder && selectSumTopK)
    await forEachBatch(job, remainder, excluded, (job, batch, firstRow) =>
      selectSumTopK(job, top, batch, firstRow, product, blocked, boosts),
    );
  else
    await forEachBatch(job, scores, excluded, (job, batch, firstRow) =>
      selectBatchTopK(job, top, batch, firstRow, blocked),
    );
  return top;
}
