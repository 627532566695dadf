import { U8s } from '../vectors';

/** Zeroes the range of the `bytes`, four times as fast as JavaScript fills shared memory. */
export function zero(start: usize, end: usize, _scratch: usize, bytes: U8s): void {
  memory.fill(bytes + start, 0, end - start);
}
