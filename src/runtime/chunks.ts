import type { Job } from './job.ts';

/** Calls `step` with ranges that cover 0 up to `count`, and yields between them. */
export async function forEachChunk(
  job: Job,
  count: number,
  step: (from: number, to: number) => void,
  size = 16_384,
): Promise<void> {
  for (let from = 0; from < count; from += size) {
    step(from, Math.min(from + size, count));
    await job.yieldControl();
  }
}
