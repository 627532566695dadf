/** The rows of a sparse matrix: measuring, scaling and choosing them. */
import { getCsrArrays, countEntries, getRowIndices, getRowLength, type Sparse } from './matrix.ts';
import type { Scope } from '../runtime/scope.ts';
import type { Job } from '../runtime/job.ts';
import { forEachChunk } from '../runtime/chunks.ts';

/** The length of each row. */
export const getRowLengths = (matrix: Sparse): Uint32Array =>
  new Uint32Array(matrix.rows).map((_, row) => getRowLength(matrix, row));

/** For each row, the sum of its values or of their squares. */
export async function sumRows(job: Job, matrix: Sparse, power: 1 | 2 = 1): Promise<Float64Array> {
  const { rows, rowOffsets, values } = matrix;
  const sums = new Float64Array(rows);
  const add = (from: number, to: number): void => {
    for (let row = from; row < to; row++) {
      let sum = values ? 0 : getRowLength(matrix, row);
      for (let entry = rowOffsets[row], stop = rowOffsets[row + 1]; values && entry < stop; entry++)
        sum += power === 2 ? values[entry] * values[entry] : values[entry];
      sums[row] = sum;
    }
  };
  await forEachChunk(job, rows, add, 256);
  return sums;
}

/** The sum of the squares of all values. */
export const sumSquares = async (job: Job, matrix: Sparse): Promise<number> =>
  (await sumRows(job, matrix, 2)).reduce((total, sum) => total + sum, 0);

/** The same entries, each times rowScales[r] × columnScales[c], and with positions that start at 0. */
export async function scaleEntries(
  job: Job,
  matrix: Sparse,
  rowScales: Float32Array,
  columnScales: Float32Array,
): Promise<Sparse> {
  const { rows, columns } = matrix;
  const first = matrix.rowOffsets[0];
  const values = job.array(Float32Array, countEntries(matrix));
  const workload = { count: rows, work: 20 * (rows + values.length) };
  await job.run('scaleEntries', workload, values, first, ...getCsrArrays(matrix), rowScales, columnScales);
  const rowOffsets = job.copy(
    Uint32Array,
    matrix.rowOffsets.subarray(0, rows + 1).map((start) => start - first),
  );
  return {
    rows,
    columns,
    rowOffsets,
    indices: matrix.indices.subarray(first, first + values.length),
    values,
  };
}

/** The `count` ≥ 1 longest rows, in their own order. Ties go to the lower row. */
export function findLongestRows(matrix: Sparse, count: number): Uint32Array {
  const lengths = getRowLengths(matrix);
  const top = lengths.slice().sort().subarray(-count);
  let ties = top.lastIndexOf(top[0]) + 1;
  return lengths
    .map((_, row) => row)
    .filter((row) => lengths[row] > top[0] || (lengths[row] === top[0] && ties-- > 0));
}

/** A copy of the rows at `rowIndices`, in that order. An index of −1 gives an empty row. */
export function gatherSparseRows(scope: Scope, matrix: Sparse, rowIndices: ArrayLike<number>): Sparse {
  const rows = rowIndices.length;
  const rowOffsets = scope.array(Uint32Array, rows + 1);
  for (let row = 0; row < rows; row++)
    rowOffsets[row + 1] = rowOffsets[row] + (rowIndices[row] < 0 ? 0 : getRowLength(matrix, rowIndices[row]));
  const indices = scope.array(Uint32Array, rowOffsets[rows]);
  const values = matrix.values && scope.array(Float32Array, rowOffsets[rows]);
  for (let row = 0; row < rows; row++) {
    if (rowIndices[row] < 0) continue;
    indices.set(getRowIndices(matrix, rowIndices[row]), rowOffsets[row]);
    values?.set(
      matrix.values!.subarray(matrix.rowOffsets[rowIndices[row]], matrix.rowOffsets[rowIndices[row] + 1]),
      rowOffsets[row],
    );
  }
  return { rows, columns: matrix.columns, rowOffsets, indices, values };
}
