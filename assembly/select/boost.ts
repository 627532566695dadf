import { f32At, F32s } from '../vectors';

/**
 * Multiplies positive scores by their factors, and divides the others. The result never falls as a score or a factor
 * rises, so boosting an upper bound by the largest factor gives an upper bound.
 */
export function boostLanes(scores: v128, factors: v128): v128 {
  const isPositive = f32x4.gt(scores, f32x4.splat(0));
  return v128.bitselect(f32x4.mul(scores, factors), f32x4.div(scores, factors), isPositive);
}

/** One score of `column`, boosted. Null `boosts` are ones. */
export function boostScore(score: f32, boosts: usize, column: usize): f32 {
  if (!boosts) return score;
  return score > 0 ? score * f32At(boosts, column) : score / f32At(boosts, column);
}

/** out += weight × x, with each column boosted by its factor. */
export function addBoosted(
  start: usize,
  end: usize,
  _scratch: usize,
  out: F32s,
  outStride: usize,
  x: F32s,
  stride: usize,
  factors: F32s,
  weight: f32,
): void {
  for (let row = start; row < end; row++) {
    for (let at: usize = 0; at < stride << 2; at += 16) {
      const score = v128.load(x + ((row * stride) << 2) + at);
      const raised = boostLanes(score, v128.load(factors + at));
      const target = out + ((row * outStride) << 2) + at;
      v128.store(target, f32x4.add(v128.load(target), f32x4.mul(f32x4.splat(weight), raised)));
    }
  }
}
