/** Sums over the pairs of entries that share a row, such as the items of one user. */
import type { Job } from '../runtime/job.ts';
import {
  getCsrArrays,
  countEntries,
  createUniformOffsets,
  getRowLength,
  type Sparse,
  type DualSparse,
} from './matrix.ts';
import { transpose } from './transpose.ts';

/** A row pairs up at most this many of its entries, so that pairs never outgrow the entries by more than a constant. */
const MAX_PAIRED = 10_000;

/** The number of pairs of entries that share a row. */
export function countPairs(matrix: Sparse): number {
  let pairs = 0;
  for (let row = 0; row < matrix.rows; row++) pairs += getRowLength(matrix, row) ** 2 / 2;
  return pairs;
}

export const getPairsPerEntry = (matrix: Sparse): number =>
  (2 * countPairs(matrix)) / Math.max(1, countEntries(matrix));

/** The matrix with an even sample in place of each row that is too long to pair up. Usually the matrix itself. */
export async function capRowLengths(
  job: Job,
  matrix: DualSparse,
  maxLength = MAX_PAIRED,
): Promise<DualSparse> {
  const original = matrix.byRow;
  const { rows, columns } = original;
  let entries = 0;
  for (let row = 0; row < rows; row++) entries += Math.min(maxLength, getRowLength(original, row));
  if (entries === countEntries(original)) return matrix;

  const [rowOffsets, indices] = [job.array(Uint32Array, rows + 1), job.array(Uint32Array, entries)];
  const values = original.values && job.array(Float32Array, entries);
  for (let row = 0, entry = 0; row < rows; rowOffsets[++row] = entry) {
    const length = getRowLength(original, row);
    for (let k = 0, sampleSize = Math.min(maxLength, length); k < sampleSize; k++, entry++) {
      const source = original.rowOffsets[row] + Math.floor((k * length) / sampleSize);
      indices[entry] = original.indices[source];
      if (values) values[entry] = original.values![source];
    }
    if (row % 1024 === 0) await job.yieldControl();
  }
  const byRow = { rows, columns, rowOffsets, indices, values };
  return { byRow, byColumn: await transpose(job, byRow) };
}

/** `count` slots for each row: `sizes` of them hold columns by descending score, and the rest the number of columns. */
export interface NeighborLists {
  count: number;
  sizes: Uint32Array;
  indices: Uint32Array;
  scores: Float32Array;
}

export interface PairSearch {
  count: number;
  /** One for each row of X. */
  weights: Float32Array;
  /** One for each column of X. */
  scales: Float32Array;
  /** Roughly how many entries of X each entry of a target meets. */
  pairsPerEntry: number;
  /** The fewest rows that must hold both. */
  minSupport?: number;
  /** The column of X that each target is. It is left out of that target's list. */
  selves?: Uint32Array;
  /** The sums between the first `size` columns, and where each row's entries in the others begin. */
  known?: { triangle: Float32Array; size: number; cuts: Uint32Array };
}

/** For each row j of `targets` (Yᵀ), the columns i of X with the largest positive scales[i] × Σ weights[r] yᵣⱼ xᵣᵢ. */
export async function findTopProducts(
  job: Job,
  x: Sparse,
  targets: Sparse,
  { count, weights, scales, pairsPerEntry, minSupport = 1, selves, known }: PairSearch,
): Promise<NeighborLists> {
  const { rows } = targets;
  const sizes = job.array(Uint32Array, rows);
  const [indices, scores] = [job.array(Uint32Array, rows * count), job.array(Float32Array, rows * count)];
  const targetCost = Math.ceil((20 * count) / (pairsPerEntry + 10));
  const cost = countEntries(targets) + targetCost * rows;
  await job.run(
    'strongestProducts',
    {
      count: cost,
      work: 20 * cost * (pairsPerEntry + 10),
      scratch: 20 * (x.columns + 1) + 16 * ((known?.size ?? 0) + 4),
    },
    ...[indices, scores, sizes, count],
    ...[rows, targetCost, ...getCsrArrays(targets)],
    ...[x.columns, ...getCsrArrays(x), weights, scales, minSupport, selves],
    ...[known?.triangle, known?.size ?? 0, known?.cuts],
  );
  return { count, sizes, indices, scores };
}

/** For each column of a matrix, the other columns that it has the strongest products with. */
export async function findTopNeighbors(
  job: Job,
  matrix: DualSparse,
  search: Pick<PairSearch, 'count' | 'weights' | 'scales' | 'minSupport'>,
): Promise<NeighborLists> {
  const { byRow, byColumn } = await capRowLengths(job, matrix);
  const selves = createUniformOffsets(job, byColumn.rows, 1);
  return findTopProducts(job, byRow, byColumn, { ...search, pairsPerEntry: getPairsPerEntry(byRow), selves });
}
