// Staged ratings into rows by user, as a counting sort that keeps their order. Group g is the chunks from g × `span`
// up to (g + 1) × `span`, and has its own row of `users` counters in `cursors`. `table` has these words for each chunk.
import { Nullable, u32At, U32s, Values } from '../vectors';

const SIZE: usize = 0;
/** A column's address, followed by the bytes in each of its elements. */
const USERS: usize = 1;
const ITEMS: usize = 3;
const VALUES: usize = 5;
const TIMES: usize = 7;
/** What each one-byte value stands for, as the 32 bits to write. */
const MEANINGS: usize = 9;
const CHUNK_BYTES: usize = 40;

function idAt(column: usize, bytes: usize, at: usize): usize {
  return bytes == 2 ? <usize>load<u16>(column + (at << 1)) : u32At(column, at);
}

/** Counts each group's ratings by user. `cursors` starts as zeros. */
export function countStaged(
  start: usize,
  end: usize,
  _scratch: usize,
  cursors: U32s,
  users: usize,
  table: U32s,
  span: usize,
): void {
  for (let index = start; index < end; index++) {
    const chunk = table + index * CHUNK_BYTES;
    const own = cursors + (((index / span) * users) << 2);
    const column = u32At(chunk, USERS);
    const bytes = u32At(chunk, USERS + 1);
    for (let at: usize = 0, size = u32At(chunk, SIZE); at < size; at++) {
      const counter = own + (inline.always(idAt(column, bytes, at)) << 2);
      store<u32>(counter, load<u32>(counter) + 1);
    }
  }
}

/** Writes each rating at its user's cursor: its item's rank, and its value and time unless those outputs are null. */
export function scatterStaged(
  start: usize,
  end: usize,
  _scratch: usize,
  outIndices: U32s,
  outValues: Nullable<Values>,
  coded: bool,
  outTimes: Nullable<U32s>,
  cursors: U32s,
  users: usize,
  table: U32s,
  span: usize,
  ranks: U32s,
): void {
  for (let index = start; index < end; index++) {
    const chunk = table + index * CHUNK_BYTES;
    const own = cursors + (((index / span) * users) << 2);
    const raters = u32At(chunk, USERS);
    const raterBytes = u32At(chunk, USERS + 1);
    const items = u32At(chunk, ITEMS);
    const itemBytes = u32At(chunk, ITEMS + 1);
    const values = u32At(chunk, VALUES);
    const meanings = u32At(chunk, VALUES + 1) == 1 ? u32At(chunk, MEANINGS) : 0;
    const times = u32At(chunk, TIMES);
    for (let at: usize = 0, size = u32At(chunk, SIZE); at < size; at++) {
      const cursor = own + (inline.always(idAt(raters, raterBytes, at)) << 2);
      const place = <usize>load<u32>(cursor);
      store<u32>(cursor, <u32>place + 1);
      store<u32>(outIndices + (place << 2), <u32>u32At(ranks, inline.always(idAt(items, itemBytes, at))));
      if (times) store<u32>(outTimes + (place << 2), <u32>u32At(times, at));
      if (!outValues) continue;
      const value = <u32>(meanings ? u32At(meanings, load<u8>(values + at)) : u32At(values, at));
      if (coded) store<u8>(outValues + place, value);
      else store<u32>(outValues + (place << 2), value);
    }
  }
}
