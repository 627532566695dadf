import { getRowLength } from '../../linalg/matrix.ts';
import type { Job } from '../../runtime/job.ts';
import { forEachChunk } from '../../runtime/chunks.ts';
import type { Dataset } from '../dataset.ts';

/** Shorter ids first, so that numbers come in their own order. */
const isBefore = (a: string, b: string): boolean => (a.length === b.length ? a < b : a.length < b.length);

/** The user after this one. After the last comes the first. */
export async function findNextUser(
  job: Job,
  { users, matrix }: Dataset,
  id: string,
): Promise<{ user: string; ratings: number }> {
  let [first, next] = [0, -1];
  await forEachChunk(job, users.length, (from, to) => {
    for (let user = from; user < to; user++) {
      if (isBefore(users[user], users[first])) first = user;
      if (isBefore(id, users[user]) && (next < 0 || isBefore(users[user], users[next]))) next = user;
    }
  });
  const user = next < 0 ? first : next;
  return { user: users[user], ratings: getRowLength(matrix.byUser, user) };
}
