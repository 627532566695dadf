import { f32At, F32s, Nullable, u32At, U32s } from '../vectors';

/** line[columns[k]] += factor × values[k], for k from `next` up to `stop`, in bytes. No two columns are the same. */
function scatter(line: usize, factor: f32, columns: usize, values: usize, next: usize, stop: usize): void {
  for (const factors = f32x4.splat(factor); next + 16 <= stop; next += 16) {
    const at = columns + next;
    const a = line + (load<usize>(at) << 2),
      b = line + (load<usize>(at, 4) << 2),
      c = line + (load<usize>(at, 8) << 2),
      d = line + (load<usize>(at, 12) << 2);
    const before = v128.load32_lane(
      d,
      v128.load32_lane(c, v128.load32_lane(b, v128.load32_zero(a), 1), 2),
      3,
    );
    const sums = f32x4.add(before, values ? f32x4.mul(factors, v128.load(values + next)) : factors);
    v128.store32_lane(a, sums, 0);
    v128.store32_lane(b, sums, 1);
    v128.store32_lane(c, sums, 2);
    v128.store32_lane(d, sums, 3);
  }
  for (; next < stop; next += 4) {
    const target = line + (load<usize>(columns + next) << 2);
    store<f32>(target, load<f32>(target) + (values ? factor * load<f32>(values + next) : factor));
  }
}

/**
 * out += weight × S T, for two sparse matrices. Null values are ones, and with null `indices` each row of S
 * holds the columns 0, 1, 2, … The range is over rows.
 */
export function scatterProduct(
  start: usize,
  end: usize,
  _scratch: usize,
  out: F32s,
  stride: usize,
  weight: f32,
  starts: U32s,
  indices: Nullable<U32s>,
  values: Nullable<F32s>,
  rightStarts: U32s,
  rightIndices: U32s,
  rightValues: Nullable<F32s>,
): void {
  for (let row = start; row < end; row++) {
    const line = out + ((row * stride) << 2);
    const first = u32At(starts, row);
    for (let entry = first, stop = u32At(starts, row + 1); entry < stop; entry++) {
      const factor = values ? weight * f32At(values, entry) : weight;
      if (factor == 0) continue;
      const middle = indices ? u32At(indices, entry) : entry - first;
      const next = u32At(rightStarts, middle) << 2;
      inline.always(
        scatter(line, factor, rightIndices, rightValues, next, u32At(rightStarts, middle + 1) << 2),
      );
    }
  }
}
