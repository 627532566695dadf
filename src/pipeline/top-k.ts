/** Conversions between `TopK` batches and single lists, and the top-k selection that follows the ranker. */
import type { TopK } from '../linalg/scores/scores.ts';

export interface ScoredItem {
  /** The item's index in the model. */
  item: number;
  score: number;
}

/** Returns `rows` empty lists of capacity `count`, outside the WebAssembly memory. */
export const createEmptyLists = (rows: number, count: number): TopK => ({
  rows,
  count,
  indices: new Int32Array(rows * count).fill(-1),
  scores: new Float32Array(rows * count),
});

/** Returns the list in `row`, without its padding. */
export function readList({ indices, scores, count }: TopK, row: number): ScoredItem[] {
  const list = [];
  for (let offset = row * count; offset < (row + 1) * count && indices[offset] >= 0; offset++)
    list.push({ item: indices[offset], score: scores[offset] });
  return list;
}

/** Writes the first `count` items of `list` to the empty `row`. */
export function writeList({ indices, scores, count }: TopK, row: number, list: ScoredItem[]): void {
  for (let rank = 0; rank < count && rank < list.length; rank++) {
    indices[row * count + rank] = list[rank].item;
    scores[row * count + rank] = list[rank].score;
  }
}

/** Truncates each list in place at its first score of 0. */
export function truncateAtZero(lists: TopK): TopK {
  const { rows, count, indices, scores } = lists;
  for (let start = 0; start < rows * count; start += count) {
    const length = scores.subarray(start, start + count).indexOf(0);
    if (length < 0) continue;
    indices.fill(-1, start + length, start + count);
    scores.fill(0, start + length, start + count);
  }
  return lists;
}

function isSortedByScore({ rows, count, indices, scores }: TopK): boolean {
  for (let start = 0; start < rows * count; start += count)
    for (let offset = start + 1; offset < start + count && indices[offset] >= 0; offset++)
      if (scores[offset] > scores[offset - 1]) return false;
  return true;
}

/** Returns each row's `count` highest-scoring candidates; ties keep their order. Sorted input is not copied. */
export function selectBestCandidates(candidates: TopK, count: number): TopK {
  if (count === candidates.count && isSortedByScore(candidates)) return candidates;
  const lists = createEmptyLists(candidates.rows, count);
  for (let row = 0; row < lists.rows; row++) {
    const sorted = readList(candidates, row).sort((a, b) => b.score - a.score);
    writeList(lists, row, sorted);
  }
  return lists;
}
