// Operations on each row of a float32 matrix. `columns` is padded.
import { dot, f32At, F32s, Nullable, setScaled, u32At, U32s } from '../vectors';

/** out[r] = scale × scales[r] × x[r]; null `scales` are ones. `out` may be `x`. */
export function scaleRows(
  start: usize,
  end: usize,
  _scratch: usize,
  out: F32s,
  outStride: usize,
  x: F32s,
  xStride: usize,
  columns: usize,
  scale: f32,
  scales: Nullable<F32s>,
): void {
  for (let row = start; row < end; row++) {
    const factor = scales ? scale * f32At(scales, row) : scale;
    inline.always(
      setScaled(out + ((row * outStride) << 2), factor, x + ((row * xStride) << 2), columns << 2),
    );
  }
}

/** out[r][k] = factors[k] × x[r][k]. `out` may be `x`. */
export function scaleColumns(
  start: usize,
  end: usize,
  _scratch: usize,
  out: F32s,
  outStride: usize,
  x: F32s,
  xStride: usize,
  columns: usize,
  factors: F32s,
): void {
  for (let row = start; row < end; row++) {
    const target = out + ((row * outStride) << 2);
    const source = x + ((row * xStride) << 2);
    for (let at: usize = 0; at < columns << 2; at += 16)
      v128.store(target + at, f32x4.mul(v128.load(factors + at), v128.load(source + at)));
  }
}

/** out[r] = x[r] · y[r]. */
export function rowDots(
  start: usize,
  end: usize,
  _scratch: usize,
  out: F32s,
  x: F32s,
  y: F32s,
  stride: usize,
): void {
  for (let row = start; row < end; row++) {
    const at = (row * stride) << 2;
    store<f32>(out + (row << 2), inline.always(dot(x + at, y + at, stride << 2)));
  }
}

/** out[e] = x[r] · y[i] for each entry e of a sparse matrix, in row r and column i. */
export function entryDots(
  start: usize,
  end: usize,
  _scratch: usize,
  out: F32s,
  starts: U32s,
  indices: U32s,
  x: F32s,
  y: F32s,
  stride: usize,
): void {
  const bytes = stride << 2;
  for (let row = start; row < end; row++) {
    for (let entry = u32At(starts, row), stop = u32At(starts, row + 1); entry < stop; entry++) {
      store<f32>(
        out + (entry << 2),
        inline.always(dot(x + row * bytes, y + u32At(indices, entry) * bytes, bytes)),
      );
    }
  }
}
