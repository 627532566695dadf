import { bestBytes, drainBest, offer, resetBest, thresholdOf } from './best';
import { boostLanes } from './boost';
import { boundOf } from './score-bound';
import { tile, TILE_BYTES } from '../dense/tile';
import { f32At, F32s, gather, gatherMax, I32s, Nullable, u32At, U32s, U8s } from '../vectors';

// A mask has a word for each panel, with bit 8i + j for row i of a group of four and vector j of the panel.

/** Sets every row's bit of the vectors that are `blocked` (if not null), and of the last panel's empty places. */
export function blockPanels(
  start: usize,
  end: usize,
  _scratch: usize,
  mask: U32s,
  order: U32s,
  total: usize,
  blocked: Nullable<U8s>,
): void {
  for (let panel = start; panel < end; panel++) {
    let bits: u32 = 0;
    for (let j: u32 = 0; j < 8; j++) {
      const place = (panel << 3) + j;
      if (place >= total || (blocked && load<u8>(blocked + u32At(order, place)))) bits |= 0x01010101 << j;
    }
    store<u32>(mask + (panel << 2), bits);
  }
}

/** Sets row i's bit of each column of a sparse row. `places` is the inverse of the panels' order. */
function mark(mask: usize, i: usize, places: usize, starts: usize, indices: usize, row: usize): void {
  for (let entry = u32At(starts, row), stop = u32At(starts, row + 1); entry < stop; entry++) {
    const place = u32At(places, u32At(indices, entry));
    const byte = mask + ((place >> 3) << 2) + i;
    store<u8>(byte, (<u32>load<u8>(byte)) | (1 << ((<u32>place) & 7)));
  }
}

/** One bit for each score of two tile rows that reaches its row's threshold. */
function reaching(scores: usize, thresholds: usize): u32 {
  const first = v128.load32_splat(thresholds),
    second = v128.load32_splat(thresholds, 4);
  const upper = i16x8.narrow_i32x4_s(
    f32x4.ge(v128.load(scores), first),
    f32x4.ge(v128.load(scores, 16), first),
  );
  const lower = i16x8.narrow_i32x4_s(
    f32x4.ge(v128.load(scores, 32), second),
    f32x4.ge(v128.load(scores, 48), second),
  );
  return i8x16.bitmask(i8x16.narrow_i16x8_s(upper, lower));
}

/**
 * For each row of `x`, the `count` packed vectors with the largest product, leaving out those in the mask `blocked`
 * and the columns of its sparse row (if `starts` is not null). Scores are never stored. Panels come in falling
 * radius, so the scan ends once the bound of `score-bound.ts` cannot reach the list. With `boosts` (see `boost.ts`)
 * a later panel may have larger ones, so the scan skips each panel that cannot reach the list.
 * Scratch: 176 + 32 × (count + 2) + 4 × panels bytes.
 */
export function topProducts(
  start: usize,
  end: usize,
  scratch: usize,
  outIndices: I32s,
  outScores: F32s,
  count: usize,
  x: F32s,
  stride: usize,
  depth: usize,
  panels: F32s,
  order: U32s,
  places: U32s,
  frame: F32s,
  bounds: F32s,
  panelCount: usize,
  starts: Nullable<U32s>,
  indices: Nullable<U32s>,
  blocked: U32s,
  boosts: Nullable<F32s>,
): void {
  const thresholds = scratch + TILE_BYTES;
  const bases = thresholds + 16;
  const slopes = bases + 16;
  const lists = slopes + 16;
  const listBytes = bestBytes(count);
  const mask = lists + 4 * listBytes;
  const bytes = stride << 2;

  for (let row = start; row < end; row += 4) {
    const rows = min<usize>(4, end - row);
    const x0 = x + row * bytes;
    const x1 = x0 + min<usize>(1, rows - 1) * bytes,
      x2 = x0 + min<usize>(2, rows - 1) * bytes,
      x3 = x0 + (rows - 1) * bytes;
    // No score reaches NaN, so spare rows take no part.
    v128.store(thresholds, f32x4.splat(NaN));
    for (let i: usize = 0; i < rows; i++) {
      resetBest(lists + i * listBytes, count);
      store<f32>(thresholds + (i << 2), -Infinity);
      boundOf(bases + (i << 2), slopes + (i << 2), x0 + i * bytes, frame, bytes);
      if (starts) mark(mask, i, places, starts, indices, row + i);
    }

    for (let panel: usize = 0; panel < panelCount; panel++) {
      const reach = f32x4.add(
        v128.load(bases),
        f32x4.mul(v128.load(slopes), v128.load32_splat(bounds + (panel << 2))),
      );
      const items = order + (panel << 5);
      const upper = boosts ? boostLanes(reach, gatherMax(boosts, items)) : reach;
      if (!v128.any_true(f32x4.ge(upper, v128.load(thresholds)))) {
        if (boosts) continue;
        break;
      }
      inline.always(tile(scratch, x0, x1, x2, x3, 4, panels + ((panel * depth) << 5), 32, depth, true));
      for (let offset: usize = 0; boosts && offset < TILE_BYTES; offset += 16)
        v128.store(
          scratch + offset,
          boostLanes(v128.load(scratch + offset), gather(boosts, items + (offset & 16))),
        );
      const reached =
        inline.always(reaching(scratch, thresholds)) |
        (inline.always(reaching(scratch + 64, thresholds + 8)) << 16);
      let hits = reached & ~(<u32>(u32At(mask, panel) | u32At(blocked, panel)));
      if (!hits) continue;
      do {
        const cell = <usize>ctz(hits);
        inline.always(
          offer(
            lists + (cell >> 3) * listBytes,
            count,
            f32At(scratch, cell),
            u32At(order, (panel << 3) + (cell & 7)),
          ),
        );
      } while ((hits &= hits - 1));
      for (let i: usize = 0; i < rows; i++)
        store<f32>(thresholds + (i << 2), inline.always(thresholdOf(lists + i * listBytes, count)));
    }

    for (let i: usize = 0; i < rows; i++) {
      const at = ((row + i) * count) << 2;
      drainBest(outIndices + at, outScores + at, lists + i * listBytes, count);
    }
    if (starts) memory.fill(mask, 0, panelCount << 2);
  }
}
