/** Groups staged rows around their returns, for the corrections that precede `cancelReturns`. */
import type { StagedChunk } from './staged-chunk.ts';
import type { RowVisitor, StagingTable } from './staging.ts';

export interface StagedLine {
  chunk: StagedChunk;
  index: number;
  user: number;
  order: number;
  time: number;
  /** Weighted. */
  value: number;
}

/** The groups of rows that have the same item and key, and include a negative value. A row with no key is in none. */
export async function groupReturnedLines(
  staging: StagingTable,
  getKey: RowVisitor<string | undefined>,
): Promise<StagedLine[][]> {
  const groupsByItem = new Map<number, Map<string | undefined, StagedLine[]>>();
  await staging.visitRows((chunk, index) => {
    const key = staging.getWeightedValue(chunk, index) < 0 ? getKey(chunk, index) : undefined;
    const item = chunk.items[index];
    if (key !== undefined) groupsByItem.set(item, (groupsByItem.get(item) ?? new Map()).set(key, []));
  });
  await staging.visitRows((chunk, index) => {
    const group = groupsByItem.get(chunk.items[index])?.get(getKey(chunk, index));
    const [user, order, time] = [chunk.users[index], chunk.orders?.[index] ?? 0, chunk.times?.[index] ?? 0];
    group?.push({ chunk, index, user, order, time, value: staging.getWeightedValue(chunk, index) });
  });
  return [...groupsByItem.values()].flatMap((groups) => [...groups.values()]);
}
