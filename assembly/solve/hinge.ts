// Ordinal ratings under the smoothed hinge h. `levels` has two rows of `levelStride`: the cuts between neighboring
// levels, then the gaps between them, with zeros as padding. Each user has one threshold θ for each cut, and a rating
// y with affinity x costs Σ gap × h(T (θ − x)), where T is 1 if y is below the cut and −1 if not.
import { f32At, F32s, sumLanes, u32At, U32s } from '../vectors';

/** Steps are this much longer than the bound gives. Below 2, each still lowers the loss. */
const RELAXATION: f32 = 1.6;

/** T/2, for four cuts. */
function halfSigns(cuts: usize, rating: v128): v128 {
  return v128.bitselect(f32x4.splat(0.5), f32x4.splat(-0.5), f32x4.lt(rating, v128.load(cuts)));
}

/**
 * In r = θ − x − T/2, h is Huber's loss minus Tr/2. So the tightest parabola above it has the curvature
 * w = min(1, ½/|r|), and its slope is wr − T/2.
 */
function curvature(r: v128): v128 {
  const half = f32x4.splat(0.5);
  return f32x4.div(half, f32x4.pmax(half, f32x4.abs(r)));
}

/**
 * Turns the loss of each entry into a weighted square that `solveRows` can minimize. `targets` comes in as the
 * affinities less `offsets`. The thresholds are those of the entry's row if `byUser`, else of its column.
 */
export function hingeSquares(
  start: usize,
  end: usize,
  _scratch: usize,
  weights: F32s,
  targets: F32s,
  starts: U32s,
  indices: U32s,
  values: F32s,
  offsets: F32s,
  thresholds: F32s,
  levels: F32s,
  levelStride: usize,
  byUser: bool,
): void {
  const bytes = levelStride << 2;
  for (let row = start; row < end; row++) {
    for (let entry = u32At(starts, row), stop = u32At(starts, row + 1); entry < stop; entry++) {
      const column = u32At(indices, entry);
      const own = thresholds + (byUser ? row : column) * bytes;
      const x = f32At(targets, entry) + f32At(offsets, column);
      const rating = v128.load32_splat(values + (entry << 2));
      let curvatures = f32x4.splat(0),
        slopes = curvatures;
      for (let at: usize = 0; at < bytes; at += 16) {
        const half = inline.always(halfSigns(levels + at, rating));
        const r = f32x4.sub(f32x4.sub(v128.load(own + at), f32x4.splat(x)), half);
        const w = inline.always(curvature(r));
        const gaps = v128.load(levels + bytes + at);
        curvatures = f32x4.add(curvatures, f32x4.mul(gaps, w));
        slopes = f32x4.add(slopes, f32x4.mul(gaps, f32x4.sub(f32x4.mul(w, r), half)));
      }
      const weight = inline.always(sumLanes(curvatures)) * (<f32>1 / RELAXATION);
      store<f32>(weights + (entry << 2), weight);
      store<f32>(targets + (entry << 2), weight * x + inline.always(sumLanes(slopes)));
    }
  }
}

/**
 * One descent step of each user's thresholds on their loss + `firmness` × Σ gap × (θ − usual)² / 2. `dots` are the
 * affinities less `offsets`.
 */
export function stepThresholds(
  start: usize,
  end: usize,
  _scratch: usize,
  thresholds: F32s,
  starts: U32s,
  indices: U32s,
  values: F32s,
  offsets: F32s,
  dots: F32s,
  levels: F32s,
  levelStride: usize,
  usual: F32s,
  firmness: f32,
): void {
  for (let row = start; row < end; row++) {
    for (let at: usize = 0; at < levelStride << 2; at += 16) {
      const own = thresholds + ((row * levelStride) << 2) + at;
      const theta = v128.load(own);
      let curvatures = f32x4.splat(0),
        slopes = f32x4.mul(f32x4.splat(firmness), f32x4.sub(theta, v128.load(usual + at)));
      for (let entry = u32At(starts, row), stop = u32At(starts, row + 1); entry < stop; entry++) {
        const x = f32x4.splat(f32At(dots, entry) + f32At(offsets, u32At(indices, entry)));
        const half = inline.always(halfSigns(levels + at, v128.load32_splat(values + (entry << 2))));
        const r = f32x4.sub(f32x4.sub(theta, x), half);
        const w = inline.always(curvature(r));
        curvatures = f32x4.add(curvatures, w);
        slopes = f32x4.add(slopes, f32x4.sub(f32x4.mul(w, r), half));
      }
      const divisor = f32x4.add(f32x4.splat(firmness), f32x4.div(curvatures, f32x4.splat(RELAXATION)));
      const real = f32x4.gt(v128.load(levels + (levelStride << 2) + at), f32x4.splat(0));
      v128.store(own, v128.and(real, f32x4.sub(theta, f32x4.div(slopes, divisor))));
    }
  }
}

/**
 * x ← lowest + Σ gap × S((x − θ) / softness), with the thresholds of the entry's row. S(z) = ½ + ½ z / ⁴√(1 + z⁴) is
 * the chance that the rating is above a cut.
 */
export function expectedLevels(
  start: usize,
  end: usize,
  _scratch: usize,
  x: F32s,
  starts: U32s,
  thresholds: F32s,
  levels: F32s,
  levelStride: usize,
  lowest: f32,
  softness: f32,
): void {
  const bytes = levelStride << 2;
  const one = f32x4.splat(1);
  for (let row = start; row < end; row++) {
    for (let entry = u32At(starts, row), stop = u32At(starts, row + 1); entry < stop; entry++) {
      let sum = f32x4.splat(0);
      for (let at: usize = 0; at < bytes; at += 16) {
        const above = f32x4.sub(
          v128.load32_splat(x + (entry << 2)),
          v128.load(thresholds + row * bytes + at),
        );
        const z = f32x4.div(above, f32x4.splat(softness));
        const square = f32x4.mul(z, z);
        const step = f32x4.div(z, f32x4.sqrt(f32x4.sqrt(f32x4.add(one, f32x4.mul(square, square)))));
        sum = f32x4.add(sum, f32x4.mul(v128.load(levels + bytes + at), f32x4.add(one, step)));
      }
      store<f32>(x + (entry << 2), lowest + inline.always(sumLanes(sum)) / 2);
    }
  }
}
