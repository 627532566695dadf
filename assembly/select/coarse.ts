// Vectors in 16-bit integers, each in its own unit. They multiply twice as quickly, with a known error.
import { dot, F32s, u32At, U32s } from '../vectors';

/** The norm of a vector in integers. The product of two fits in 32 bits. */
const NORM: f32 = 32000;

/** The most that an integer product is off: a half for each integer, and the rounding of the float32 sum. */
export function coarseError(length: usize): f32 {
  return NORM * sqrt<f32>(<f32>length) + 2e-4 * NORM * NORM;
}

/** Writes `x` as pairs of 16-bit integers, `stepBytes` apart, and returns what an integer stands for. */
export function quantize(out: usize, stepBytes: usize, x: usize, bytes: usize): f32 {
  const unit = max<f32>(sqrt(dot(x, x, bytes)), 1e-12) / NORM;
  for (let at: usize = 0; at < bytes; at += 16, out += 2 * stepBytes) {
    const whole = i32x4.trunc_sat_f32x4_s(f32x4.nearest(f32x4.div(v128.load(x + at), f32x4.splat(unit))));
    const narrow = i16x8.narrow_i32x4_s(whole, whole);
    store<i32>(out, i32x4.extract_lane(narrow, 0));
    store<i32>(out + stepBytes, i32x4.extract_lane(narrow, 1));
  }
  return unit;
}

/** As `packPanels`, but in 16-bit integers, with each place's unit. The range is over places. */
export function packCoarse(
  start: usize,
  end: usize,
  _scratch: usize,
  panels: F32s,
  units: F32s,
  vectors: F32s,
  stride: usize,
  order: U32s,
): void {
  for (let place = start; place < end; place++) {
    const target = panels + (((place & ~7) * (stride >> 1) + (place & 7)) << 2);
    const source = vectors + ((u32At(order, place) * stride) << 2);
    store<f32>(units + (place << 2), quantize(target, 32, source, stride << 2));
  }
}
