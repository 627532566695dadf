import { f32At, F32s, I32s, u32At, U32s } from '../vectors';

/** How many scores from `from` up to `to` are above `score`, or equal to it if `ties`. */
function countAhead(line: usize, from: usize, to: usize, score: f32, ties: bool): i32 {
  const limit = f32x4.splat(score);
  let lanes = i32x4.splat(0);
  for (; from + 4 <= to; from += 4) {
    const scores = v128.load(line + (from << 2));
    lanes = i32x4.sub(lanes, ties ? f32x4.ge(scores, limit) : f32x4.gt(scores, limit));
  }
  let count =
    i32x4.extract_lane(lanes, 0) +
    i32x4.extract_lane(lanes, 1) +
    i32x4.extract_lane(lanes, 2) +
    i32x4.extract_lane(lanes, 3);
  for (; from < to; from++) count += <i32>(ties ? f32At(line, from) >= score : f32At(line, from) > score);
  return count;
}

/** ranks[e] = the place, from 0, of each sparse entry's column in its row of scores. Ties go to the lower column. */
export function rankEntries(
  start: usize,
  end: usize,
  _scratch: usize,
  ranks: I32s,
  starts: U32s,
  indices: U32s,
  scores: F32s,
  stride: usize,
  total: usize,
): void {
  for (let row = start; row < end; row++) {
    const line = scores + ((row * stride) << 2);
    for (let entry = u32At(starts, row), stop = u32At(starts, row + 1); entry < stop; entry++) {
      const column = u32At(indices, entry);
      const score = f32At(line, column);
      const before = inline.always(countAhead(line, 0, column, score, true));
      store<i32>(
        ranks + (entry << 2),
        before + inline.always(countAhead(line, column + 1, total, score, false)),
      );
    }
  }
}
