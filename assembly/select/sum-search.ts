// One row's search in `top-sums.ts`: its threshold, and the items that get their exact product.
import { drainBest, offer, resetBest, thresholdOf } from './best';
import { boostScore } from './boost';
import { above, offerRow } from './top-rows';
import { tile, TILE_BYTES } from '../dense/tile';
import { f32At, u32At } from '../vectors';

/** Rows that take a panel while it is in cache. */
export const ROWS: usize = 16;
/** How many items of a row may wait for their exact product. */
export const MOST_WAITING: usize = 256;

/** Where each of these numbers of a row lies after its `lane`. Those of all rows are side by side. */
export const THRESHOLD: usize = 0;
export const FLOOR: usize = 4 * ROWS;
export const BASE: usize = 8 * ROWS;
export const SLOPE: usize = 12 * ROWS;
export const TAIL_BASE: usize = 16 * ROWS;
export const TAIL_SLOPE: usize = 20 * ROWS;
export const LANES_BYTES: usize = 24 * ROWS;

/** One row's search. Its two lists, its waiting items and its coarse x follow it in the scratch. */
@unmanaged
export class Search {
  lane: usize;
  unit: f32;
  line: usize;
  x: usize;
  coarse: usize;
  /** The best of the sums' lower bounds, and of the exact sums. */
  lower: usize;
  exact: usize;
  /** Pairs of an item and its sum's upper bound, up to `stop`. */
  waiting: usize;
  stop: usize;
}
/** Where eight numbers for the panel at hand lie after those fields: its stored scores, and its heads' products. */
export const RESTS: usize = 48;
export const HEADS: usize = 80;
export const SEARCH_BYTES: usize = 112;

/** What all rows share. */
@unmanaged
export class Problem {
  count: usize;
  weight: f32;
  factors: usize;
  boosts: usize;
  vectors: usize;
  bytes: usize;
  /** Room for a tile, and for the four items in it. */
  room: usize;
}
export const PROBLEM_BYTES: usize = 32;

function scaleOf(problem: Problem, item: usize): f32 {
  return problem.factors ? problem.weight * f32At(problem.factors, item) : problem.weight;
}

/** The threshold is what the list's last sum is at least, by either of the two lists. */
export function raiseThreshold(search: Search, best: usize, count: usize): void {
  const own = inline.always(thresholdOf(best, count));
  const before = load<f32>(search.lane, THRESHOLD);
  store<f32>(search.lane, select<f32>(own, before, own > before), THRESHOLD);
}

/** Lists those of the waiting items that can still reach the threshold, four at a time, rounded as `tile` does. */
export function settle(search: Search, problem: Problem): void {
  const room = problem.room,
    four = room + TILE_BYTES,
    vectors = problem.vectors,
    boosts = problem.boosts,
    x = search.x,
    bytes = problem.bytes;
  for (let entry = search.waiting; entry < search.stop;) {
    let size: usize = 0;
    for (; size < 4 && entry < search.stop; entry += 8) {
      if (load<f32>(entry, 4) < load<f32>(search.lane, THRESHOLD)) continue;
      v128.store(four + (size++ << 2), v128.load32_splat(entry));
    }
    if (size == 0) break;
    const v0 = vectors + u32At(four, 0) * bytes,
      v1 = vectors + u32At(four, 1) * bytes,
      v2 = vectors + u32At(four, 2) * bytes,
      v3 = vectors + u32At(four, 3) * bytes;
    inline.always(tile(room, v0, v1, v2, v3, 4, x, 4, bytes >> 2, false));
    for (let k: usize = 0; k < size; k++) {
      const item = u32At(four, k);
      const sum = f32At(search.line, item) + scaleOf(problem, item) * load<f32>(room + (k << 5));
      offer(search.exact, problem.count, inline.always(boostScore(sum, boosts, item)), item);
    }
    raiseThreshold(search, search.exact, problem.count);
  }
  search.stop = search.waiting;
}

export function wait(search: Search, problem: Problem, item: usize, upper: f32): void {
  store<u32>(search.stop, <u32>item);
  store<f32>(search.stop, upper, 4);
  search.stop += 8;
  if (search.stop == search.coarse) settle(search, problem);
}

/** Takes the first threshold from the items with the best stored scores. `indices` and `scores` are room for a list. */
export function seed(
  search: Search,
  problem: Problem,
  indices: usize,
  scores: usize,
  total: usize,
  blocked: usize,
): void {
  const count = problem.count;
  resetBest(search.lower, count);
  offerRow(search.lower, count, search.line, 0, total, blocked);
  drainBest(indices, scores, search.lower, count);
  resetBest(search.exact, count);
  for (let place: usize = 0; place < count && load<i32>(indices + (place << 2)) >= 0; place++)
    wait(search, problem, u32At(indices, place), Infinity);
  settle(search, problem);
  resetBest(search.exact, count);
  resetBest(search.lower, count);
}

/** The most that the row's product with a vector of this radius can be. */
export function mostAt(search: Search, radius: f32): f32 {
  return load<f32>(search.lane, BASE) + load<f32>(search.lane, SLOPE) * radius;
}

/** Takes the items above the floor that have a chance, but for the panels whose word in `taken` has the row's `bit`. */
export function takeHighest(
  search: Search,
  problem: Problem,
  total: usize,
  places: usize,
  bounds: usize,
  taken: usize,
  bit: u32,
  blocked: usize,
): void {
  const floor = v128.load32_splat(search.lane, FLOOR);
  const line = search.line,
    boosts = problem.boosts;
  for (let first: usize = 0; first < total; first += 16) {
    for (let hits = inline.always(above(line + (first << 2), floor)); hits; hits &= hits - 1) {
      const item = first + <usize>ctz(hits);
      if (item >= total) break;
      const panel = inline.always(u32At(places, item)) >> 3;
      const most = mostAt(search, inline.always(f32At(bounds, panel)));
      const sum = inline.always(f32At(line, item)) + scaleOf(problem, item) * most;
      const upper = inline.always(boostScore(sum, boosts, item));
      if (upper < load<f32>(search.lane, THRESHOLD) || load<u32>(taken + (panel << 2)) & bit) continue;
      if (!blocked || !load<u8>(blocked + item)) wait(search, problem, item, upper);
    }
  }
}
