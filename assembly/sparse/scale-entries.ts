import { f32At, F32s, Nullable, u32At, U32s } from '../vectors';

/** Each entry times its row's and its column's scale, at its position less `first`. Null values are ones. The range is over rows. */
export function scaleEntries(
  start: usize,
  end: usize,
  _scratch: usize,
  out: F32s,
  first: usize,
  starts: U32s,
  indices: U32s,
  values: Nullable<F32s>,
  rowScales: F32s,
  columnScales: F32s,
): void {
  for (let row = start; row < end; row++) {
    for (let entry = u32At(starts, row), stop = u32At(starts, row + 1); entry < stop; entry++) {
      const scale = f32At(rowScales, row) * f32At(columnScales, u32At(indices, entry));
      store<f32>(out + ((entry - first) << 2), values ? scale * f32At(values, entry) : scale);
    }
  }
}
