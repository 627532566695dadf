// What every BPR kernel does with one pair: an item that a user has, and one that they lack.
import { draw } from './random';
import { sumLanes, u32At } from '../vectors';

/** Draws for a lacked item before the pair is given up. */
const TRIES: u64 = 16;

/**
 * One of the `count` items in `among` (0 up to `count` if it is null) whose number in `marks` is not `mark`, or −1 if
 * none turns up.
 */
export function drawLacked(stream: u64, among: usize, count: usize, marks: usize, mark: usize): isize {
  for (let attempt: u64 = 0; attempt < TRIES; attempt++) {
    const place = <usize>(((inline.always(draw(stream, attempt)) >> 32) * <u64>count) >> 32);
    const item = among ? inline.always(u32At(among, place)) : place;
    if (inline.always(u32At(marks, item)) != mark) return <isize>item;
  }
  return -1;
}

/** 1 / (1 + eᶻ), the slope of ln σ(z): how hard a pair is pushed apart when the had item leads by z. */
export function pushAt(lead: f32): f32 {
  return 1 / (1 + Mathf.exp(lead));
}

/** x · (a − b) and the difference of the biases, which follow a's and b's `bytes` of factors. */
export function leadOf(x: usize, a: usize, b: usize, bytes: usize): f32 {
  let sum = f32x4.splat(0);
  for (let at: usize = 0; at < bytes; at += 16)
    sum = f32x4.add(sum, f32x4.mul(v128.load(x + at), f32x4.sub(v128.load(a + at), v128.load(b + at))));
  return inline.always(sumLanes(sum)) + load<f32>(a + bytes) - load<f32>(b + bytes);
}
