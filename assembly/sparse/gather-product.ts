import { exchange, GROUP } from '../dense/lanes';
import { F32s, U32s } from '../vectors';

/** Columns of `out` that are in lanes at a time. */
const SPAN: usize = 64;

/** sums += Σ values[k] × lanes[indices[k]], for k from `next` up to `stop`, in bytes. Each is a group's numbers. */
function addTerms(sums: usize, lanes: usize, indices: usize, values: usize, next: usize, stop: usize): void {
  let a = v128.load(sums),
    b = v128.load(sums, 16),
    c = v128.load(sums, 32),
    d = v128.load(sums, 48);
  for (; next < stop; next += 4) {
    const x = lanes + (load<usize>(indices + next) << 6);
    const value = v128.load32_splat(values + next);
    a = f32x4.add(a, f32x4.mul(v128.load(x), value));
    b = f32x4.add(b, f32x4.mul(v128.load(x, 16), value));
    c = f32x4.add(c, f32x4.mul(v128.load(x, 32), value));
    d = f32x4.add(d, f32x4.mul(v128.load(x, 48), value));
  }
  v128.store(sums, a);
  v128.store(sums, b, 16);
  v128.store(sums, c, 32);
  v128.store(sums, d, 48);
}

/**
 * out += weight × X Tᵀ, for a sparse T with `columns` rows. Each entry of T is read once for a group of rows of X. The
 * terms are added in the order of `scatterProduct`, so the sums are the same bit for bit. The range is over rows.
 * Scratch: 64 × (64 + xStride) bytes.
 */
export function gatherProduct(
  start: usize,
  end: usize,
  sums: usize,
  out: F32s,
  stride: usize,
  weight: f32,
  x: F32s,
  xStride: usize,
  columns: usize,
  starts: U32s,
  indices: U32s,
  values: F32s,
): void {
  const lanes = sums + (SPAN << 6);
  const bytes = stride << 2,
    xBytes = xStride << 2;
  for (let top = start; top < end; top += GROUP) {
    const last = min(GROUP, end - top) - 1;
    exchange(lanes, x + top * xBytes, xBytes, xBytes, last, true);
    for (let at = lanes; at < lanes + (xStride << 6); at += 16)
      v128.store(at, f32x4.mul(f32x4.splat(weight), v128.load(at)));

    for (let first: usize = 0; first < columns; first += SPAN) {
      const corner = out + top * bytes + (first << 2);
      const width = min(SPAN, columns - first);
      exchange(sums, corner, bytes, width << 2, last, true);
      for (let j: usize = 0; j < width; j++) {
        const own = starts + ((first + j) << 2);
        const next = load<usize>(own) << 2;
        inline.always(addTerms(sums + (j << 6), lanes, indices, values, next, load<usize>(own, 4) << 2));
      }
      exchange(sums, corner, bytes, width << 2, last, false);
    }
  }
}
