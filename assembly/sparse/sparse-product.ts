import { F32s, Nullable, u32At, U32s } from '../vectors';

/** Σ over two entries of weight × one vector of the row that the entry names. */
function pair(first: usize, second: usize, firstWeight: v128, secondWeight: v128, weighted: bool): v128 {
  return weighted
    ? f32x4.add(f32x4.mul(firstWeight, v128.load(first)), f32x4.mul(secondWeight, v128.load(second)))
    : f32x4.add(v128.load(first), v128.load(second));
}

function single(row: usize, weight: v128, weighted: bool): v128 {
  return weighted ? f32x4.mul(weight, v128.load(row)) : v128.load(row);
}

/** One strip of 1 to 8 vectors of each output row, held in registers. Inlined with constant `width` and `weighted`. */
function strip(
  start: usize,
  end: usize,
  out: usize,
  outBytes: usize,
  starts: usize,
  ends: usize,
  indices: usize,
  values: usize,
  x: usize,
  xBytes: usize,
  width: i32,
  weighted: bool,
): void {
  for (let row = start; row < end; row++) {
    let s0 = f32x4.splat(0),
      s1 = s0,
      s2 = s0,
      s3 = s0,
      s4 = s0,
      s5 = s0,
      s6 = s0,
      s7 = s0;
    let entry = inline.always(u32At(starts, row)) << 2;
    const stop = inline.always(u32At(ends, row)) << 2;
    for (; entry + 4 < stop; entry += 8) {
      const p = x + <usize>load<u32>(indices + entry) * xBytes;
      const q = x + <usize>load<u32>(indices + entry, 4) * xBytes;
      const v = weighted ? v128.load32_splat(values + entry) : s0;
      const w = weighted ? v128.load32_splat(values + entry, 4) : s0;
      s0 = f32x4.add(s0, inline.always(pair(p, q, v, w, weighted)));
      if (width > 1) s1 = f32x4.add(s1, inline.always(pair(p + 16, q + 16, v, w, weighted)));
      if (width > 2) s2 = f32x4.add(s2, inline.always(pair(p + 32, q + 32, v, w, weighted)));
      if (width > 3) s3 = f32x4.add(s3, inline.always(pair(p + 48, q + 48, v, w, weighted)));
      if (width > 4) s4 = f32x4.add(s4, inline.always(pair(p + 64, q + 64, v, w, weighted)));
      if (width > 5) s5 = f32x4.add(s5, inline.always(pair(p + 80, q + 80, v, w, weighted)));
      if (width > 6) s6 = f32x4.add(s6, inline.always(pair(p + 96, q + 96, v, w, weighted)));
      if (width > 7) s7 = f32x4.add(s7, inline.always(pair(p + 112, q + 112, v, w, weighted)));
    }
    if (entry < stop) {
      const p = x + <usize>load<u32>(indices + entry) * xBytes;
      const v = weighted ? v128.load32_splat(values + entry) : s0;
      s0 = f32x4.add(s0, inline.always(single(p, v, weighted)));
      if (width > 1) s1 = f32x4.add(s1, inline.always(single(p + 16, v, weighted)));
      if (width > 2) s2 = f32x4.add(s2, inline.always(single(p + 32, v, weighted)));
      if (width > 3) s3 = f32x4.add(s3, inline.always(single(p + 48, v, weighted)));
      if (width > 4) s4 = f32x4.add(s4, inline.always(single(p + 64, v, weighted)));
      if (width > 5) s5 = f32x4.add(s5, inline.always(single(p + 80, v, weighted)));
      if (width > 6) s6 = f32x4.add(s6, inline.always(single(p + 96, v, weighted)));
      if (width > 7) s7 = f32x4.add(s7, inline.always(single(p + 112, v, weighted)));
    }
    const target = out + row * outBytes;
    v128.store(target, s0);
    if (width > 1) v128.store(target, s1, 16);
    if (width > 2) v128.store(target, s2, 32);
    if (width > 3) v128.store(target, s3, 48);
    if (width > 4) v128.store(target, s4, 64);
    if (width > 5) v128.store(target, s5, 80);
    if (width > 6) v128.store(target, s6, 96);
    if (width > 7) v128.store(target, s7, 112);
  }
}

function stripOfWidth(
  a: usize,
  b: usize,
  out: usize,
  outBytes: usize,
  starts: usize,
  ends: usize,
  indices: usize,
  values: usize,
  x: usize,
  xBytes: usize,
  width: i32,
): void {
  if (values)
    inline.always(strip(a, b, out, outBytes, starts, ends, indices, values, x, xBytes, width, true));
  else inline.always(strip(a, b, out, outBytes, starts, ends, indices, 0, x, xBytes, width, false));
}

/**
 * out = S X, for sparse S with float32 `values` or, if null, ones. Row r is the entries from starts[r] up to ends[r].
 * The range is over rows; `columns` is padded.
 */
export function sparseProduct(
  start: usize,
  end: usize,
  _scratch: usize,
  out: F32s,
  outStride: usize,
  columns: usize,
  starts: U32s,
  ends: U32s,
  indices: U32s,
  values: Nullable<F32s>,
  x: F32s,
  xStride: usize,
): void {
  const step = outStride << 2;
  const gap = xStride << 2;
  for (let column: usize = 0; column < columns; column += 32) {
    const to = out + (column << 2);
    const from = x + (column << 2);
    const width = (columns - column) >> 2;
    if (width == 1)
      inline.always(stripOfWidth(start, end, to, step, starts, ends, indices, values, from, gap, 1));
    else if (width == 2)
      inline.always(stripOfWidth(start, end, to, step, starts, ends, indices, values, from, gap, 2));
    else if (width == 3)
      inline.always(stripOfWidth(start, end, to, step, starts, ends, indices, values, from, gap, 3));
    else if (width == 4)
      inline.always(stripOfWidth(start, end, to, step, starts, ends, indices, values, from, gap, 4));
    else if (width == 5)
      inline.always(stripOfWidth(start, end, to, step, starts, ends, indices, values, from, gap, 5));
    else if (width == 6)
      inline.always(stripOfWidth(start, end, to, step, starts, ends, indices, values, from, gap, 6));
    else if (width == 7)
      inline.always(stripOfWidth(start, end, to, step, starts, ends, indices, values, from, gap, 7));
    else inline.always(stripOfWidth(start, end, to, step, starts, ends, indices, values, from, gap, 8));
  }
}

/** cuts[r] = the first entry of sparse row r whose column is at least `limit`, or the row's end. */
export function cutRows(
  start: usize,
  end: usize,
  _scratch: usize,
  cuts: U32s,
  starts: U32s,
  indices: U32s,
  limit: usize,
): void {
  for (let row = start; row < end; row++) {
    let low = u32At(starts, row);
    for (let high = u32At(starts, row + 1); low < high;) {
      const middle = (low + high) >> 1;
      if (u32At(indices, middle) < limit) low = middle + 1;
      else high = middle;
    }
    store<u32>(cuts + (row << 2), <u32>low);
  }
}
