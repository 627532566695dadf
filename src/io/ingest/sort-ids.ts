import { createRange } from '../../data/ranges.ts';
import { forEachChunk } from '../../runtime/chunks.ts';
import type { Job } from '../../runtime/job.ts';

/** The indices of `ids` in code-unit order, and the inverse. A merge sort, because the built-in sort cannot yield. */
export async function sortIds(job: Job, ids: string[]): Promise<{ codes: Uint32Array; ranks: Uint32Array }> {
  let [codes, scratch] = [createRange(0, ids.length), new Uint32Array(ids.length) as Uint32Array];
  for (let runLength = 1; runLength < ids.length; runLength *= 2) {
    const [input, output, cursors] = [codes, scratch, [0, 0]];
    await forEachChunk(job, ids.length, (start, end) => {
      let [left, right] = cursors;
      for (let index = start; index < end; index++) {
        const offset = index & -(2 * runLength);
        if (index === offset) right = (left = offset) + runLength;
        const isRightDone = right >= offset + 2 * runLength || right >= input.length;
        const takesLeft = isRightDone || (left < offset + runLength && ids[input[left]] <= ids[input[right]]);
        output[index] = takesLeft ? input[left++] : input[right++];
      }
      cursors.splice(0, 2, left, right);
    });
    [codes, scratch] = [output, input];
  }
  await forEachChunk(job, ids.length, (start, end) => {
    for (let rank = start; rank < end; rank++) scratch[codes[rank]] = rank;
  });
  return { codes, ranks: scratch };
}
