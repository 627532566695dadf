import { drawLacked, leadOf, pushAt } from './bpr-pair';
import { draw } from './random';
import { dot, f32At, F32s, Nullable, u32At, U32s } from '../vectors';

/**
 * Fits each row x, from zero, to fixed items by BPR's own steps (see `bprFactors`, also for the layout). It passes over
 * the row's entries `mostPasses` times, or as often as takes `mostSteps`, with draws that depend on the entries alone.
 * With a `target` row of `y`, adds to `parts`, for each entry, what its steps have left in x · target; `logDecay` is
 * ln `decay`. Scratch: 4 × items bytes.
 */
export function bprPeople(
  start: usize,
  end: usize,
  marks: usize,
  x: F32s,
  stride: usize,
  starts: U32s,
  indices: U32s,
  y: F32s,
  items: usize,
  rate: f32,
  decay: f32,
  logDecay: f32,
  mostPasses: usize,
  mostSteps: usize,
  target: Nullable<F32s>,
  parts: Nullable<F32s>,
): void {
  const bytes = stride << 2;
  const kept = f32x4.splat(decay);
  for (let row = start; row < end; row++) {
    const own = x + row * bytes;
    const first = u32At(starts, row);
    const count = u32At(starts, row + 1) - first;
    for (let k: usize = 0; k < count; k++) store<u32>(marks + (u32At(indices, first + k) << 2), <u32>row + 1);

    const passes = count ? min(mostPasses, (mostSteps + count - 1) / count) : 0;
    let left = passes * count;
    for (let pass: usize = 0; pass < passes; pass++) {
      for (let entry = first; entry < first + count; entry++) {
        const item = u32At(indices, entry);
        const other = inline.always(drawLacked(draw(item, pass), 0, items, marks, row + 1));
        const had = y + item * (bytes + 16);
        const lacked = other < 0 ? had : y + <usize>other * (bytes + 16);
        const step = rate * pushAt(inline.always(leadOf(own, had, lacked, bytes)));
        for (let at: usize = 0; at < bytes; at += 16) {
          const move = f32x4.mul(f32x4.splat(step), f32x4.sub(v128.load(had + at), v128.load(lacked + at)));
          v128.store(own + at, f32x4.add(f32x4.mul(kept, v128.load(own + at)), move));
        }
        left--;
        if (!target) continue;
        const gain = step * (dot(had, target, bytes) - dot(lacked, target, bytes));
        store<f32>(parts + (entry << 2), f32At(parts, entry) + gain * Mathf.exp(logDecay * <f32>left));
      }
    }
  }
}
