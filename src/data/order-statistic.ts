import { forEachChunk } from '../runtime/chunks.ts';
import type { Job } from '../runtime/job.ts';
import { ENTRIES_PER_STEP } from './matrix-entries.ts';

/** The element at index `rank` of the sorted `values`, by radix selection with 16 bits per pass. */
export async function findOrderStatistic(job: Job, values: Uint32Array, rank: number): Promise<number> {
  let prefix = 0;
  for (const shift of [16, 0]) {
    const counts = new Uint32Array(65_536);
    const countDigits = (start: number, end: number): void => {
      for (let index = start; index < end; index++)
        if (shift || values[index] >>> 16 === prefix) counts[(values[index] >>> shift) & 65_535]++;
    };
    await forEachChunk(job, values.length, countDigits, ENTRIES_PER_STEP);
    let digit = 0;
    while (digit < 65_535 && rank >= counts[digit]) rank -= counts[digit++];
    prefix = prefix * 65_536 + digit;
  }
  return prefix;
}
