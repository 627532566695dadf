// Steps that many kernels share. Strides are counted in elements, and `…Bytes` in bytes.

// The address of an array, named for its elements. A kernel's callers are held to these by `scripts/build-engine.ts`.
export type U8s = usize;
export type U32s = usize;
export type I32s = usize;
export type F32s = usize;
export type F64s = usize;
/** Float32 values, or the bytes that stand for them. */
export type Values = usize;
export type Elements = usize;
export type Nullable<T> = T;

export function u32At(array: usize, index: usize): usize {
  return <usize>load<u32>(array + (index << 2));
}

export function f32At(array: usize, index: usize): f32 {
  return load<f32>(array + (index << 2));
}

export function f64At(array: usize, index: usize): f64 {
  return load<f64>(array + (index << 3));
}

/** `size`, rounded up to whole vectors of four. */
export function padded(size: usize): usize {
  return (size + 3) & ~3;
}

export function sumLanes(vector: v128): f32 {
  const pairs = f32x4.add(vector, f32x4.shuffle(vector, vector, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

/** x · y, in float32, over whole vectors. */
export function dot(x: usize, y: usize, bytes: usize): f32 {
  let sum = f32x4.splat(0);
  for (let at: usize = 0; at < bytes; at += 16)
    sum = f32x4.add(sum, f32x4.mul(v128.load(x + at), v128.load(y + at)));
  return inline.always(sumLanes(sum));
}

/** y += a x, in float32, over whole vectors. */
export function addScaled(y: usize, a: f32, x: usize, bytes: usize): void {
  const factor = f32x4.splat(a);
  for (let at: usize = 0; at < bytes; at += 16) {
    v128.store(y + at, f32x4.add(v128.load(y + at), f32x4.mul(factor, v128.load(x + at))));
  }
}

/** y = a x, in float32, over whole vectors. */
export function setScaled(y: usize, a: f32, x: usize, bytes: usize): void {
  const factor = f32x4.splat(a);
  for (let at: usize = 0; at < bytes; at += 16) v128.store(y + at, f32x4.mul(factor, v128.load(x + at)));
}

/** Zeroes whole vectors. For short runs this is much quicker than `memory.fill`, which leaves WebAssembly. */
export function clear(y: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) v128.store(y + at, f32x4.splat(0));
}

/** x · y, in float64, of any length. */
export function dot64(x: usize, y: usize, length: usize): f64 {
  let sum = f64x2.splat(0);
  const pairBytes = (length & ~1) << 3;
  for (let at: usize = 0; at < pairBytes; at += 16) {
    sum = f64x2.add(sum, f64x2.mul(v128.load(x + at), v128.load(y + at)));
  }
  const last = length & 1 ? load<f64>(x + pairBytes) * load<f64>(y + pairBytes) : 0;
  return f64x2.extract_lane(sum, 0) + f64x2.extract_lane(sum, 1) + last;
}

/** y += a x, in float64, of any length. */
export function addScaled64(y: usize, a: f64, x: usize, length: usize): void {
  const factor = f64x2.splat(a);
  const pairBytes = (length & ~1) << 3;
  for (let at: usize = 0; at < pairBytes; at += 16) {
    v128.store(y + at, f64x2.add(v128.load(y + at), f64x2.mul(factor, v128.load(x + at))));
  }
  if (length & 1) store<f64>(y + pairBytes, load<f64>(y + pairBytes) + a * load<f64>(x + pairBytes));
}

/** Adds four float32 lanes to four float64 in memory. */
export function addWidened(y: usize, vector: v128): void {
  v128.store(y, f64x2.add(v128.load(y), f64x2.promote_low_f32x4(vector)));
  v128.store(
    y,
    f64x2.add(v128.load(y, 16), f64x2.promote_low_f32x4(f32x4.shuffle(vector, vector, 2, 3, 2, 3))),
    16,
  );
}

/** The four numbers of `line` that `items` names. */
export function gather(line: usize, items: usize): v128 {
  let four = v128.load32_zero(line + ((<usize>load<u32>(items)) << 2));
  four = v128.load32_lane(line + ((<usize>load<u32>(items, 4)) << 2), four, 1);
  four = v128.load32_lane(line + ((<usize>load<u32>(items, 8)) << 2), four, 2);
  return v128.load32_lane(line + ((<usize>load<u32>(items, 12)) << 2), four, 3);
}

/** The largest of the eight numbers of `line` that `items` names, in every lane. */
export function gatherMax(line: usize, items: usize): v128 {
  const four = f32x4.pmax(inline.always(gather(line, items)), inline.always(gather(line, items + 16)));
  const two = f32x4.pmax(four, f32x4.shuffle(four, four, 2, 3, 0, 1));
  return f32x4.pmax(two, f32x4.shuffle(two, two, 1, 0, 3, 2));
}
