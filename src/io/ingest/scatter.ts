import { getLevelCodes } from '../../data/value-encoding.ts';
import { forEachChunk } from '../../runtime/chunks.ts';
import type { Job } from '../../runtime/job.ts';
import type { Entries } from './merge-rows.ts';
import type { StagingTable } from './staging.ts';

/** The number of 32-bit words that describe a chunk to the kernels. */
const DESCRIPTOR_WORDS = 10;

interface ScatterOptions {
  /** The user code of each output row. */
  userCodes: Uint32Array;
  /** The output index of each item code. */
  itemRanks: Uint32Array;
  hasValues: boolean;
  /** If set, the values are written as indices into it. */
  levels?: number[];
}

/** A stable counting sort of the staged rows by user. Groups of chunks are sorted in parallel. Values are not weighted. */
export async function scatterRows(
  job: Job,
  staging: StagingTable,
  { userCodes, itemRanks, hasValues, levels }: ScatterOptions,
): Promise<Entries> {
  const { chunks, rowCount } = staging;
  const userCount = userCodes.length;
  // Each group needs a counter for each user, and those must stay few compared with the rows.
  const maxGroups = Math.max(1, Math.min(Math.max(8, rowCount / 5e5), rowCount / (4 * userCount + 1)));
  const groupSize = Math.max(1, Math.ceil(chunks.length / Math.floor(maxGroups)));
  const serial = groupSize === chunks.length;
  const workload = { count: chunks.length, work: 50 * rowCount, align: serial ? 1 : groupSize, serial };
  // For each group and user: first the number of rows, and then the offset of the next one.
  const cursors = job.array(Uint32Array, Math.ceil(chunks.length / groupSize) * userCount);
  const descriptors = job.array(Uint32Array, DESCRIPTOR_WORDS * chunks.length);
  for (const [index, chunk] of chunks.entries()) {
    const columns = [chunk.users, chunk.items, chunk.values, chunk.times];
    const words = columns.flatMap((column) => [column?.byteOffset ?? 0, column?.BYTES_PER_ELEMENT ?? 0]);
    const lookup = levels
      ? job.copy(Uint32Array, getLevelCodes(levels, chunk.levels))
      : job.copy(Float32Array, chunk.levels);
    descriptors.set([chunk.users.length, ...words, lookup.byteOffset], DESCRIPTOR_WORDS * index);
  }
  await job.run('countStaged', workload, cursors, userCount, descriptors, groupSize);

  const rowOffsets = job.array(Uint32Array, userCount + 1);
  const computeOffsets = (start: number, end: number): void => {
    for (let row = start, offset = rowOffsets[start]; row < end; rowOffsets[++row] = offset)
      for (let index = userCodes[row]; index < cursors.length; index += userCount) {
        offset += cursors[index];
        cursors[index] = offset - cursors[index];
      }
  };
  await forEachChunk(job, userCount, computeOffsets, 2048);

  const items = job.array(Uint32Array, rowCount);
  const values = levels
    ? job.array(Uint8Array, rowCount)
    : hasValues
      ? job.array(Float32Array, rowCount)
      : undefined;
  const times = staging.hasColumn('times') ? job.array(Uint32Array, rowCount) : undefined;
  const ranks = job.copy(Uint32Array, itemRanks);
  const inputs = [cursors, userCount, descriptors, groupSize, ranks] as const;
  await job.run('scatterStaged', workload, items, values, Boolean(levels), times, ...inputs);
  job.release([cursors, ranks]);
  return { rowOffsets, items, values, times };
}
