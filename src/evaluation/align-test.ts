/** Re-indexes a test set that has its own ids to the indices of the training data. */
import { findIdIndex, type Dataset, type RatingMatrix } from '../data/dataset.ts';
import { allocateValues } from '../data/matrix-entries.ts';
import { forEachRow } from '../data/events/select.ts';
import { createRange } from '../data/ranges.ts';
import { getRowLength } from '../linalg/matrix.ts';
import { transpose } from '../linalg/transpose.ts';
import type { Job } from '../runtime/job.ts';

/** Maps each id to its index in the concatenation of `sortedLists`. Unknown ids get consecutive indices from `offset`. */
function mapIds(
  ids: string[],
  sortedLists: string[][],
  offset: number,
): [indices: Uint32Array, unknownIds: string[]] {
  const unknownIds: string[] = [];
  const indices = Uint32Array.from(ids, (id) => {
    let start = 0;
    for (const list of sortedLists) {
      const index = findIdIndex(list, id);
      if (index >= 0) return start + index;
      start += list.length;
    }
    return offset + unknownIds.push(id) - 1;
  });
  return [indices, unknownIds];
}

interface AlignedTestSet {
  /** Test-only users follow the first `rowCount` rows. Guest orders are omitted. */
  test: RatingMatrix;
  testOnlyUserCount: number;
  /** The ids of its columns: `known.items`, `known.newItems`, and then the test-only items. */
  items: string[];
}

export function alignTestSet(
  job: Job,
  { users, items, matrix }: Pick<Dataset, 'users' | 'items' | 'matrix'>,
  known: Pick<Dataset, 'users' | 'items' | 'newItems'>,
  rowCount = known.users.length,
): Promise<AlignedTestSet> {
  return job.withChildScope(async (job) => {
    const { byUser: source, values, kind, unrated } = matrix;
    const newItems = known.newItems?.items ?? [];
    const [userRows, testOnlyUsers] = mapIds(users, [known.users], rowCount);
    const [itemColumns, testOnlyItems] = mapIds(
      items,
      [known.items, newItems],
      known.items.length + newItems.length,
    );
    const rowOffsets = job.array(Uint32Array, rowCount + testOnlyUsers.length + 1);
    for (const [user, row] of userRows.entries()) rowOffsets[row + 1] = getRowLength(source, user);
    for (let row = 1; row < rowOffsets.length; row++) rowOffsets[row] += rowOffsets[row - 1];
    const indices = job.array(Uint32Array, source.rowOffsets[users.length]);
    const data = values && allocateValues(job, values, indices.length);
    const getColumn = (entry: number): number => itemColumns[source.indices[entry]];
    await forEachRow(job, users.length, (user) => {
      const entries = createRange(source.rowOffsets[user], source.rowOffsets[user + 1]);
      let offset = rowOffsets[userRows[user]];
      for (const entry of entries.sort((a, b) => getColumn(a) - getColumn(b))) {
        if (data) data[offset] = values.data[entry];
        indices[offset++] = getColumn(entry);
      }
    });
    const allItems = known.items.concat(newItems, testOnlyItems);
    const byUser = { rows: rowOffsets.length - 1, columns: allItems.length, rowOffsets, indices };
    const byItem = await transpose(job, byUser);
    const test = { kind, unrated, byUser, byItem, values: data && { ...values, data } };
    return { test, testOnlyUserCount: testOnlyUsers.length, items: allItems };
  });
}
