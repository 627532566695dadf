import { f32At, F32s, f64At, F64s } from '../vectors';

/** Takes x into `totals`, four float64: the least, the greatest, Σ (x − pivot) and Σ (x − pivot)². Serial. */
export function moments(start: usize, end: usize, _scratch: usize, totals: F64s, x: F32s, pivot: f64): void {
  let least = f64At(totals, 0),
    greatest = f64At(totals, 1),
    sum = f64At(totals, 2),
    squares = f64At(totals, 3);
  for (let entry = start; entry < end; entry++) {
    const value = <f64>f32At(x, entry);
    if (value < least) least = value;
    if (value > greatest) greatest = value;
    sum += value - pivot;
    squares += (value - pivot) * (value - pivot);
  }
  store<f64>(totals, least);
  store<f64>(totals, greatest, 8);
  store<f64>(totals, sum, 16);
  store<f64>(totals, squares, 24);
}
