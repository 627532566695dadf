import { leadOf, pushAt } from './bpr-pair';
import { drawPairs, firstUserOf, pairsIn, Turn } from './bpr-schedule';
import { F32s, u32At } from '../vectors';

/**
 * For each pair of each lane, multiplies all five by `decay` and takes one step up ln σ(x·(yᵢ − yⱼ) + bᵢ − bⱼ).
 * A row of `x` has `stride` numbers; a row of `y` has four more, the first of which is b. The range is over lanes.
 */
export function bprFactors(
  start: usize,
  end: usize,
  scratch: usize,
  turn: Turn,
  x: F32s,
  y: F32s,
  stride: usize,
  rate: f32,
  decay: f32,
): void {
  const bytes = stride << 2;
  const pairs = pairsIn(scratch, turn);
  const kept = f32x4.splat(decay);
  for (let lane = start; lane < end; lane++) {
    for (let user = firstUserOf(turn, lane), stop = firstUserOf(turn, lane + 1); user < stop; user++) {
      const own = x + user * bytes;
      for (let k: usize = 0, count = drawPairs(scratch, turn, lane, user); k < count; k++) {
        const had = y + inline.always(u32At(pairs, 2 * k)) * (bytes + 16);
        const lacked = y + inline.always(u32At(pairs, 2 * k + 1)) * (bytes + 16);
        const step = rate * inline.always(pushAt(inline.always(leadOf(own, had, lacked, bytes))));
        const steps = f32x4.splat(step);
        for (let at: usize = 0; at < bytes; at += 16) {
          const u = v128.load(own + at),
            i = v128.load(had + at),
            j = v128.load(lacked + at);
          const move = f32x4.mul(steps, u);
          v128.store(own + at, f32x4.add(f32x4.mul(kept, u), f32x4.mul(steps, f32x4.sub(i, j))));
          v128.store(had + at, f32x4.add(f32x4.mul(kept, i), move));
          v128.store(lacked + at, f32x4.sub(f32x4.mul(kept, j), move));
        }
        store<f32>(had + bytes, decay * load<f32>(had + bytes) + step);
        store<f32>(lacked + bytes, decay * load<f32>(lacked + bytes) - step);
      }
    }
  }
}
