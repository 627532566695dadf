import { f32At, F32s, Nullable } from '../vectors';

/** out[e] = a x[e] + b y[e] + c, held within [low, high]. A null `y` is zeros, and `out` may be either. */
export function combine(
  start: usize,
  end: usize,
  _scratch: usize,
  out: F32s,
  a: f64,
  x: F32s,
  b: f64,
  y: Nullable<F32s>,
  c: f64,
  low: f64,
  high: f64,
): void {
  for (let entry = start; entry < end; entry++) {
    const value = a * <f64>f32At(x, entry) + (y ? b * <f64>f32At(y, entry) : 0) + c;
    store<f32>(out + (entry << 2), <f32>(value < low ? low : value > high ? high : value));
  }
}
