import type { decodeColumn } from '../formats/parquet.ts';
import type { TextChunk } from '../formats/text.ts';
import { PartitionReader, type Partition, type PartitionConfig } from './partition.ts';

/** This thread's readers, by the engine's key. */
const readers = new Map<number, PartitionReader>();

/** The functions that the engine calls on its other threads. */
export const tasks = {
  /** `config` is passed with the first call for each `key`. */
  readPartition(key: number, chunks: TextChunk[], config?: PartitionConfig): Partition {
    const reader = config ? new PartitionReader(config) : readers.get(key)!;
    // A reader that throws must not be reused.
    readers.delete(key);
    // `TextDecoder` does not accept shared memory.
    const partition = reader.readPartition(chunks.map((chunk) => ({ ...chunk, bytes: chunk.bytes.slice() })));
    readers.set(key, reader);
    return partition;
  },
  dropReader: (key: number): boolean => readers.delete(key),
  decodeColumn: async (...args: Parameters<typeof decodeColumn>): Promise<unknown> =>
    (await import('../formats/parquet.ts')).decodeColumn(...args),
  parseSheets: async (parts: Record<string, Uint8Array>): Promise<unknown> =>
    (await import('../formats/workbook.ts')).parseSheets(parts),
};
