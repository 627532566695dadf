// The best of the sums stored + scale × (x · v), where the product is long and the scale is not negative. Few products
// are computed in full:
//
// 1. The items with the best stored scores give a first threshold.
// 2. Panels that could reach it with a stored score up to a floor, by the bound of `score-bound.ts`, are multiplied in
//    16-bit integers: the head of the vectors, and the tail if its bound still leaves a chance. Only their items that
//    could then still be listed wait for an exact product.
// 3. So do the items of other panels that could reach it with their stored score, which is above the floor.
import { bestBytes, drainBest, offer } from './best';
import { boostLanes, boostScore } from './boost';
import { coarseError, quantize } from './coarse';
import { boundOf } from './score-bound';
import {
  BASE,
  FLOOR,
  HEADS,
  LANES_BYTES,
  MOST_WAITING,
  mostAt,
  Problem,
  PROBLEM_BYTES,
  raiseThreshold,
  RESTS,
  ROWS,
  Search,
  SEARCH_BYTES,
  seed,
  settle,
  SLOPE,
  TAIL_BASE,
  TAIL_SLOPE,
  takeHighest,
  THRESHOLD,
  wait,
} from './sum-search';
import { offerRow } from './top-rows';
import { tile, TILE_BYTES } from '../dense/tile';
import { f32At, F32s, gather, gatherMax, I32s, Nullable, u32At, U32s, U8s } from '../vectors';

/** The floor is the larger of these shares: of the first threshold, and of a typical product's bound. */
const FLOOR_OF_THRESHOLD: f32 = 0.15;
const FLOOR_OF_BOUND: f32 = 0.05;
/** The offset of a panel's eight boosts after its eight scales. */
const PANEL_BOOSTS: usize = 32;

/** The eight numbers of `line` that `items` names, to `out`. */
function gatherEight(out: usize, line: usize, items: usize): void {
  v128.store(out, inline.always(gather(line, items)));
  v128.store(out, inline.always(gather(line, items + 16)), 16);
}

/** Four of the panel's sums. One never falls as its product rises, so a bound on that gives a bound on the sum. */
function computeSums(search: usize, half: usize, scales: usize, boosts: usize, products: v128): v128 {
  const sums = f32x4.add(v128.load(search + half, RESTS), f32x4.mul(v128.load(scales + half), products));
  return boosts ? boostLanes(sums, v128.load(scales + half, PANEL_BOOSTS)) : sums;
}

/** One bit for each of four sums that reaches the threshold. */
function reaching(lane: usize, sums: v128): i32 {
  return i32x4.bitmask(f32x4.ge(sums, v128.load32_splat(lane, THRESHOLD)));
}

/** One bit for each row whose threshold a panel could reach, with stored scores up to the row's floor. */
function rowsReached(lanes: usize, radius: v128, largest: v128, boosts: usize, items: usize): u32 {
  const maxBoost = boosts ? gatherMax(boosts, items) : largest;
  let bits: u32 = 0;
  for (let i: u32 = 0; i < <u32>ROWS; i += 4, lanes += 16) {
    const most = f32x4.add(v128.load(lanes, BASE), f32x4.mul(v128.load(lanes, SLOPE), radius));
    let sum = f32x4.add(v128.load(lanes, FLOOR), f32x4.mul(largest, f32x4.pmax(most, f32x4.splat(0))));
    if (boosts) sum = boostLanes(sum, maxBoost);
    bits |= (<u32>i32x4.bitmask(f32x4.ge(sum, v128.load(lanes, THRESHOLD)))) << i;
  }
  return bits;
}

/** The integer products, over the components from `from` up to `to`, of a panel and up to four searches that `four` lists. */
function multiplyCoarse(out: usize, four: usize, stop: usize, panel: usize, from: usize, to: usize): void {
  const skipped = from << 1;
  const x0 = changetype<Search>(load<usize>(four)).coarse + skipped,
    x1 = changetype<Search>(load<usize>(min(four + 4, stop - 4))).coarse + skipped,
    x2 = changetype<Search>(load<usize>(min(four + 8, stop - 4))).coarse + skipped,
    x3 = changetype<Search>(load<usize>(min(four + 12, stop - 4))).coarse + skipped;
  inline.always(tile(out, x0, x1, x2, x3, 4, panel + (from << 4), 32, (to - from) >> 1, true, false, true));
}

