// Rankings from stored rows of scores. A score of NaN is never listed or counted.
import { drainBest, offer, resetBest, thresholdOf } from './best';
import { f32At, F32s, I32s, Nullable, u32At, U32s, U8s } from '../vectors';

/** Sets the scores at each sparse row's columns to NaN. */
export function excludeEntries(
  start: usize,
  end: usize,
  _scratch: usize,
  scores: F32s,
  stride: usize,
  starts: U32s,
  indices: U32s,
): void {
  for (let row = start; row < end; row++) {
    for (let entry = u32At(starts, row), stop = u32At(starts, row + 1); entry < stop; entry++) {
      store<f32>(scores + ((row * stride + u32At(indices, entry)) << 2), NaN);
    }
  }
}

/** One bit for each of sixteen scores that is above the limit. */
export function above(at: usize, limit: v128): i32 {
  const low = i16x8.narrow_i32x4_s(f32x4.gt(v128.load(at), limit), f32x4.gt(v128.load(at, 16), limit));
  const high = i16x8.narrow_i32x4_s(f32x4.gt(v128.load(at, 32), limit), f32x4.gt(v128.load(at, 48), limit));
  return i8x16.bitmask(i8x16.narrow_i16x8_s(low, high));
}

/** Offers the scores of `line` from `from` up to `to` to an empty list. A tie with its last would lose by its index. */
export function offerRow(
  best: usize,
  count: usize,
  line: usize,
  from: usize,
  to: usize,
  blocked: usize,
): void {
  let threshold = f32x4.splat(-Infinity);
  for (let first = from; first < to; first += 16) {
    for (let hits = inline.always(above(line + (first << 2), threshold)); hits; hits &= hits - 1) {
      const index = first + <usize>ctz(hits);
      if (index >= to || (blocked && load<u8>(blocked + index))) continue;
      inline.always(offer(best, count, f32At(line, index), index));
      threshold = f32x4.splat(inline.always(thresholdOf(best, count)));
    }
  }
}

/** Each row's `count` best columns, but for those whose byte in `blocked` is set. Scratch: 8 × (count + 2) bytes. */
export function topRows(
  start: usize,
  end: usize,
  best: usize,
  outIndices: I32s,
  outScores: F32s,
  count: usize,
  scores: F32s,
  stride: usize,
  total: usize,
  blocked: Nullable<U8s>,
): void {
  for (let row = start; row < end; row++) {
    resetBest(best, count);
    offerRow(best, count, scores + ((row * stride) << 2), 0, total, blocked);
    drainBest(outIndices + ((row * count) << 2), outScores + ((row * count) << 2), best, count);
  }
}
