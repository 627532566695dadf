import { u32At } from '../vectors';

/**
 * For kernels whose range is over cost rather than rows, so that long rows never crowd into one block: a row costs its
 * entries and `rowCost` more. Returns the first row that begins at or after `position`.
 */
export function rowAtCost(starts: usize, rows: usize, rowCost: usize, position: usize): usize {
  let low: usize = 0;
  for (let high = rows; low < high;) {
    const middle = (low + high) >> 1;
    if (u32At(starts, middle) - u32At(starts, 0) + middle * rowCost < position) low = middle + 1;
    else high = middle;
  }
  return low;
}
