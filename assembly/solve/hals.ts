import { exchange, GROUP } from '../dense/lanes';
import { f32At, F32s, padded, sumLanes } from '../vectors';

/** x ← max(floor, x + step × residual). Returns the squared change. */
function descend(x: usize, residual: v128, step: v128, floor: v128): v128 {
  const before = v128.load(x);
  const after = f32x4.pmax(floor, f32x4.add(before, f32x4.mul(step, residual)));
  v128.store(x, after);
  const change = f32x4.sub(after, before);
  return f32x4.mul(change, change);
}

/** One pass over the components. Returns the squared norm of the change. */
function sweep(x: usize, products: usize, gram: usize, size: usize, floor: v128): f32 {
  let change = f32x4.splat(0);
  for (let k: usize = 0; k < size; k++) {
    let weights = gram + ((k * padded(size)) << 2);
    const diagonal = f32At(weights, k);
    if (diagonal < 1e-30) continue;
    const product = products + (k << 6);
    let r0 = v128.load(product),
      r1 = v128.load(product, 16),
      r2 = v128.load(product, 32),
      r3 = v128.load(product, 48);
    for (let other = x, stop = x + (size << 6); other != stop; other += 64, weights += 4) {
      const weight = v128.load32_splat(weights);
      r0 = f32x4.sub(r0, f32x4.mul(weight, v128.load(other)));
      r1 = f32x4.sub(r1, f32x4.mul(weight, v128.load(other, 16)));
      r2 = f32x4.sub(r2, f32x4.mul(weight, v128.load(other, 32)));
      r3 = f32x4.sub(r3, f32x4.mul(weight, v128.load(other, 48)));
    }
    const step = f32x4.splat(1 / diagonal);
    const own = x + (k << 6);
    change = f32x4.add(change, inline.always(descend(own, r0, step, floor)));
    change = f32x4.add(change, inline.always(descend(own + 16, r1, step, floor)));
    change = f32x4.add(change, inline.always(descend(own + 32, r2, step, floor)));
    change = f32x4.add(change, inline.always(descend(own + 48, r3, step, floor)));
  }
  return sumLanes(change);
}

/**
 * HALS sweeps on each row: xₖ ← max(floor, xₖ + (pₖ − Gₖ·x) / Gₖₖ), which lowers ½ xᵀGx − p·x. A group of 16 rows
 * stops after `sweeps`, or once a sweep changes it by less than `tolerance` times what the first did.
 * All strides are padded(size). Ranges start at multiples of 16. Scratch: 128 × padded(size) bytes.
 */
export function hals(
  start: usize,
  end: usize,
  scratch: usize,
  x: F32s,
  products: F32s,
  gram: F32s,
  size: usize,
  sweeps: u32,
  tolerance: f32,
  floor: f32,
): void {
  const bytes = padded(size) << 2;
  const productLanes = scratch + GROUP * bytes;
  for (let row = start; row < end; row += GROUP) {
    const last = min(GROUP, end - row) - 1;
    exchange(scratch, x + row * bytes, bytes, bytes, last, true);
    exchange(productLanes, products + row * bytes, bytes, bytes, last, true);
    const enough = tolerance * tolerance * sweep(scratch, productLanes, gram, size, f32x4.splat(floor));
    for (let done: u32 = 1; done < sweeps; done++) {
      if (sweep(scratch, productLanes, gram, size, f32x4.splat(floor)) <= enough) break;
    }
    exchange(scratch, x + row * bytes, bytes, bytes, last, false);
  }
}
