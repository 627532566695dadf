// The register tile behind every dense product.
import { addWidened } from '../vectors';

/** Four rows of eight float32. */
export const TILE_BYTES: usize = 128;

function addTerm(sum: v128, a: v128, b: v128, paired: bool): v128 {
  return paired ? i32x4.add(sum, i32x4.dot_i16x8_s(a, b)) : f32x4.add(sum, f32x4.mul(a, b));
}

/**
 * out[i][j] = Σₖ aᵢ[k] b[k][j] for 4 rows and 8 columns, or only the first 4 columns unless `wide`.
 * aᵢ[k] is at `ai + k × aStepBytes`, and b[k] at `b + k × bStepBytes`. If `adjacent`, a1 to a3 are ignored and follow
 * a0 in memory, which saves computing their addresses. If `paired`, each number of a and b is two 16-bit integers
 * and the sums are 32-bit integers, which is twice as quick. Inline it with constant flags.
 */
export function tile(
  out: usize,
  a0: usize,
  a1: usize,
  a2: usize,
  a3: usize,
  aStepBytes: usize,
  b: usize,
  bStepBytes: usize,
  depth: usize,
  wide: bool,
  adjacent: bool = false,
  paired: bool = false,
): void {
  let left0 = f32x4.splat(0),
    left1 = left0,
    left2 = left0,
    left3 = left0;
  let right0 = left0,
    right1 = left0,
    right2 = left0,
    right3 = left0;
  let at: usize = adjacent ? a0 : 0;
  const stop = at + depth * aStepBytes;
  // With its test at the end, Node 20 keeps the sums in registers.
  if (depth)
    do {
      const low = v128.load(b);
      const high = wide ? v128.load(b, 16) : low;
      let a = v128.load32_splat(adjacent ? at : a0 + at);
      left0 = inline.always(addTerm(left0, a, low, paired));
      if (wide) right0 = inline.always(addTerm(right0, a, high, paired));
      a = adjacent ? v128.load32_splat(at, 4) : v128.load32_splat(a1 + at);
      left1 = inline.always(addTerm(left1, a, low, paired));
      if (wide) right1 = inline.always(addTerm(right1, a, high, paired));
      a = adjacent ? v128.load32_splat(at, 8) : v128.load32_splat(a2 + at);
      left2 = inline.always(addTerm(left2, a, low, paired));
      if (wide) right2 = inline.always(addTerm(right2, a, high, paired));
      a = adjacent ? v128.load32_splat(at, 12) : v128.load32_splat(a3 + at);
      left3 = inline.always(addTerm(left3, a, low, paired));
      if (wide) right3 = inline.always(addTerm(right3, a, high, paired));
      at += aStepBytes;
      b += bStepBytes;
    } while (at != stop);
  v128.store(out, left0, 0);
  v128.store(out, right0, 16);
  v128.store(out, left1, 32);
  v128.store(out, right1, 48);
  v128.store(out, left2, 64);
  v128.store(out, right2, 80);
  v128.store(out, left3, 96);
  v128.store(out, right3, 112);
}

/** Subtracts the `sums` that `tile` left from four rows of eight. */
export function subtractTile(out: usize, rowBytes: usize, sums: usize): void {
  for (const stop = sums + TILE_BYTES; sums < stop; sums += 32, out += rowBytes) {
    v128.store(out, f32x4.sub(v128.load(out), v128.load(sums)));
    v128.store(out, f32x4.sub(v128.load(out, 16), v128.load(sums, 16)), 16);
  }
}

/**
 * sums += AᵀB over `rows` rows, in float32 and then widened. `sums` is float64, `aColumns` rows of `bColumns`; both
 * counts are padded. With `upper`, tiles below the diagonal are left out. Needs TILE_BYTES of scratch.
 */
export function addCrossTiles(
  sums: usize,
  a: usize,
  aRowBytes: usize,
  aColumns: usize,
  b: usize,
  bRowBytes: usize,
  bColumns: usize,
  rows: usize,
  upper: bool,
  scratch: usize,
): void {
  for (let i: usize = 0; i < aColumns; i += 4) {
    const left = a + (i << 2);
    for (let j = upper ? i : 0; j < bColumns; j += 8) {
      const wide = j + 4 < bColumns;
      const right = b + (j << 2);
      if (wide) inline.always(tile(scratch, left, 0, 0, 0, aRowBytes, right, bRowBytes, rows, true, true));
      else inline.always(tile(scratch, left, 0, 0, 0, aRowBytes, right, bRowBytes, rows, false, true));
      for (let row: usize = 0; row < 4; row++) {
        const target = sums + (((i + row) * bColumns + j) << 3);
        inline.always(addWidened(target, v128.load(scratch + (row << 5))));
        if (wide) inline.always(addWidened(target + 32, v128.load(scratch + (row << 5), 16)));
      }
    }
  }
}
