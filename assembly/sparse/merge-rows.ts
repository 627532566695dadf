// A row is spread out over a table with a slot for each item, and gathered again in the order of a two-level bit set,
// so nothing is compared. A slot is a float64 value, a time, and one element of the list of the row's items.
import { f32At, Nullable, u32At, U32s, U8s, Values } from '../vectors';

const SLOT_SHIFT: usize = 4;
const TIME: usize = 8;
const LISTED: usize = 12;

function setBit(set: usize, index: usize): void {
  const word = set + ((index >> 5) << 2);
  store<u32>(word, load<u32>(word) | (1 << (<u32>index)));
}

/** Sorts a list so short that it is not worth a walk through the set, and clears its bits. */
function sortFew(slots: usize, size: usize, bits: usize, words: usize): void {
  for (let next: usize = 0; next < size; next++) {
    let slot = slots + (next << SLOT_SHIFT);
    const item = load<u32>(slot, LISTED);
    for (; slot > slots && load<u32>(slot - 16, LISTED) > item; slot -= 16)
      store<u32>(slot, load<u32>(slot - 16, LISTED), LISTED);
    store<u32>(slot, item, LISTED);
    store<u32>(bits + ((item >> 5) << 2), 0);
    store<u32>(words + ((item >> 10) << 2), 0);
  }
}

/** Lists the set's `size` items in order, and clears it. */
function listSet(slots: usize, size: usize, bits: usize, words: usize): void {
  for (let top: usize = 0, slot = slots; slot < slots + (size << SLOT_SHIFT); top++) {
    for (let set = u32At(words, top); set; set &= set - 1) {
      const word = (top << 5) + ctz(set);
      for (let low = u32At(bits, word); low; low &= low - 1, slot += 16)
        store<u32>(slot, <u32>((word << 5) + ctz(low)), LISTED);
      store<u32>(bits + (word << 2), 0);
    }
    store<u32>(words + (top << 2), 0);
  }
}

/**
 * Sorts each row by item and merges the pairs that repeat, in place, into its first `lengths[row]` entries. The latest
 * value wins, or with `sums` their total, which must be above zero to stay. `values` (bytes if `coded`) and `times` may
 * be null. Sets a byte of `rated` for each item that stays and a bit of `repeats` for each entry, in its old place, that
 * repeats an earlier one, and adds their number to `repeated`. Scratch: 17 bytes for each item, and 8 more.
 */
export function mergeRows(
  start: usize,
  end: usize,
  slots: usize,
  lengths: U32s,
  rated: U8s,
  repeats: U8s,
  repeated: U32s,
  indices: U32s,
  values: Nullable<Values>,
  coded: bool,
  times: Nullable<U32s>,
  starts: U32s,
  items: usize,
  sums: bool,
): void {
  const bits = slots + (items << SLOT_SHIFT);
  // A bit for each word of `bits` that is not zero.
  const words = bits + (((items >> 5) + 1) << 2);
  let merged: u32 = 0;
  for (let row = start; row < end; row++) {
    const first = u32At(starts, row);
    let size: usize = 0;
    for (let entry = first, stop = u32At(starts, row + 1); entry < stop; entry++) {
      const item = u32At(indices, entry);
      const slot = slots + (item << SLOT_SHIFT);
      const time = times ? <u32>u32At(times, entry) : 0;
      let value: f64 = !values ? 1 : coded ? <f64>load<u8>(values + entry) : <f64>f32At(values, entry);
      if (u32At(bits, item >> 5) & (1 << item)) {
        merged++;
        // The word may hold another thread's entries too.
        atomic.or<u32>(repeats + ((entry >> 5) << 2), 1 << (<u32>entry));
        const latest = time >= load<u32>(slot, TIME);
        if (latest) store<u32>(slot, time, TIME);
        if (sums) value = min<f64>(value + load<f64>(slot), 3.4e38);
        if (sums || latest) store<f64>(slot, value);
        continue;
      }
      inline.always(setBit(bits, item));
      inline.always(setBit(words, item >> 5));
      store<u32>(slots + (size++ << SLOT_SHIFT), <u32>item, LISTED);
      store<f64>(slot, value);
      store<u32>(slot, time, TIME);
    }

    if (size <= items >> 15) sortFew(slots, size, bits, words);
    else listSet(slots, size, bits, words);

    let entry = first;
    for (let at: usize = 0; at < size; at++) {
      const item = <usize>load<u32>(slots + (at << SLOT_SHIFT), LISTED);
      const slot = slots + (item << SLOT_SHIFT);
      const value = load<f64>(slot);
      if (sums && value <= 0) continue;
      // Writing every time would pass the cache line to and fro between threads.
      if (!load<u8>(rated + item)) store<u8>(rated + item, 1);
      store<u32>(indices + (entry << 2), <u32>item);
      if (coded) store<u8>(values + entry, <i32>value);
      else if (values) store<f32>(values + (entry << 2), <f32>value);
      if (times) store<u32>(times + (entry << 2), load<u32>(slot, TIME));
      entry++;
    }
    store<u32>(lengths + (row << 2), <u32>(entry - first));
  }
  atomic.add<u32>(repeated, merged);
}
