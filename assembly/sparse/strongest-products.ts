import { selectKeys, sortKeys } from '../select/keys';
import { f32At, F32s, Nullable, u32At, U32s } from '../vectors';
import { rowAtCost } from './balance';
import { triangleRow } from './gram-rows';

/** Positive scores order as their keys do, and ties go to the lower column. Other scores come below all of them. */
function keyOf(score: f32, column: usize): i64 {
  return ((<i64>reinterpret<i32>(score)) << 32) | (<i64>(<u32>~column));
}

/** Adds `sum` to a column's sum and 1 to its support, and lists the column at `last` if it is new. */
function meet(slots: usize, column: usize, sum: f32, last: usize): usize {
  const slot = slots + (column << 3);
  const support = load<u32>(slot, 4);
  store<f32>(slot, load<f32>(slot) + sum);
  store<u32>(slot, support + 1, 4);
  // Always written, and kept only at the first meeting: a branch here could not be predicted.
  store<u32>(last, <u32>column);
  return last + ((<usize>(support == 0)) << 2);
}

/** Copies the whole rows of G from `first` to `first + 3` out of a `triangle` of `size` rows, to `lines`, `bytes` apart. */
function copyRows(lines: usize, bytes: usize, triangle: usize, size: usize, first: usize): void {
  // The rows' ends are columns of the triangle. Reading four at once takes a quarter of the cache misses.
  for (let row = first + 1; row < size; row++) {
    const four = v128.load(inline.always(triangleRow(triangle, row)) + (first << 2));
    const target = lines + (row << 2);
    v128.store32_lane(target, four, 0);
    v128.store32_lane(target + bytes, four, 1);
    v128.store32_lane(target + 2 * bytes, four, 2);
    v128.store32_lane(target + 3 * bytes, four, 3);
  }
  for (let row = first; row < min(first + 4, size); row++, lines += bytes) {
    memory.copy(lines, triangleRow(triangle, row), row << 2);
    store<f32>(lines + (row << 2), 0);
  }
}

/**
 * For each target j, the `count` columns i with the largest positive scales[i] × Σ weights[r] yᵣⱼ xᵣᵢ, among those that
 * share `minSupport` rows with it, in falling order of i. Y is given by target and X by row, and null values are ones.
 * Places past `sizes` hold the number of columns. The range is over cost (see `rowAtCost`).
 *
 * - `selves` names the column that each target is, which is then left out.
 * - A target that is one of the first `kept` columns reads its sums with those from `triangle` (see `gram-rows.ts`),
 *   and each row's other entries from its place in `cuts` on.
 *
 * Scratch: 20 × (columns + 1) + 16 × (kept + 4) bytes.
 */
export function strongestProducts(
  start: usize,
  end: usize,
  slots: usize,
  outIndices: U32s,
  outScores: F32s,
  sizes: U32s,
  count: usize,
  targets: usize,
  targetCost: usize,
  targetStarts: U32s,
  targetIndices: U32s,
  targetValues: Nullable<F32s>,
  columns: usize,
  starts: U32s,
  indices: U32s,
  values: Nullable<F32s>,
  weights: F32s,
  scales: F32s,
  minSupport: u32,
  selves: Nullable<U32s>,
  triangle: Nullable<F32s>,
  kept: usize,
  cuts: Nullable<U32s>,
): void {
  const keys = slots + (columns << 3);
  const met = keys + ((columns + 1) << 3);
  const lines = met + ((columns + 1) << 2);
  const lineBytes = (kept + 4) << 2;
  let firstLine = kept;
  const lastPlace = keys + ((count - 1) << 3);
  const full = keys + (min<usize>((count << 2) + 64, columns + 1) << 3);
  const endTarget = rowAtCost(targetStarts, targets, targetCost, end);
  for (let target = rowAtCost(targetStarts, targets, targetCost, start); target < endTarget; target++) {
    const self = selves ? u32At(selves, target) : columns;
    const known = self < kept ? kept : 0;
    let last = met;
    for (let entry = u32At(targetStarts, target); entry < u32At(targetStarts, target + 1); entry++) {
      const row = u32At(targetIndices, entry);
      const weight = targetValues ? f32At(weights, row) * f32At(targetValues, entry) : f32At(weights, row);
      let from = u32At(known ? cuts : starts, row);
      const to = u32At(starts, row + 1);
      if (values)
        for (; from < to; from++)
          last = inline.always(meet(slots, u32At(indices, from), weight * f32At(values, from), last));
      else for (; from < to; from++) last = inline.always(meet(slots, u32At(indices, from), weight, last));
    }

    // Keys above the threshold pile up, and are cut back to the best whenever the pile is full.
    let pile = keys;
    let threshold = keyOf(0, 0);
    if (known && (self & ~3) != firstLine)
      copyRows(lines, lineBytes, triangle, kept, (firstLine = self & ~3));
    const line = lines + (self & 3) * lineBytes;
    for (let next: usize = 0, stop = known + ((last - met) >> 2); next < stop; next++) {
      // Most of a known row falls short, four at a time.
      const least = f32x4.splat(reinterpret<f32>(<i32>(threshold >> 32)));
      while (
        next + 4 < known &&
        !(next & 3) &&
        !v128.any_true(
          f32x4.gt(f32x4.mul(v128.load(line + (next << 2)), v128.load(scales + (next << 2))), least),
        )
      )
        next += 4;
      let column = next;
      let sum: f32;
      if (next < known) sum = f32At(line, next);
      else {
        column = u32At(met, next - known);
        const slot = slots + (column << 3);
        sum = select<f32>(load<f32>(slot), 0, load<u32>(slot, 4) >= minSupport);
        store<u64>(slot, 0);
      }
      const key = inline.always(keyOf(sum * f32At(scales, column), column));
      store<i64>(pile, key);
      pile += ((<usize>(key > threshold)) & (<usize>(column != self))) << 3;
      if (pile < full) continue;
      selectKeys(keys, pile, lastPlace);
      threshold = load<i64>(lastPlace);
      pile = lastPlace + 8;
    }
    if (pile > lastPlace + 8) selectKeys(keys, pile, lastPlace);

    const size = min(count, (pile - keys) >> 3);
    for (let at = keys; at < keys + (size << 3); at += 8)
      store<u64>(at, rotl<u64>(load<u64>(at) ^ u32.MAX_VALUE, 32));
    sortKeys(keys, keys + (size << 3));
    store<u32>(sizes + (target << 2), <u32>size);
    for (let place: usize = 0; place < count; place++) {
      const at = (target * count + place) << 2;
      store<u32>(outIndices + at, place < size ? load<u32>(keys + (place << 3), 4) : <u32>columns);
      store<f32>(outScores + at, place < size ? load<f32>(keys + (place << 3)) : 0);
    }
  }
}
