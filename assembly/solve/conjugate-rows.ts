import { rowAtCost } from '../sparse/balance';
import { addFour, fourDots } from '../dense/four-rows';
import { addScaled, dot, F32s, Nullable, sumLanes, u32At, U32s } from '../vectors';

/**
 * One pass over the entries from `first` up to `stop`: out += Σ (aₑ v·yᵢ − pull (1 + aₑ)) yᵢ, unless `out` is null.
 * Returns Σ aₑ (v·yᵢ)².
 */
function pass(
  out: usize,
  v: usize,
  pull: f32,
  first: usize,
  stop: usize,
  indices: usize,
  weight: f32,
  weights: usize,
  y: usize,
  bytes: usize,
): f32 {
  const pulls = f32x4.splat(pull);
  let squares = f32x4.splat(0);
  for (let entry = first; entry < stop; entry += 4) {
    // Past the end, the last entry is read again and masked.
    const a = y + inline.always(u32At(indices, entry)) * bytes;
    const b = y + inline.always(u32At(indices, min(entry + 1, stop - 1))) * bytes;
    const c = y + inline.always(u32At(indices, min(entry + 2, stop - 1))) * bytes;
    const d = y + inline.always(u32At(indices, min(entry + 3, stop - 1))) * bytes;
    const dots = inline.always(fourDots(v, a, b, c, d, bytes));
    let extra = f32x4.splat(weight);
    if (weights) extra = f32x4.mul(extra, v128.load(weights + (entry << 2)));
    let weighted = f32x4.mul(extra, dots);
    let factors = f32x4.sub(weighted, f32x4.add(pulls, f32x4.mul(pulls, extra)));
    if (entry + 4 > stop) {
      const mask = i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(<i32>(stop - entry)));
      weighted = v128.and(weighted, mask);
      factors = v128.and(factors, mask);
    }
    squares = f32x4.add(squares, f32x4.mul(weighted, dots));
    if (out) inline.always(addFour(out, factors, a, b, c, d, bytes));
  }
  return inline.always(sumLanes(squares));
}

/** out = x ∘ y. */
function setProducts(out: usize, x: usize, y: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16)
    v128.store(out + at, f32x4.mul(v128.load(x + at), v128.load(y + at)));
}

/**
 * Moves each row x towards the solution of
 *
 *     (D + Σ aₑ yᵢyᵢᵀ) x = Σ (1 + aₑ) yᵢ
 *
 * over its entries e in columns i, by at most `steps` steps of conjugate gradient. A step that starts with a
 * residual below `tolerance` times x (in the norms of the preconditioner's inverse and of D) is the last. D is the
 * positive `diagonal`, padding included, and aₑ = weight × weights[e], with ones for null. The preconditioner is
 * D + entries × `typical`, for a guess `typical` of the diagonal of aₑ yᵢyᵢᵀ. The range is over cost (see `rowAtCost`).
 * Scratch: 20 × stride bytes.
 */
export function conjugateRows(
  start: usize,
  end: usize,
  scratch: usize,
  x: F32s,
  stride: usize,
  rows: usize,
  rowCost: usize,
  starts: U32s,
  indices: U32s,
  weight: f32,
  weights: Nullable<F32s>,
  y: F32s,
  diagonal: F32s,
  typical: F32s,
  steps: i32,
  tolerance: f32,
): void {
  const bytes = stride << 2;
  const gradient = scratch;
  const scaled = gradient + bytes;
  const direction = scaled + bytes;
  const image = direction + bytes;
  const inverse = image + bytes;

  const endRow = rowAtCost(starts, rows, rowCost, end);
  for (let row = rowAtCost(starts, rows, rowCost, start); row < endRow; row++) {
    const vector = x + row * bytes;
    const first = u32At(starts, row);
    const stop = u32At(starts, row + 1);
    if (first == stop) {
      memory.fill(vector, 0, bytes);
      continue;
    }
    const entries = f32x4.splat(<f32>(stop - first));
    for (let at: usize = 0; at < bytes; at += 16) {
      const guess = f32x4.add(v128.load(diagonal + at), f32x4.mul(entries, v128.load(typical + at)));
      v128.store(inverse + at, f32x4.div(f32x4.splat(1), guess));
    }
    inline.always(setProducts(gradient, diagonal, vector, bytes));
    const enough = tolerance * tolerance * inline.always(dot(gradient, vector, bytes));
    pass(gradient, vector, 1, first, stop, indices, weight, weights, y, bytes);

    let previous: f32 = 0;
    for (let step = 1; step <= steps; step++) {
      inline.always(setProducts(scaled, inverse, gradient, bytes));
      const size = inline.always(dot(scaled, gradient, bytes));
      if (size < <f32>1e-30) break;
      const kept = f32x4.splat(step > 1 ? size / previous : 0);
      for (let at: usize = 0; at < bytes; at += 16) {
        const carried = step > 1 ? f32x4.mul(kept, v128.load(direction + at)) : kept;
        v128.store(direction + at, f32x4.sub(carried, v128.load(scaled + at)));
      }
      previous = size;

      // The last step needs only the curvature along its direction, which is half of a pass.
      const more = step < steps && size > enough;
      inline.always(setProducts(image, diagonal, direction, bytes));
      let curvature = inline.always(dot(image, direction, bytes));
      curvature += pass(more ? image : 0, direction, 0, first, stop, indices, weight, weights, y, bytes);
      if (!(curvature > 0)) break;
      inline.always(addScaled(vector, size / curvature, direction, bytes));
      if (!more) break;
      inline.always(addScaled(gradient, size / curvature, image, bytes));
    }
  }
}
