// Products whose rows are as long as the catalog. Their range is over columns, so that one row is work for every thread.
import { sparseProduct } from './sparse-product';
import { f32At, F32s, Nullable, u32At, U32s } from '../vectors';

/** `sparseProduct` on a range of columns, which starts and ends on whole vectors. */
export function wideProduct(
  start: usize,
  end: usize,
  _scratch: usize,
  out: F32s,
  outStride: usize,
  rows: usize,
  starts: U32s,
  indices: U32s,
  values: Nullable<F32s>,
  x: F32s,
  xStride: usize,
): void {
  sparseProduct(
    0,
    rows,
    0,
    out + (start << 2),
    outStride,
    end - start,
    starts,
    starts + 4,
    indices,
    values,
    x + (start << 2),
    xStride,
  );
}

/**
 * out[r][places[j]] += weight × scales[j] × x[r][j]. Null `places` are 0, 1, 2, …, and null `scales` are ones. `x` has
 * a step for rows and one for columns, so it may be stored transposed.
 */
export function addColumns(
  start: usize,
  end: usize,
  _scratch: usize,
  out: F32s,
  outStride: usize,
  rows: usize,
  x: F32s,
  rowStep: usize,
  columnStep: usize,
  weight: f32,
  scales: Nullable<F32s>,
  places: Nullable<U32s>,
): void {
  const common = f32x4.splat(weight);
  const isPlain = !places && columnStep == 1;
  // Columns that lie apart are taken a few at a time, which stay in cache from row to row.
  const span = isPlain ? end - start : 128;
  for (let first = start; first < end; first += span) {
    const stop = min(first + span, end);
    const whole = isPlain ? first + ((stop - first) & ~3) : first;
    for (let row: usize = 0; row < rows; row++) {
      const line = out + ((row * outStride) << 2);
      const source = x + ((row * rowStep) << 2);
      for (let at = first << 2; at < whole << 2; at += 16) {
        const scale = scales ? f32x4.mul(common, v128.load(scales + at)) : common;
        v128.store(line + at, f32x4.add(v128.load(line + at), f32x4.mul(scale, v128.load(source + at))));
      }
      for (let j = whole; j < stop; j++) {
        const target = line + ((places ? u32At(places, j) : j) << 2);
        const scale = scales ? weight * f32At(scales, j) : weight;
        store<f32>(target, load<f32>(target) + scale * f32At(source, j * columnStep));
      }
    }
  }
}
