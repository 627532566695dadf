// The schedule of BPR's updates. Items are dealt into as many groups as there are lanes. In one call, each lane takes
// its own run of users and its own group, and draws both items of a pair from that group, so lanes share nothing.
import { rowAtCost } from '../sparse/balance';
import { drawLacked } from './bpr-pair';
import { draw } from './random';
import { u32At } from '../vectors';

/** One call's place in the schedule: a block of 32-bit numbers that the caller fills, in this order. */
@unmanaged
export class Turn {
  lanes: usize;
  /** Lane l takes group (l + shift) mod lanes. */
  shift: usize;
  /** Lane l takes the users from cost `from + l × span` on, for `span` (see `rowAtCost`, with a row cost of 1). */
  from: usize;
  span: usize;
  seed: u32;
  epoch: u32;
  users: usize;
  items: usize;
  starts: usize;
  indices: usize;
  /** From `dealItems`. */
  order: usize;
  groups: usize;
}

/**
 * Shuffles the items into `order`, whose places p with ⌊p × lanes / items⌋ = g make up group g, and writes each item's
 * group as a byte. The range is over places, in order.
 */
export function dealItems(start: usize, end: usize, _scratch: usize, turn: Turn): void {
  const stream = draw(draw(turn.seed, turn.epoch), u64.MAX_VALUE - 1);
  for (let place = start; place < end; place++) {
    const other = place + <usize>(((draw(stream, place) >> 32) * <u64>(turn.items - place)) >> 32);
    const item = u32At(turn.order, other);
    store<u32>(turn.order + (other << 2), <u32>u32At(turn.order, place));
    store<u32>(turn.order + (place << 2), <u32>item);
    store<u8>(turn.groups + item, <u8>((place * turn.lanes) / turn.items));
  }
}

export function firstUserOf(turn: Turn, lane: usize): usize {
  return rowAtCost(turn.starts, turn.users, 1, turn.from + lane * turn.span);
}

/** Where `drawPairs` leaves its pairs. */
export function pairsIn(scratch: usize, turn: Turn): usize {
  return scratch + ((turn.items + 1) << 2);
}

/**
 * Pairs each of the user's items in the lane's group with one there that they lack, and returns how many pairs there
 * are. The scratch begins with a number per item, which is user + 1 for the user's items, and one that
 * stays 0; the pairs follow. Scratch: 4 × (items + 1) + 8 × (⌈items / lanes⌉ + 1) bytes.
 */
export function drawPairs(scratch: usize, turn: Turn, lane: usize, user: usize): usize {
  const group = (lane + turn.shift) % turn.lanes;
  const pairs = pairsIn(scratch, turn);
  const indices = turn.indices;
  const groups = turn.groups;
  let had: usize = 0;
  for (let entry = u32At(turn.starts, user), stop = u32At(turn.starts, user + 1); entry < stop; entry++) {
    const item = inline.always(u32At(indices, entry));
    store<u32>(scratch + (item << 2), <u32>user + 1);
    store<u32>(pairs + (had << 3), <u32>item);
    had += <usize>(<usize>load<u8>(groups + item) == group);
  }
  if (had == 0) return 0;

  const first = (group * turn.items + turn.lanes - 1) / turn.lanes;
  const size = ((group + 1) * turn.items + turn.lanes - 1) / turn.lanes - first;
  const among = turn.order + (first << 2);
  const stream = draw(draw(turn.seed, turn.epoch), user);
  let count: usize = 0;
  for (let k: usize = 0; k < had; k++) {
    const item = load<u32>(pairs + (k << 3));
    const lacked = inline.always(
      drawLacked(inline.always(draw(stream, item)), among, size, scratch, user + 1),
    );
    store<u32>(pairs + (count << 3), item);
    store<u32>(pairs + (count << 3), <u32>lacked, 4);
    count += <usize>(lacked >= 0);
  }
  return count;
}
