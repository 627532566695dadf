// The random part of a Gibbs step. With these perturbations, the solution of `solveRows` is a posterior sample.
import { draw } from './random';
import { dot, f32At, F32s, u32At, U32s } from '../vectors';

/** Mean 0, variance 1 and nearly normal: the sum of four uniform numbers. A sample adds up many of them. */
function normal(stream: u64, position: u64): f32 {
  const bits = inline.always(draw(stream, position));
  const halves: u64 = ((<u64>0xffff) << 32) | 0xffff;
  const pairs = (bits & halves) + ((bits >> 16) & halves);
  return <f32>(<i32>pairs + <i32>(pairs >> 32) - 131070) * <f32>(1.7320508 / 65536);
}

/** Nearly Gamma(shape, 1), by Wilson and Hilferty's cube of a normal number. `shape` is at least 2. */
function gamma(shape: f32, z: f32): f32 {
  const variance = <f32>1 / (9 * shape);
  const root = <f32>1 - variance + z * sqrt<f32>(variance);
  return shape * root * root * root;
}

/**
 * For each row that has entries, with rating yₑ in column i:
 *
 * 1. precisions[r] ~ Gamma(shape + n/2, rate + ½ Σ others[i] (yₑ − offsets[i] − x[r]·basis[i])²)
 * 2. weights[e] = precisions[r] × others[i], and targets[e] = weights[e] yₑ + √weights[e] × a normal number
 * 3. centers[r] += a normal number in each of its `size` components
 *
 * `x`, `basis` and `centers` have one stride.
 */
export function perturbRows(
  start: usize,
  end: usize,
  _scratch: usize,
  precisions: F32s,
  weights: F32s,
  targets: F32s,
  centers: F32s,
  size: usize,
  stride: usize,
  starts: U32s,
  indices: U32s,
  values: F32s,
  x: F32s,
  basis: F32s,
  offsets: F32s,
  others: F32s,
  shape: f32,
  rate: f32,
  seed: u32,
  stream: u32,
): void {
  const bytes = stride << 2;
  for (let row = start; row < end; row++) {
    const first = u32At(starts, row),
      stop = u32At(starts, row + 1);
    if (first == stop) continue;
    const own = draw(draw(seed, stream), row);
    let squares: f64 = 0;
    for (let entry = first; entry < stop; entry++) {
      const column = u32At(indices, entry);
      const fit = f32At(offsets, column) + inline.always(dot(x + row * bytes, basis + column * bytes, bytes));
      const error = f32At(values, entry) - fit;
      squares += <f64>(f32At(others, column) * error * error);
    }
    const precision = gamma(shape + <f32>(stop - first) / 2, normal(own, size)) / (rate + <f32>squares / 2);
    store<f32>(precisions + (row << 2), precision);
    for (let entry = first; entry < stop; entry++) {
      const weight = precision * f32At(others, u32At(indices, entry));
      const noise = inline.always(normal(own, size + 1 + entry - first));
      store<f32>(weights + (entry << 2), weight);
      store<f32>(targets + (entry << 2), weight * f32At(values, entry) + sqrt<f32>(weight) * noise);
    }
    for (let k: usize = 0; k < size; k++) {
      const center = centers + row * bytes + (k << 2);
      store<f32>(center, load<f32>(center) + inline.always(normal(own, k)));
    }
  }
}
