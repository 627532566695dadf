// A group of rows that are worked on together, one in each lane of four vectors.
export const GROUP: usize = 16;

/** Transposes a 4 × 4 block from four addresses to four addresses. */
function transposeBlock(
  to0: usize,
  to1: usize,
  to2: usize,
  to3: usize,
  from0: usize,
  from1: usize,
  from2: usize,
  from3: usize,
): void {
  const a = v128.load(from0),
    b = v128.load(from1),
    c = v128.load(from2),
    d = v128.load(from3);
  const abLow = f32x4.shuffle(a, b, 0, 4, 1, 5),
    abHigh = f32x4.shuffle(a, b, 2, 6, 3, 7);
  const cdLow = f32x4.shuffle(c, d, 0, 4, 1, 5),
    cdHigh = f32x4.shuffle(c, d, 2, 6, 3, 7);
  v128.store(to0, f32x4.shuffle(abLow, cdLow, 0, 1, 4, 5));
  v128.store(to1, f32x4.shuffle(abLow, cdLow, 2, 3, 6, 7));
  v128.store(to2, f32x4.shuffle(abHigh, cdHigh, 0, 1, 4, 5));
  v128.store(to3, f32x4.shuffle(abHigh, cdHigh, 2, 3, 6, 7));
}

/**
 * Moves `bytes` of each row of a group to or from `lanes`, which holds 16 values per component. The rows are `step`
 * bytes apart, and the `last` fills spare lanes.
 */
export function exchange(
  lanes: usize,
  rows: usize,
  step: usize,
  bytes: usize,
  last: usize,
  intoLanes: bool,
): void {
  for (let first: usize = 0; first < GROUP; first += 4) {
    const r0 = rows + min(first, last) * step,
      r1 = rows + min(first + 1, last) * step;
    const r2 = rows + min(first + 2, last) * step,
      r3 = rows + min(first + 3, last) * step;
    for (let at: usize = 0; at < bytes; at += 16) {
      const l = lanes + (at << 4) + (first << 2);
      if (intoLanes)
        inline.always(transposeBlock(l, l + 64, l + 128, l + 192, r0 + at, r1 + at, r2 + at, r3 + at));
      else inline.always(transposeBlock(r0 + at, r1 + at, r2 + at, r3 + at, l, l + 64, l + 128, l + 192));
    }
  }
}
