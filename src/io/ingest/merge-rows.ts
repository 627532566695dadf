import { forEachRow } from '../../data/events/select.ts';
import type { Job } from '../../runtime/job.ts';
import type { Kind } from '../../types/common.ts';

/** Above this, each thread's table of the items costs more memory than the thread is worth. */
const MAX_PARALLEL_ITEMS = 1_000_000;

/** CSR rows in the WebAssembly memory. */
export interface Entries {
  rowOffsets: Uint32Array;
  items: Uint32Array;
  values?: Uint8Array | Float32Array;
  times?: Uint32Array;
}

interface MergeResult {
  /** The number of pairs whose counts sum to zero or less. */
  droppedPairCount: number;
  /** A bit for each entry, at its index before the merge, that repeats an earlier pair. Absent if none does. */
  repeatBits?: Uint8Array;
  /** Whether each item has an entry left. */
  isItemUsed: Uint8Array;
}

/** Sorts each row by item and merges repeated pairs, in place. */
export async function mergeRows(
  job: Job,
  entries: Entries,
  itemCount: number,
  kind: Kind,
): Promise<MergeResult> {
  const { rowOffsets, items, values, times } = entries;
  const rowCount = rowOffsets.length - 1;
  const [rowLengths, repeatCount] = [job.array(Uint32Array, rowCount), job.array(Uint32Array, 1)];
  const isItemUsed = job.array(Uint8Array, itemCount);
  const repeatBits = job.array(Uint8Array, (items.length >>> 3) + 4);
  const serial = itemCount > MAX_PARALLEL_ITEMS;
  await job.run(
    'mergeRows',
    { count: rowCount, work: 100 * items.length, scratch: 17 * itemCount + 8, serial },
    ...[rowLengths, isItemUsed, repeatBits, repeatCount],
    ...[items, values, values instanceof Uint8Array, times, rowOffsets, itemCount, kind === 'counts'],
  );
  // The kernel leaves a gap after each row that became shorter.
  let entryCount = 0;
  await forEachRow(job, rowCount, (row) => {
    const start = rowOffsets[row];
    if (start > entryCount)
      for (const column of [items, values, times])
        column?.copyWithin(entryCount, start, start + rowLengths[row]);
    rowOffsets[row] = entryCount;
    entryCount += rowLengths[row];
  });
  rowOffsets[rowCount] = entryCount;
  const droppedPairCount = items.length - repeatCount[0] - entryCount;
  return { droppedPairCount, repeatBits: repeatCount[0] > 0 ? repeatBits : undefined, isItemUsed };
}
