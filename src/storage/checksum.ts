import { forEachChunk } from '../runtime/chunks.ts';
import type { Job } from '../runtime/job.ts';

/**
 * The CRC-32 of zip and PNG, since pages served over plain http have no Web Crypto. From version 3 on it is XORed with
 * `version`, so that a corrupted version never selects a migration.
 */
export async function computeChecksum(job: Job, bytes: Uint8Array, version: number): Promise<number> {
  const table = new Int32Array(256).map((_, byte) => {
    for (let bit = 0; bit < 8; bit++) byte = (byte >>> 1) ^ (byte & 1 ? 0xedb88320 : 0);
    return byte;
  });
  const extendCrc = (crc: number, start: number, end: number): number => {
    for (let index = start; index < end; index++) crc = table[(crc ^ bytes[index]) & 255] ^ (crc >>> 8);
    return crc;
  };
  let crc = -1;
  await forEachChunk(job, bytes.length, (start, end) => (crc = extendCrc(crc, start, end)));
  return (~crc ^ (version < 3 ? 0 : version)) >>> 0;
}
