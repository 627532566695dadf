import { pushAt } from './bpr-pair';
import { drawPairs, firstUserOf, pairsIn, Turn } from './bpr-schedule';
import { F32s, sumLanes, u32At, U32s } from '../vectors';

/** Sets `masks` where the neighbors are marked with `mark`, and returns the sums of the weights there. */
function gather(
  masks: usize,
  neighbors: usize,
  weights: usize,
  bytes: usize,
  marks: usize,
  mark: v128,
): v128 {
  let sum = f32x4.splat(0);
  for (let at: usize = 0; at < bytes; at += 16) {
    const four = neighbors + at;
    let found = v128.load32_zero(marks + ((<usize>load<u32>(four)) << 2));
    found = v128.load32_lane(marks + ((<usize>load<u32>(four, 4)) << 2), found, 1);
    found = v128.load32_lane(marks + ((<usize>load<u32>(four, 8)) << 2), found, 2);
    found = v128.load32_lane(marks + ((<usize>load<u32>(four, 12)) << 2), found, 3);
    const mask = i32x4.eq(found, mark);
    v128.store(masks + at, mask);
    sum = f32x4.add(sum, v128.and(mask, v128.load(weights + at)));
  }
  return sum;
}

/** w ← decay × w + step, where `masks` is set. */
function update(weights: usize, masks: usize, bytes: usize, decay: f32, step: f32): void {
  const kept = f32x4.splat(decay),
    steps = f32x4.splat(step);
  for (let at: usize = 0; at < bytes; at += 16) {
    const old = v128.load(weights + at);
    v128.store(
      weights + at,
      v128.bitselect(f32x4.add(f32x4.mul(kept, old), steps), old, v128.load(masks + at)),
    );
  }
}

/**
 * A user's score for item i is Σ wᵢₗ over the neighbors l of i that they have. For each pair of each lane, multiplies
 * the weights in both sums by `decay` and takes one step up ln σ(their difference). `neighbors` and `weights` have
 * `stride` numbers per item; a place without a neighbor holds the number of items. The range is over lanes.
 * Scratch: 8 × stride bytes, then that of `drawPairs`.
 */
export function bprWeights(
  start: usize,
  end: usize,
  masks: usize,
  turn: Turn,
  weights: F32s,
  neighbors: U32s,
  stride: usize,
  rate: f32,
  decay: f32,
): void {
  const bytes = stride << 2;
  const marks = masks + 2 * bytes;
  const pairs = pairsIn(marks, turn);
  for (let lane = start; lane < end; lane++) {
    for (let user = firstUserOf(turn, lane), stop = firstUserOf(turn, lane + 1); user < stop; user++) {
      const mark = i32x4.splat(<i32>user + 1);
      for (let k: usize = 0, count = drawPairs(marks, turn, lane, user); k < count; k++) {
        const had = u32At(pairs, 2 * k) * bytes;
        const lacked = u32At(pairs, 2 * k + 1) * bytes;
        const lead = f32x4.sub(
          gather(masks, neighbors + had, weights + had, bytes, marks, mark),
          gather(masks + bytes, neighbors + lacked, weights + lacked, bytes, marks, mark),
        );
        const step = rate * pushAt(sumLanes(lead));
        update(weights + had, masks, bytes, decay, step);
        update(weights + lacked, masks + bytes, bytes, decay, -step);
      }
    }
  }
}
