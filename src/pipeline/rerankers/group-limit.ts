import type { Groups } from '../../data/catalog/groups.ts';
import type { ListConstraint } from './contract.ts';

/** Allows at most `limit` items of each group, counting `initialItems` as selected. */
export function createGroupLimit(
  { byItem, members }: Groups,
  limit: number,
  initialItems: Iterable<number> = [],
): ListConstraint {
  const counts = new Map<number, number>();
  const recordSelection = (item: number): void => {
    for (const group of byItem[item]) counts.set(group, (counts.get(group) ?? 0) + 1);
  };
  for (const item of initialItems) recordSelection(item);
  return {
    isAllowed: (item) => byItem[item].every((group) => (counts.get(group) ?? 0) < limit),
    listRejectedItems: () => [...counts].flatMap(([group, count]) => (count < limit ? [] : [members[group]])),
    recordSelection,
  };
}
