import { cholesky, substitute } from './cholesky';
import { addCrossTiles, TILE_BYTES } from '../dense/tile';
import {
  addScaled,
  addWidened,
  clear,
  dot,
  f32At,
  F32s,
  f64At,
  Nullable,
  padded,
  setScaled,
  u32At,
  U32s,
} from '../vectors';

/** Entries gathered at a time, unless the size is larger. */
const RUN: usize = 128;

/**
 * For each row, over its entries e in columns i:
 *
 *     x ← (ρI + Σ aₑ φᵢφᵢᵀ)⁻¹ (x + Σ (tₑ − aₑoᵢ) φᵢ)
 *
 * with aₑ = weight × weights[e] ≥ 0, tₑ = target × targets[e], ρ = ridge + ridgePerEntry × entries > 0. A null
 * `weights` or `targets` stands for ones, and null `offsets` for zeros. `x` and `basis` have stride s = padded(size).
 * Scratch: 128 + 8s² + 8s + 4 × max(128, s) × (s + 1) bytes.
 */
export function solveRows(
  start: usize,
  end: usize,
  scratch: usize,
  x: F32s,
  size: usize,
  starts: U32s,
  indices: U32s,
  basis: F32s,
  offsets: Nullable<F32s>,
  weight: f32,
  weights: Nullable<F32s>,
  target: f32,
  targets: Nullable<F32s>,
  ridge: f64,
  ridgePerEntry: f64,
): void {
  const stride = padded(size);
  const bytes = stride << 2;
  const capacity = max(RUN, stride);
  const system = scratch + TILE_BYTES;
  const solution = system + ((stride * stride) << 3);
  const pulls = solution + (stride << 3);
  const gathered = pulls + (capacity << 2);
  let root = rootOf(weight);
  let inverseRoot = <f32>1 / root;

  for (let row = start; row < end; row++) {
    const vector = x + row * bytes;
    const first = u32At(starts, row);
    const entries = u32At(starts, row + 1) - first;
    const rho = ridge + ridgePerEntry * <f64>entries;
    const few = entries * 5 < size * 4;
    if (!few) {
      clear(system, (stride * stride + stride) << 3);
      for (let at: usize = 0; at < bytes; at += 16) addWidened(solution + 2 * at, v128.load(vector + at));
    }

    // With Gₑ = √aₑ φᵢ and cₑ = (tₑ − aₑoᵢ)/√aₑ the system is (ρI + GᵀG)⁻¹(x + Gᵀc).
    for (let done: usize = 0; done < entries; done += capacity) {
      const count = min(capacity, entries - done);
      for (let k: usize = 0; k < count; k++) {
        const entry = first + done + k;
        const column = u32At(indices, entry);
        const a = weights ? weight * f32At(weights, entry) : weight;
        const t = targets ? target * f32At(targets, entry) : target;
        if (weights) {
          root = rootOf(a);
          inverseRoot = <f32>1 / root;
        }
        store<f32>(pulls + (k << 2), (offsets ? t - a * f32At(offsets, column) : t) * inverseRoot);
        inline.always(setScaled(gathered + k * bytes, root, basis + column * bytes, bytes));
      }
      if (few) break;
      addCrossTiles(system, gathered, bytes, stride, gathered, bytes, stride, count, true, scratch);
      addPulls(solution, gathered, pulls, count, bytes);
    }

    if (few) {
      solveOverEntries(vector, bytes, gathered, pulls, entries, rho, system, solution);
      continue;
    }
    factorAndSolve(system, solution, size, rho);
    for (let k: usize = 0; k < size; k++) store<f32>(vector + (k << 2), <f32>f64At(solution, k));
  }
}

/** √a, kept off zero so that it can be divided by. */
function rootOf(a: f32): f32 {
  return sqrt<f32>(a > 1e-12 ? a : 1e-12);
}

/** sums (float64) += Gᵀc. Two running sums hide the latency of the additions. */
function addPulls(sums: usize, gathered: usize, pulls: usize, count: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) {
    let even = f32x4.splat(0),
      odd = even;
    let from = gathered + at;
    let pull = pulls;
    for (let pairs = count >> 1; pairs > 0; pairs--, from += 2 * bytes, pull += 8) {
      even = f32x4.add(even, f32x4.mul(v128.load32_splat(pull), v128.load(from)));
      odd = f32x4.add(odd, f32x4.mul(v128.load32_splat(pull, 4), v128.load(from + bytes)));
    }
    if (count & 1) even = f32x4.add(even, f32x4.mul(v128.load32_splat(pull), v128.load(from)));
    inline.always(addWidened(sums + 2 * at, f32x4.add(even, odd)));
  }
}

/** solution ← (ρI + system)⁻¹ solution. */
function factorAndSolve(system: usize, solution: usize, size: usize, rho: f64): void {
  const stride = padded(size);
  for (let k: usize = 0; k < size; k++) {
    const diagonal = system + ((k * stride + k) << 3);
    store<f64>(diagonal, load<f64>(diagonal) + rho);
  }
  cholesky(0, size, 0, system, stride, rho, 0);
  substitute(solution, system, stride, size, true);
}

/** With fewer entries than unknowns, the smaller system: x ← x/ρ + Gᵀ(ρI + GGᵀ)⁻¹(c − Gx/ρ). */
function solveOverEntries(
  vector: usize,
  bytes: usize,
  gathered: usize,
  pulls: usize,
  entries: usize,
  rho: f64,
  system: usize,
  solution: usize,
): void {
  const stride = padded(entries);
  setScaled(vector, <f32>(1 / rho), vector, bytes);
  clear(system, (entries * stride) << 3);
  for (let i: usize = 0; i < entries; i++) {
    const left = gathered + i * bytes;
    store<f64>(solution + (i << 3), <f64>f32At(pulls, i) - <f64>inline.always(dot(left, vector, bytes)));
    for (let j = i; j < entries; j++) {
      store<f64>(
        system + ((i * stride + j) << 3),
        <f64>inline.always(dot(left, gathered + j * bytes, bytes)),
      );
    }
  }
  factorAndSolve(system, solution, entries, rho);
  for (let i: usize = 0; i < entries; i++) {
    inline.always(addScaled(vector, <f32>f64At(solution, i), gathered + i * bytes, bytes));
  }
}
