import { f32At, F32s } from '../vectors';

/**
 * out += weight × (a s + (b + c g + d t) t), where a row has its own a, b, c and d in `factors`, and each column its own g.
 * `s` may be narrower than `t`, and counts as 0 where g is 1 or a is 0.
 */
export function addMixed(
  start: usize,
  end: usize,
  _scratch: usize,
  out: F32s,
  outStride: usize,
  s: F32s,
  sStride: usize,
  t: F32s,
  tStride: usize,
  g: F32s,
  factors: F32s,
  weight: f32,
): void {
  for (let row = start; row < end; row++) {
    const a = weight * f32At(factors, 4 * row);
    const b = f32x4.splat(weight * f32At(factors, 4 * row + 1));
    const c = f32x4.splat(weight * f32At(factors, 4 * row + 2));
    const d = f32x4.splat(weight * f32At(factors, 4 * row + 3));
    const sBytes = a != 0 ? sStride << 2 : 0;
    for (let at: usize = 0; at < tStride << 2; at += 16) {
      const own = v128.load(g + at);
      const value = v128.load(t + ((row * tStride) << 2) + at);
      let sum = f32x4.mul(f32x4.add(f32x4.add(b, f32x4.mul(c, own)), f32x4.mul(d, value)), value);
      if (at < sBytes) {
        const term = f32x4.mul(f32x4.splat(a), v128.load(s + ((row * sStride) << 2) + at));
        sum = f32x4.add(sum, v128.and(term, f32x4.lt(own, f32x4.splat(1))));
      }
      const target = out + ((row * outStride) << 2) + at;
      v128.store(target, f32x4.add(v128.load(target), sum));
    }
  }
}
