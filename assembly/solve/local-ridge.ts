// Many small ridge regressions, each by a float32 Cholesky factorization A = UᵀU on the register tile. The right-hand
// side is one more column of A, so the factorization does the forward substitution too.
import { subtractTile, tile, TILE_BYTES } from '../dense/tile';
import { blockRow } from '../sparse/gram-rows';
import { clear, dot, f32At, F32s, padded, u32At, U32s } from '../vectors';

/** Subtracts from rows `first` to `first + 3` what the rows above them account for. */
function eliminateFour(system: usize, rowBytes: usize, first: usize, columns: usize, sums: usize): void {
  const above = system + (first << 2);
  for (let column = first; column < columns; column += 8) {
    inline.always(tile(sums, above, 0, 0, 0, rowBytes, system + (column << 2), rowBytes, first, true, true));
    inline.always(subtractTile(system + first * rowBytes + (column << 2), rowBytes, sums));
  }
}

/** 1/√pivot. No true pivot is below its ridge, so rounding may not take it there. */
function inverseRoot(pivot: f32, ridge: f32): f32 {
  return <f32>1 / sqrt<f32>(pivot > ridge ? pivot : ridge);
}

/** Turns four such rows, of `bytes` from the `corner` on the diagonal, into rows of U, and stores 1/Uₖₖ over `ridges`. */
function factorFour(corner: usize, rowBytes: usize, bytes: usize, ridges: usize): void {
  const second = corner + rowBytes,
    third = second + rowBytes,
    fourth = third + rowBytes;
  const r0 = inline.always(inverseRoot(load<f32>(corner), load<f32>(ridges)));
  const u01 = r0 * load<f32>(corner, 4),
    u02 = r0 * load<f32>(corner, 8),
    u03 = r0 * load<f32>(corner, 12);
  const r1 = inline.always(inverseRoot(load<f32>(second, 4) - u01 * u01, load<f32>(ridges, 4)));
  const u12 = r1 * (load<f32>(second, 8) - u01 * u02),
    u13 = r1 * (load<f32>(second, 12) - u01 * u03);
  const r2 = inline.always(inverseRoot(load<f32>(third, 8) - u02 * u02 - u12 * u12, load<f32>(ridges, 8)));
  const u23 = r2 * (load<f32>(third, 12) - u02 * u03 - u12 * u13);
  const r3 = inline.always(
    inverseRoot(load<f32>(fourth, 12) - u03 * u03 - u13 * u13 - u23 * u23, load<f32>(ridges, 12)),
  );
  v128.store(ridges, f32x4(r0, r1, r2, r3));
  for (let at: usize = 0; at < bytes; at += 16) {
    const a = f32x4.mul(f32x4.splat(r0), v128.load(corner + at));
    const b = f32x4.mul(f32x4.splat(r1), less(v128.load(second + at), u01, a));
    const c = f32x4.mul(f32x4.splat(r2), less(less(v128.load(third + at), u02, a), u12, b));
    const d = f32x4.mul(f32x4.splat(r3), less(less(less(v128.load(fourth + at), u03, a), u13, b), u23, c));
    v128.store(corner + at, a);
    v128.store(second + at, b);
    v128.store(third + at, c);
    v128.store(fourth + at, d);
  }
}

function less(y: v128, a: f32, x: v128): v128 {
  return f32x4.sub(y, f32x4.mul(f32x4.splat(a), x));
}

/**
 * For each list S of `neighbors` (see `gramBlocks`), solves (G[S,S] + Λ)w = c, where G has the `diagonal` and the list's
 * block, Λ has the positive `ridges`, and c = scores / scales. The list's row of `outWeights`, which `outRows` names,
 * gets w, and that of `outIndices` gets the `names` of S. With s = padded(count), scratch: 128 + 4s × (s + 10) bytes.
 */
export function solveBlocks(
  start: usize,
  end: usize,
  scratch: usize,
  outIndices: U32s,
  outWeights: F32s,
  outRows: U32s,
  names: U32s,
  blocks: F32s,
  neighbors: U32s,
  sizes: U32s,
  count: usize,
  scores: F32s,
  scales: F32s,
  diagonal: F32s,
  ridges: F32s,
): void {
  const pivots = scratch + TILE_BYTES;
  const solution = pivots + (padded(count) << 2);
  const system = solution + (padded(count) << 2);
  for (let list = start; list < end; list++) {
    const size = u32At(sizes, list);
    const own = neighbors + ((list * count) << 2);
    const bytes = padded(size) << 2;
    const rowBytes = bytes + 32;
    for (let p: usize = 0; p < padded(size); p++) {
      const row = system + p * rowBytes;
      // Copying whole vectors overshoots, into cells that are cleared next.
      const from = inline.always(blockRow(blocks, list, count, p));
      for (let at = (p + 1) << 2; at < size << 2; at += 16) v128.store(row + at, v128.load(from + at));
      inline.always(clear(row + (size << 2), 32));
      store<f32>(pivots + (p << 2), 1);
      if (p >= size) continue;
      const input = u32At(own, p);
      store<f32>(pivots + (p << 2), f32At(ridges, input));
      store<f32>(row + (p << 2), f32At(diagonal, input) + f32At(ridges, input));
      store<f32>(row + bytes, f32At(scores, list * count + p) / f32At(scales, input));
    }

    for (let first: usize = 0; first < size; first += 4) {
      eliminateFour(system, rowBytes, first, padded(size) + 4, scratch);
      factorFour(system + first * (rowBytes + 4), rowBytes, bytes + 16 - (first << 2), pivots + (first << 2));
    }

    const out = (u32At(outRows, list) * count) << 2;
    clear(solution, bytes);
    for (let p = size; p-- > 0;) {
      const row = system + p * rowBytes;
      const later = (p | 3) + 1;
      let rest =
        load<f32>(row + bytes) -
        inline.always(dot(row + (later << 2), solution + (later << 2), bytes - (later << 2)));
      for (let q = later - 1; q > p; q--) rest -= f32At(row, q) * f32At(solution, q);
      const weight = rest * f32At(pivots, p);
      store<f32>(solution + (p << 2), weight);
      store<f32>(outWeights + out + (p << 2), weight);
      store<u32>(outIndices + out + (p << 2), <u32>u32At(names, u32At(own, p)));
    }
  }
}
