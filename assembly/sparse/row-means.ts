import { F64s, u32At, U32s } from '../vectors';

/** out[r] (float64) = the mean of `counts` over the columns of a sparse row, or 0. The sum is exact, so ties are. */
export function rowMeans(
  start: usize,
  end: usize,
  _scratch: usize,
  out: F64s,
  starts: U32s,
  indices: U32s,
  counts: U32s,
): void {
  for (let row = start; row < end; row++) {
    const first = u32At(starts, row),
      stop = u32At(starts, row + 1);
    let sum: u64 = 0;
    for (let entry = first; entry < stop; entry++) sum += <u64>u32At(counts, u32At(indices, entry));
    store<f64>(out + (row << 3), stop > first ? <f64>sum / <f64>(stop - first) : 0);
  }
}
