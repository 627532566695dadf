// Choosing entries of a sparse matrix. `keep` has one byte per entry, 0 or 1.
import { draw, unit } from '../sample/random';
import { Elements, f32At, F32s, f64At, F64s, Nullable, u32At, U32s, U8s, Values } from '../vectors';

/** keep[e] = whether entry e's own uniform number lies in [low, high), or outside it if `invert`. */
export function markRandom(
  start: usize,
  end: usize,
  _scratch: usize,
  keep: U8s,
  low: f32,
  high: f32,
  invert: bool,
  seed: u32,
  stream: u32,
): void {
  const own = draw(seed, stream);
  for (let entry = start; entry < end; entry++) {
    const value = inline.always(unit(inline.always(draw(own, entry))));
    store<u8>(keep + entry, ((<u32>(value >= low)) & (<u32>(value < high))) ^ (<u32>invert));
  }
}

/** keep[e] = whether the value is at least `least`. Values are bytes into float64 `levels`, or float32 if that is null. */
export function markAtLeast(
  start: usize,
  end: usize,
  _scratch: usize,
  keep: U8s,
  values: Values,
  levels: Nullable<F64s>,
  least: f32,
): void {
  for (let entry = start; entry < end; entry++)
    store<u8>(keep + entry, <u32>(valueAt(values, levels, entry) >= least));
}

/** out[e] = the value as float32. */
export function decodeValues(
  start: usize,
  end: usize,
  _scratch: usize,
  out: F32s,
  values: Values,
  levels: Nullable<F64s>,
): void {
  for (let entry = start; entry < end; entry++)
    store<f32>(out + (entry << 2), valueAt(values, levels, entry));
}

function valueAt(values: usize, levels: usize, entry: usize): f32 {
  return levels ? <f32>f64At(levels, <usize>load<u8>(values + entry)) : f32At(values, entry);
}

/** The row starts of the kept entries. Serial, over rows. */
export function countKept(
  start: usize,
  end: usize,
  _scratch: usize,
  outStarts: U32s,
  starts: U32s,
  keep: U8s,
): void {
  let kept = load<u32>(outStarts + (start << 2));
  for (let row = start; row < end; row++) {
    for (let entry = u32At(starts, row), stop = u32At(starts, row + 1); entry < stop; entry++)
      kept += load<u8>(keep + entry);
    store<u32>(outStarts + ((row + 1) << 2), kept);
  }
}

/** Copies the kept elements of a per-entry array, whose elements have 1 or 4 bytes. The range is over rows. */
export function copyKept(
  start: usize,
  end: usize,
  _scratch: usize,
  out: Elements,
  outStarts: U32s,
  source: Elements,
  width: u32,
  starts: U32s,
  keep: U8s,
): void {
  const stop = u32At(outStarts, end);
  // Every element is written and only a kept one advances the position, so there is no branch to mispredict.
  for (let entry = u32At(starts, start), position = u32At(outStarts, start); position < stop; entry++) {
    if (width == 1) store<u8>(out + position, load<u8>(source + entry));
    else store<u32>(out + (position << 2), <u32>u32At(source, entry));
    position += <usize>load<u8>(keep + entry);
  }
}
