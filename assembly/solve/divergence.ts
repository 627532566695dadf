import { clear, dot, f32At, F32s, padded, u32At, U32s } from '../vectors';

/**
 * Lee and Seung's update for the KL divergence over each row's entries, plus `shrinkage` × D(center ‖ x):
 *
 *     next = (x Σ φᵢ yₑ/(x·φᵢ) + shrinkage × center) / (Σ φᵢ + shrinkage),  component by component
 *
 * Then x ← next + momentum × (next − last), but at least next / 2, and last ← next. All three matrices are positive
 * and have the stride s = padded(size). Scratch: 8s bytes.
 */
export function divergenceStep(
  start: usize,
  end: usize,
  scratch: usize,
  x: F32s,
  last: F32s,
  size: usize,
  starts: U32s,
  indices: U32s,
  values: F32s,
  basis: F32s,
  center: f32,
  shrinkage: f32,
  momentum: f32,
): void {
  const bytes = padded(size) << 2;
  const ratios = scratch,
    totals = scratch + bytes;
  for (let row = start; row < end; row++) {
    const vector = x + row * bytes;
    clear(scratch, 2 * bytes);
    // Two entries at a time halve the traffic to the sums. An odd one out is paired with itself, at no weight.
    for (let entry = u32At(starts, row), stop = u32At(starts, row + 1); entry < stop; entry += 2) {
      const paired = entry + 1 < stop;
      const other = paired ? entry + 1 : entry;
      const p = basis + u32At(indices, entry) * bytes,
        q = basis + u32At(indices, other) * bytes;
      const share = f32x4.splat(paired ? 1 : 0);
      const first = f32x4.splat(f32At(values, entry) / inline.always(dot(vector, p, bytes)));
      const second = f32x4.splat(f32At(values, other) / inline.always(dot(vector, q, bytes)));
      for (let at: usize = 0; at < bytes; at += 16) {
        const a = v128.load(p + at),
          b = f32x4.mul(share, v128.load(q + at));
        const both = f32x4.add(f32x4.mul(first, a), f32x4.mul(second, b));
        v128.store(ratios + at, f32x4.add(v128.load(ratios + at), both));
        v128.store(totals + at, f32x4.add(v128.load(totals + at), f32x4.add(a, b)));
      }
    }
    for (let at: usize = 0; at < bytes; at += 16) {
      const now = v128.load(vector + at);
      const prior = v128.and(f32x4.gt(now, f32x4.splat(0)), f32x4.splat(shrinkage * center));
      const next = f32x4.div(
        f32x4.add(f32x4.mul(now, v128.load(ratios + at)), prior),
        f32x4.add(v128.load(totals + at), f32x4.splat(shrinkage)),
      );
      const push = f32x4.mul(f32x4.splat(momentum), f32x4.sub(next, v128.load(last + row * bytes + at)));
      v128.store(vector + at, f32x4.pmax(f32x4.add(next, push), f32x4.mul(next, f32x4.splat(0.5))));
      v128.store(last + row * bytes + at, next);
    }
  }
}
