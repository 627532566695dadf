import { addCrossTiles } from './tile';
import { addScaled64, F32s, F64s } from '../vectors';

/** Rows that are summed in float32 before the sum is widened. */
const RUN: usize = 128;

/** For each chunk of `chunkRows` rows, its own float64 AᵀB, padded. `partials` starts as zeros. */
export function crossProduct(
  start: usize,
  end: usize,
  scratch: usize,
  partials: F64s,
  chunkRows: usize,
  rows: usize,
  a: F32s,
  aStride: usize,
  aColumns: usize,
  b: F32s,
  bStride: usize,
  bColumns: usize,
  upper: bool,
): void {
  for (let chunk = start; chunk < end; chunk++) {
    const sums = partials + ((chunk * aColumns * bColumns) << 3);
    const stop = min(rows, (chunk + 1) * chunkRows);
    for (let row = chunk * chunkRows; row < stop; row += RUN) {
      const left = a + ((row * aStride) << 2);
      const right = b + ((row * bStride) << 2);
      addCrossTiles(
        sums,
        left,
        aStride << 2,
        aColumns,
        right,
        bStride << 2,
        bColumns,
        min(RUN, stop - row),
        upper,
        scratch,
      );
    }
  }
}

/** out += the sum of `chunks` float64 arrays of `length`, in order. The range is over elements. */
export function sumPartials(
  start: usize,
  end: usize,
  _scratch: usize,
  out: F64s,
  partials: F64s,
  chunks: usize,
  length: usize,
): void {
  for (let chunk: usize = 0; chunk < chunks; chunk++) {
    addScaled64(out + (start << 3), 1, partials + ((chunk * length + start) << 3), end - start);
  }
}