/** Keeps in `group` the searches whose product with the panel's heads leaves a chance, and returns its new end. */
function multiplyHeads(
  group: usize,
  stop: usize,
  products: usize,
  scales: usize,
  boosts: usize,
  panel: usize,
  units: usize,
  head: usize,
  tails: usize,
  items: usize,
  error: v128,
): usize {
  let kept = group;
  for (let four = group; four < stop; four += 16) {
    multiplyCoarse(products, four, stop, panel, 0, head);
    for (let k: usize = 0; k < min<usize>(16, stop - four); k += 4) {
      const at = load<usize>(four + k);
      const lane = changetype<Search>(at).lane;
      let hits = 0;
      for (let half: usize = 0; half < 32; half += 16) {
        const whole = v128.load(products + (k << 3) + half);
        v128.store(at + half, whole, HEADS);
        const unit = f32x4.mul(f32x4.splat(changetype<Search>(at).unit), v128.load(units + half));
        const slope = f32x4.mul(
          v128.load32_splat(lane, TAIL_SLOPE),
          inline.always(gather(tails, items + half)),
        );
        const tail = f32x4.add(v128.load32_splat(lane, TAIL_BASE), slope);
        const most = f32x4.add(f32x4.mul(unit, f32x4.add(f32x4.convert_i32x4_s(whole), error)), tail);
        hits |= reaching(lane, computeSums(at, half, scales, boosts, most));
      }
      store<usize>(kept, at);
      kept += (<usize>(hits != 0)) << 2;
    }
  }
  return kept;
}

/**
 * For each row, the `count` items with the largest stored + weight × factor × (x · v), but for those whose byte in
 * `blocked` is set and those whose stored score is NaN.
 * The sums are boosted by `boosts` (see `boost.ts`). Null `factors` and `boosts` are ones. The items from `total` up
 * to `columns` have no vector, and their stored scores are boosted in place.
 * Scratch: 1024 + 4 × panels + 16 × (16 × count + 2 × stride + 2240) bytes.
 */
