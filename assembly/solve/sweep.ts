// The steps of a blocked sweep over the lower triangle of a large symmetric float32 matrix.
import { denseProduct } from '../dense/dense-product';
import { subtractTile, tile } from '../dense/tile';
import { f32At, F32s, padded, u32At, U32s } from '../vectors';

/** Far below anything that counts. Products of such numbers are subnormal, which some processors handle slowly. */
const NEGLIGIBLE: f32 = 1e-15;
/** The columns whose panels stay in cache while every row of a range passes over them. */
const CACHED_COLUMNS: usize = 64;

/**
 * out += the lower triangle of S diag(weights) Sᵀ, for a sparse S of ones, given with its transpose. The range is
 * over rows.
 */
export function lowerGram(
  start: usize,
  end: usize,
  _scratch: usize,
  out: F32s,
  stride: usize,
  starts: U32s,
  indices: U32s,
  flippedStarts: U32s,
  flippedIndices: U32s,
  weights: F32s,
): void {
  for (let row = start; row < end; row++) {
    const line = out + ((row * stride) << 2);
    let diagonal: f64 = 0;
    for (let entry = u32At(starts, row), stop = u32At(starts, row + 1); entry < stop; entry++) {
      const middle = u32At(indices, entry);
      const weight = f32At(weights, middle);
      diagonal += weight;
      // That row of the transpose is sorted and holds `row`, which ends the loop.
      let next = flippedIndices + (u32At(flippedStarts, middle) << 2);
      for (let column = <usize>load<u32>(next); column != row; column = <usize>load<u32>((next += 4)))
        store<f32>(line + (column << 2), f32At(line, column) + weight);
    }
    store<f32>(line + (row << 2), f32At(line, row) + <f32>diagonal);
  }
}

/** Moves `width` columns of the symmetric matrix, from `first` on, into `panel`, and leaves zeros. The range is over rows. */
export function takeColumns(
  start: usize,
  end: usize,
  _scratch: usize,
  panel: F32s,
  panelStride: usize,
  matrix: F32s,
  stride: usize,
  first: usize,
  width: usize,
): void {
  // Sixteen rows at a time, which are a cache line of the part that is stored transposed.
  for (let top = start; top < end; top += 16) {
    const bottom = min(top + 16, end);
    for (let k: usize = 0; k < width; k++) {
      for (let row = top, column = first + k; row < bottom; row++) {
        // The square on the diagonal gives its lower triangle only.
        if (row >= first && row < column) continue;
        const cell = matrix + ((row < first ? column * stride + row : row * stride + column) << 2);
        const value = load<f32>(cell);
        store<f32>(panel + ((row * panelStride + k) << 2), abs(value) < NEGLIGIBLE ? 0 : value);
        store<f32>(cell, 0);
      }
    }
  }
}

/**
 * out −= W Wᵀ in the lower triangle; some cells above it change too. `packed` is W as `packPanels` leaves it. The
 * range is over rows, and starts at a multiple of 8. Needs TILE_BYTES of scratch.
 */
export function subtractSquare(
  start: usize,
  end: usize,
  scratch: usize,
  out: F32s,
  stride: usize,
  w: F32s,
  wStride: usize,
  depth: usize,
  packed: F32s,
): void {
  const whole = end & ~7;
  for (let first: usize = 0; first < whole; first += CACHED_COLUMNS) {
    for (let row = start; row < whole; row += 4) {
      const a = packed + (((row & ~7) * depth + (row & 7)) << 2);
      for (let column = first, stop = min(first + CACHED_COLUMNS, row + 4); column < stop; column += 8) {
        inline.always(tile(scratch, a, 0, 0, 0, 32, packed + ((column * depth) << 2), 32, depth, true, true));
        inline.always(subtractTile(out + ((row * stride + column) << 2), stride << 2, scratch));
      }
    }
  }
  denseProduct(
    whole,
    end,
    scratch,
    out,
    stride,
    padded(end),
    w,
    wStride,
    depth,
    packed,
    32,
    depth << 5,
    -1,
    true,
  );
}

/** Copies the lower triangle to the upper, and clears each row's padding. The range is over the rows written. */
export function mirrorLower(
  start: usize,
  end: usize,
  _scratch: usize,
  matrix: F32s,
  stride: usize,
  size: usize,
): void {
  for (let top = start; top < end; top += 16) {
    for (let column = top + 1; column < stride; column++) {
      for (let row = top, bottom = min(min(top + 16, end), column); row < bottom; row++)
        store<f32>(
          matrix + ((row * stride + column) << 2),
          column < size ? f32At(matrix, column * stride + row) : 0,
        );
    }
  }
}

/** out[r] = xᵀAx, where x is row r of a sparse matrix of ones, and A is symmetric. */
export function quadraticForms(
  start: usize,
  end: usize,
  _scratch: usize,
  out: F32s,
  starts: U32s,
  indices: U32s,
  matrix: F32s,
  stride: usize,
): void {
  for (let row = start; row < end; row++) {
    let sum: f64 = 0;
    for (let first = u32At(starts, row), entry = first; entry < u32At(starts, row + 1); entry++) {
      const own = u32At(indices, entry);
      const line = matrix + ((own * stride) << 2);
      let before: f32 = 0;
      for (let other = first; other < entry; other++) before += f32At(line, u32At(indices, other));
      sum += 2 * <f64>before + f32At(line, own);
    }
    store<f32>(out + (row << 2), <f32>sum);
  }
}
