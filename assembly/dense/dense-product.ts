import { F32s } from '../vectors';
import { tile } from './tile';

/** Bytes of B that are kept in cache while every row of the range passes over them. */
const CACHED_BYTES: usize = 24576;

/**
 * out = scale × A B, added to `out` if `add`. The range is over rows; `columns` is padded.
 * Eight columns of B are a panel: row k of panel p is at `b + p × panelBytes + k × bRowBytes`, which describes
 * row-major and packed matrices alike. Needs TILE_BYTES of scratch.
 */
export function denseProduct(
  start: usize,
  end: usize,
  scratch: usize,
  out: F32s,
  outStride: usize,
  columns: usize,
  a: F32s,
  aStride: usize,
  depth: usize,
  b: F32s,
  bRowBytes: usize,
  panelBytes: usize,
  scale: f32,
  add: bool,
): void {
  const factor = f32x4.splat(scale);
  const span = (CACHED_BYTES / (32 * depth + 1) + 1) << 3;
  for (let first: usize = 0; first < columns; first += span) {
    for (let row = start; row < end; row += 4) {
      // Past the range's end the last row is computed again, and not stored.
      const rows = min<usize>(4, end - row);
      const a0 = a + ((row * aStride) << 2);
      const a1 = a0 + ((min<usize>(1, rows - 1) * aStride) << 2);
      const a2 = a0 + ((min<usize>(2, rows - 1) * aStride) << 2);
      const a3 = a0 + (((rows - 1) * aStride) << 2);
      for (let column = first; column < min(columns, first + span); column += 8) {
        const wide = column + 4 < columns;
        const panel = b + (column >> 3) * panelBytes;
        if (wide) inline.always(tile(scratch, a0, a1, a2, a3, 4, panel, bRowBytes, depth, true));
        else inline.always(tile(scratch, a0, a1, a2, a3, 4, panel, bRowBytes, depth, false));
        for (let i: usize = 0; i < rows; i++) {
          const target = out + (((row + i) * outStride + column) << 2);
          inline.always(put(target, f32x4.mul(factor, v128.load(scratch + (i << 5))), add));
          if (wide)
            inline.always(put(target + 16, f32x4.mul(factor, v128.load(scratch + (i << 5), 16)), add));
        }
      }
    }
  }
}

function put(target: usize, value: v128, add: bool): void {
  v128.store(target, add ? f32x4.add(v128.load(target), value) : value);
}
