import type { ReadResult } from '../../io/read-result.ts';
import type { Ratings } from '../../types/ratings.ts';
import type { Context } from '../context.ts';
import type { Handle } from '../store.ts';

export type OpenedRatings = { handle: Handle<ReadResult> } & Pick<Ratings, 'summary' | 'files'>;

/** Gives `result` a handle, which takes over the job's arrays of its matrix. */
export function openRatings(context: Context, result: ReadResult): OpenedRatings {
  const { dataset, summary, files } = result;
  return { handle: context.createHandle(dataset.matrix, () => result), summary, files };
}