export function topSums(
  start: usize,
  end: usize,
  products: usize,
  outIndices: I32s,
  outScores: F32s,
  count: usize,
  stored: F32s,
  storedStride: usize,
  weight: f32,
  factors: Nullable<F32s>,
  x: F32s,
  vectors: F32s,
  stride: usize,
  panels: F32s,
  units: F32s,
  head: usize,
  tails: F32s,
  order: U32s,
  places: U32s,
  frame: F32s,
  bounds: F32s,
  total: usize,
  columns: usize,
  blocked: Nullable<U8s>,
  boosts: Nullable<F32s>,
): void {
  const scales = products + TILE_BYTES;
  const group = scales + 2 * PANEL_BOOSTS;
  const lanes = group + 4 * ROWS + 32;
  const problem = changetype<Problem>(lanes + LANES_BYTES);
  const bytes = stride << 2;
  problem.count = count;
  problem.weight = weight;
  problem.factors = factors;
  problem.boosts = boosts;
  problem.vectors = vectors;
  problem.bytes = bytes;
  problem.room = changetype<usize>(problem) + PROBLEM_BYTES;
  const panelCount = (total + 7) >> 3;
  const searches = problem.room + TILE_BYTES + 32;
  const searchBytes = SEARCH_BYTES + 2 * bestBytes(count) + 8 * MOST_WAITING + (bytes >> 1);
  const taken = searches + ROWS * searchBytes;
  const error = f32x4.splat(coarseError(stride));

  for (let first = start; first < end; first += ROWS) {
    const rows = min(ROWS, end - first);
    for (let i: usize = 0; i < rows; i++) {
      const at = searches + i * searchBytes;
      const search = changetype<Search>(at);
      const lane = (search.lane = lanes + (i << 2));
      search.line = stored + (((first + i) * storedStride) << 2);
      search.x = x + (first + i) * bytes;
      search.lower = at + SEARCH_BYTES;
      search.exact = search.lower + bestBytes(count);
      search.stop = search.waiting = search.exact + bestBytes(count);
      search.coarse = search.waiting + 8 * MOST_WAITING;
      search.unit = quantize(search.coarse, 4, search.x, bytes);
      boundOf(lane + BASE, lane + SLOPE, search.x, frame, bytes);
      boundOf(lane + TAIL_BASE, lane + TAIL_SLOPE, search.x, frame, bytes, head);
      store<f32>(lane, -Infinity, THRESHOLD);
      const list = ((first + i) * count) << 2;
      seed(search, problem, outIndices + list, outScores + list, total, blocked);
      for (let item = total; boosts && item < columns; item++)
        store<f32>(search.line + (item << 2), boostScore(f32At(search.line, item), boosts, item));
      offerRow(search.exact, count, search.line, total, columns, blocked);
      raiseThreshold(search, search.exact, count);
      const typical = weight * load<f32>(lane, SLOPE) * f32At(bounds, panelCount >> 1);
      store<f32>(lane, max(FLOOR_OF_BOUND * typical, FLOOR_OF_THRESHOLD * load<f32>(lane, THRESHOLD)), FLOOR);
    }

    for (let panel: usize = 0; panel < panelCount; panel++) {
      const items = order + (panel << 5);
      const radius = load<f32>(bounds + (panel << 2));
      const common = f32x4.splat(weight);
      const largest = factors ? f32x4.mul(common, inline.always(gatherMax(factors, items))) : common;
      let left =
        inline.always(rowsReached(lanes, f32x4.splat(radius), largest, boosts, items)) &
        (((<u32>1) << (<u32>rows)) - 1);
      store<u32>(taken + (panel << 2), left);
      if (!left) continue;
      for (let half: usize = 0; half < 32; half += 16) {
        v128.store(
          scales + half,
          factors ? f32x4.mul(common, inline.always(gather(factors, items + half))) : common,
        );
        if (boosts) v128.store(scales + half, gather(boosts, items + half), PANEL_BOOSTS);
      }

      // The searches that the panel could matter to are listed in `group`, up to `stop`.
      let stop = group;
      for (; left; left &= left - 1) {
        const at = searches + <usize>ctz(left) * searchBytes;
        const search = changetype<Search>(at);
        gatherEight(at + RESTS, search.line, items);
        const most = f32x4.splat(mostAt(search, radius));
        store<usize>(stop, at);
        if (
          reaching(search.lane, computeSums(at, 0, scales, boosts, most)) |
          reaching(search.lane, computeSums(at, 16, scales, boosts, most))
        )
          stop += 4;
      }
      const coarse = panels + panel * (bytes << 2);
      const ownUnits = units + (panel << 5);
      if (stop > group)
        stop = multiplyHeads(
          group,
          stop,
          products,
          scales,
          boosts,
          coarse,
          ownUnits,
          head,
          tails,
          items,
          error,
        );

      for (let four = group; four < stop; four += 16) {
        multiplyCoarse(products, four, stop, coarse, head, stride);
        for (let cell: usize = 0; cell < min<usize>(16, stop - four) << 3; cell += 16) {
          const at = u32At(four, cell >> 5);
          const own = changetype<Search>(at);
          const half = cell & 16;
          const whole = f32x4.convert_i32x4_s(
            i32x4.add(v128.load(at + half, HEADS), v128.load(products + cell)),
          );
          const unit = f32x4.mul(f32x4.splat(own.unit), v128.load(ownUnits + half));
          const upper = computeSums(at, half, scales, boosts, f32x4.mul(unit, f32x4.add(whole, error)));
          let hits = reaching(own.lane, upper);
          if (!hits) continue;
          v128.store(
            at + half,
            computeSums(at, half, scales, boosts, f32x4.mul(unit, f32x4.sub(whole, error))),
            RESTS,
          );
          v128.store(products + cell, upper);
          for (; hits; hits &= hits - 1) {
            const item = u32At(items + half, ctz(hits));
            const isPadding = (panel << 3) + (half >> 2) + <usize>ctz(hits) >= total;
            if (isPadding || (blocked && load<u8>(blocked + item))) continue;
            offer(own.lower, count, f32At(at + half + RESTS, ctz(hits)), item);
            raiseThreshold(own, own.lower, count);
            wait(own, problem, item, f32At(products + cell, ctz(hits)));
          }
        }
      }
    }

    for (let i: usize = 0; i < rows; i++) {
      const search = changetype<Search>(searches + i * searchBytes);
      const list = ((first + i) * count) << 2;
      takeHighest(search, problem, total, places, bounds, taken, (<u32>1) << (<u32>i), blocked);
      settle(search, problem);
      drainBest(outIndices + list, outScores + list, search.exact, count);
    }
  }
}
