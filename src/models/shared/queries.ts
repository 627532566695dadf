/** Accessors for a `QueryBatch`. */
import { sliceRows, type Dense, type Sparse } from '../../linalg/matrix.ts';
import type { Scope } from '../../runtime/scope.ts';
import type { QueryBatch } from '../contract.ts';

/** The rows of a per-user matrix that belong to `queries`. Undefined if there is no matrix, or the queries need fold-in. */
export const getUserRows = ({ history, firstUser }: QueryBatch, perUser?: Dense): Dense | undefined =>
  perUser && firstUser !== undefined ? sliceRows(perUser, firstUser, firstUser + history.rows) : undefined;

/** The weight of the history entry at `index`, counted from the first entry of the batch. */
export const getEntryWeight = ({ weightedHistory }: QueryBatch, index: number): number =>
  weightedHistory?.values![weightedHistory.rowOffsets[0] + index] ?? 1;

/** The same rows with offsets that start at 0. `indices` and `values` are views of those of `matrix`. */
export function compactRows(scope: Scope, matrix: Sparse): Sparse {
  const [start, end] = [matrix.rowOffsets[0], matrix.rowOffsets[matrix.rows]];
  const rowOffsets = matrix.rowOffsets.map((offset) => offset - start);
  const [indices, values] = [matrix.indices.subarray(start, end), matrix.values?.subarray(start, end)];
  return { ...matrix, rowOffsets: scope.copy(Uint32Array, rowOffsets), indices, values };
}
