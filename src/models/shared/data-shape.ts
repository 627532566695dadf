/** Defaults and memory checks that depend only on the dimensions of the data. */
import type { RatingMatrix } from '../../data/dataset.ts';
import { createOptionError, type MessageSegment } from '../../notes.ts';
import { countEntries, getRowLength, type Sparse } from '../../linalg/matrix.ts';
import type { Job } from '../../runtime/job.ts';

/** Users and items without a rating do not count. */
export interface DataShape {
  users: number;
  items: number;
  ratings: number;
}

export function countNonEmptyRows(matrix: Sparse): number {
  let count = 0;
  for (let row = 0; row < matrix.rows; row++) if (getRowLength(matrix, row) > 0) count++;
  return count;
}

export const getDataShape = ({ byUser, byItem }: RatingMatrix): DataShape => ({
  users: countNonEmptyRows(byUser),
  items: countNonEmptyRows(byItem),
  ratings: countEntries(byUser),
});

export const getRankNotes = (requestedRank: number, rank: number): string[] =>
  rank < requestedRank
    ? [`The rank was lowered from ${requestedRank} to ${rank}, which is all that the data holds.`]
    : [];

/** `requestedRank` or 64, limited to the number of users and of items. */
export function resolveRank(
  { users, items }: DataShape,
  requestedRank?: number,
): { rank: number; notes: string[] } {
  const rank = Math.min(requestedRank ?? 64, users, items);
  return { rank, notes: getRankNotes(requestedRank ?? rank, rank) };
}

/** Throws OUT_OF_MEMORY if `bytes` exceeds the free memory. `description` names the method and the costly option. */
export function requireMemory(job: Job, description: string | MessageSegment[], bytes: number): void {
  const { available } = job.heap;
  if (bytes <= available) return;
  const formatMegabytes = (size: number): string => `${Math.ceil(size / 1e6)} MB`;
  throw createOptionError('OUT_OF_MEMORY', [
    'On this data, ',
    ...[description].flat(),
    ` needs about ${formatMegabytes(bytes)} of memory, and ${formatMegabytes(available)} are free. Lower that setting, or use another method.`,
  ]);
}

/** Rounds a computed default to three significant digits. */
export const roundDefault = (value: number): number => Number(value.toPrecision(3));
