// A peer's lists are judged by the code that judges covarec's.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE } from '../cache.ts';
import type { Log } from '../data/logs.ts';
import { nodeHost } from '../hosts/host.ts';

/** Runs a peer's job that writes lists, and adds their NDCG@20 to what it returns. */
export async function judged<T>(
  log: Log,
  run: (job: Log & { lists: string }) => T,
): Promise<T & { accuracy: number }> {
  const lists = join(CACHE, `lists.${process.pid}.csv`);
  try {
    return { ...run({ ...log, lists }), accuracy: await nodeHost.run('judgeFile', { ...log, lists }) };
  } finally {
    rmSync(lists, { force: true });
  }
}
