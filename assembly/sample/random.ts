// Counter-based random numbers: a draw depends only on its stream and its position, never on the threads.
import { F32s } from '../vectors';

const GOLDEN: u64 = ((<u64>0x9e3779b9) << 32) | 0x7f4a7c15;
const FIRST: u64 = ((<u64>0xbf58476d) << 32) | 0x1ce4e5b9;
const SECOND: u64 = ((<u64>0x94d049bb) << 32) | 0x133111eb;

/** 64 random bits: SplitMix64's output at `position` of `stream`. They may serve as a stream in their turn. */
export function draw(stream: u64, position: u64): u64 {
  let bits = stream + (position + 1) * GOLDEN;
  bits = (bits ^ (bits >> 30)) * FIRST;
  bits = (bits ^ (bits >> 27)) * SECOND;
  return bits ^ (bits >> 31);
}

/** A number in [0, 1) from random bits. */
export function unit(bits: u64): f32 {
  return <f32>(<i32>(bits >> 40)) / 16777216;
}

/** Fills rows with uniform numbers in [low, high). Padding is left alone. */
export function fillUniform(
  start: usize,
  end: usize,
  _scratch: usize,
  out: F32s,
  stride: usize,
  columns: usize,
  low: f32,
  high: f32,
  seed: u32,
  stream: u32,
): void {
  for (let row = start; row < end; row++) {
    const rowStream = draw(draw(seed, stream), row);
    for (let column: usize = 0; column < columns; column++) {
      const bits = inline.always(draw(rowStream, column));
      store<f32>(out + ((row * stride + column) << 2), low + (high - low) * inline.always(unit(bits)));
    }
  }
}
