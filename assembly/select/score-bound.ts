// A bound that lets a top-N scan stop early. For any center m and scales s,
//
//     x · v ≤ x · m + ‖x ∘ s‖ ‖(v − m) / s‖,
//
// and the last norm is v's radius. The bound is tight with m the mean vector and s the square root of each
// component's spread. A `frame` is the rows m and s.
import { f32At, F32s, sumLanes, u32At, U32s } from '../vectors';

/** Covers the rounding of float32 sums of up to a few hundred terms. */
const SLACK: f32 = 1e-4;
/** Buckets of the counting sort: a float32's exponent and its first six bits. */
const BUCKETS: usize = 16384;

/** The frame of every `step`-th of `count` vectors. The range is over groups of four components. */
export function boundFrame(
  start: usize,
  end: usize,
  _scratch: usize,
  frame: F32s,
  x: F32s,
  stride: usize,
  count: usize,
  step: usize,
): void {
  const share = f32x4.splat(1 / <f32>((count + step - 1) / step));
  for (let at = start << 4; at < end << 4; at += 16) {
    let sum = f32x4.splat(0),
      squares = sum;
    for (let row: usize = 0; row < count; row += step)
      sum = f32x4.add(sum, v128.load(x + ((row * stride) << 2) + at));
    const mean = f32x4.mul(sum, share);
    for (let row: usize = 0; row < count; row += step) {
      const offset = f32x4.sub(v128.load(x + ((row * stride) << 2) + at), mean);
      squares = f32x4.add(squares, f32x4.mul(offset, offset));
    }
    v128.store(frame + at, mean);
    const variance = f32x4.add(f32x4.mul(squares, share), f32x4.splat(1e-16));
    v128.store(frame + (stride << 2) + at, f32x4.sqrt(f32x4.sqrt(variance)));
  }
}

/** Each vector's radius, in the components from `first` on. */
export function boundRadii(
  start: usize,
  end: usize,
  _scratch: usize,
  radii: F32s,
  frame: F32s,
  x: F32s,
  stride: usize,
  first: usize,
): void {
  const bytes = stride << 2;
  for (let row = start; row < end; row++) {
    let squares = f32x4.splat(0);
    for (let at = first << 2; at < bytes; at += 16) {
      const offset = f32x4.div(
        f32x4.sub(v128.load(x + row * bytes + at), v128.load(frame + at)),
        v128.load(frame + bytes + at),
      );
      squares = f32x4.add(squares, f32x4.mul(offset, offset));
    }
    store<f32>(radii + (row << 2), sqrt(sumLanes(squares)));
  }
}

/** Stores x · m at `base` and ‖x ∘ s‖ at `slope`, each rounded well up, for the components from `first` on. */
export function boundOf(
  base: usize,
  slope: usize,
  x: usize,
  frame: usize,
  bytes: usize,
  first: usize = 0,
): void {
  let sum = f32x4.splat(0),
    size = sum,
    squares = sum;
  for (let at = first << 2; at < bytes; at += 16) {
    const product = f32x4.mul(v128.load(x + at), v128.load(frame + at));
    const scaled = f32x4.mul(v128.load(x + at), v128.load(frame + bytes + at));
    sum = f32x4.add(sum, product);
    size = f32x4.add(size, f32x4.abs(product));
    squares = f32x4.add(squares, f32x4.mul(scaled, scaled));
  }
  store<f32>(base, sumLanes(sum) + SLACK * sumLanes(size));
  store<f32>(slope, (1 + SLACK) * sqrt(sumLanes(squares)));
}

function bucketOf(scratch: usize, radii: usize, row: usize): usize {
  return scratch + (((u32At(radii, row) >> 17) & (BUCKETS - 1)) << 2);
}

/**
 * Orders `count` vectors roughly by falling radius, with `places` as the inverse, and sets bounds[p] to the largest
 * radius in panel p or after it. One call; 64 KiB of scratch.
 */
export function orderByRadius(
  _start: usize,
  _end: usize,
  scratch: usize,
  order: U32s,
  places: U32s,
  bounds: F32s,
  radii: F32s,
  count: usize,
): void {
  for (let row: usize = 0; row < count; row++) {
    const bucket = bucketOf(scratch, radii, row);
    store<u32>(bucket, load<u32>(bucket) + 1);
  }
  for (let bucket = BUCKETS, before: u32 = 0; bucket-- > 0;) {
    const size = load<u32>(scratch + (bucket << 2));
    store<u32>(scratch + (bucket << 2), before);
    before += size;
  }
  for (let row: usize = 0; row < count; row++) {
    const bucket = bucketOf(scratch, radii, row);
    store<u32>(order + (load<u32>(bucket) << 2), <u32>row);
    store<u32>(places + (row << 2), load<u32>(bucket));
    store<u32>(bucket, load<u32>(bucket) + 1);
  }
  for (let place = count, largest: f32 = 0; place-- > 0;) {
    largest = max(largest, f32At(radii, u32At(order, place)));
    store<f32>(bounds + ((place >> 3) << 2), largest);
  }
}
