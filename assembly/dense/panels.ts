// Vectors packed for scoring: a panel holds eight vectors, component by component.
import { f32At, F32s, Nullable, u32At, U32s } from '../vectors';

/** Packs rows `order[0]`, `order[1]`, … of `x` (in their own order if null). `panels` starts as zeros. */
export function packPanels(
  start: usize,
  end: usize,
  _scratch: usize,
  panels: F32s,
  x: F32s,
  stride: usize,
  depth: usize,
  order: Nullable<U32s>,
): void {
  for (let place = start; place < end; place++) {
    const source = x + (((order ? u32At(order, place) : place) * stride) << 2);
    const target = panels + (((place & ~7) * depth + (place & 7)) << 2);
    for (let k: usize = 0; k < depth; k++) store<f32>(target + (k << 5), f32At(source, k));
  }
}
