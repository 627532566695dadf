import { f32At, F32s } from '../vectors';

/** out = log₂(1 + count / typical), so that a typical count weighs 1. Counts below 0 weigh nothing. */
export function dampCounts(
  start: usize,
  end: usize,
  _scratch: usize,
  out: F32s,
  counts: F32s,
  typical: f64,
): void {
  for (let entry = start; entry < end; entry++)
    store<f32>(out + (entry << 2), <f32>Math.log2(1 + max<f64>(0, f32At(counts, entry)) / typical));
}
