import { CovarecError, quoteText } from '../../errors.ts';
import type { Job } from '../../runtime/job.ts';
import { getRowLength } from '../../linalg/matrix.ts';
import type { RatedItem } from '../../types/ratings.ts';
import { describeItem, findIdIndex, getEntryValue, type Dataset } from '../dataset.ts';
import { toShortestDecimal } from '../value-encoding.ts';
import { forEachChunk } from '../../runtime/chunks.ts';

/** The `count` indices with the highest score above zero. Ties go to the lower index. */
export async function selectTopIndices(
  job: Job,
  size: number,
  count: number,
  score: (index: number) => number,
): Promise<number[]> {
  const results: { index: number; score: number }[] = [];
  let threshold = 0;
  const prune = (): void => {
    results.sort((a, b) => b.score - a.score).splice(count);
    if (results.length === count) threshold = results[count - 1].score;
  };
  const step = (from: number, to: number): void => {
    for (let index = from; index < to; index++) {
      const value = score(index);
      if (value > threshold && results.push({ index, score: value }) > 2 * count) prune();
    }
  };
  await forEachChunk(job, size, step, 2048);
  prune();
  return results.map(({ index }) => index);
}

export async function findUsers(
  job: Job,
  { users, matrix }: Dataset,
  text: string,
  count: number,
): Promise<{ user: string; ratings: number }[]> {
  const query = text.trim();
  const lowerCaseQuery = query.toLowerCase();
  const results = await selectTopIndices(job, users.length, count, (index) => {
    const id = users[index];
    if (!lowerCaseQuery) return 1;
    const position = id.toLowerCase().indexOf(lowerCaseQuery);
    // The id itself, then ids that start with the text, then the rest; shorter ones first.
    return position < 0 ? 0 : (id === query ? 4 : position === 0 ? 2 : 0) + 1 / id.length;
  });
  return results.map((index) => ({ user: users[index], ratings: getRowLength(matrix.byUser, index) }));
}

export async function getUserHistory(
  job: Job,
  dataset: Dataset,
  user: string,
  count: number,
): Promise<RatedItem[]> {
  const { byUser, values, unrated } = dataset.matrix;
  const row = findIdIndex(dataset.users, user);
  if (row < 0)
    throw new CovarecError(
      'UNKNOWN_USER',
      `There is no user ${quoteText(user)} in the ratings. findUsers lists them.`,
    );
  const offset = byUser.rowOffsets[row];
  const ratings = Array.from({ length: getRowLength(byUser, row) }, (_, position) =>
    getEntryValue(values, offset + position),
  );
  const order = [...ratings.keys()].sort((a, b) => ratings[b] - ratings[a]).slice(0, count);
  const rated: RatedItem[] = [];
  await forEachChunk(job, order.length, (from, to) => {
    for (const position of order.slice(from, to)) {
      const item = describeItem(dataset, byUser.indices[offset + position]);
      rated.push(
        values && ratings[position] !== unrated
          ? { ...item, rating: toShortestDecimal(ratings[position]) }
          : item,
      );
    }
  });
  return rated;
}
