/** Greedy construction of one list, item by item, so that all constraints hold simultaneously. */
import type { ScoredItem } from '../top-k.ts';
import type { ListConstraint, PinnedItem } from './contract.ts';

/** Each selection considers at most this many allowed candidates. */
const MAX_LOOKAHEAD = 100;

/** Returns the next page of candidates, without the items in either argument, or undefined if none is left. */
export type FetchPage = (
  selectedItems: number[],
  rejectedItems: number[][],
) => Promise<ScoredItem[] | undefined>;

/** Puts each pinned item at its `position`, or else in the first free one, and `others` in the rest. */
function mergePinnedItems(pinnedItems: PinnedItem[], others: ScoredItem[], count: number): ScoredItem[] {
  const slots = new Array<ScoredItem | undefined>(count).fill(undefined);
  const unpositioned = [];
  for (const pinned of pinnedItems) {
    if (pinned.position && !slots[pinned.position - 1]) slots[pinned.position - 1] = pinned;
    else unpositioned.push(pinned);
  }
  const queue = [...unpositioned, ...others].values();
  return slots.flatMap((slot) => slot ?? queue.next().value ?? []);
}

/** `candidates` come best first. Relevance is a function of rank, not of score, so it preserves `rerankItems`' order. */
export async function fillList(
  count: number,
  constraints: ListConstraint[],
  candidates: ScoredItem[],
  fetchPage: FetchPage,
): Promise<ScoredItem[]> {
  const selected = new Set<number>();
  const isAllowed = (item: number): boolean =>
    !selected.has(item) && constraints.every((constraint) => constraint.isAllowed?.(item) ?? true);
  const selectItem = async (item: number): Promise<void> => {
    selected.add(item);
    for (const constraint of constraints) await constraint.recordSelection?.(item);
  };

  const pinnedItems = [];
  for (const pinned of constraints.flatMap((constraint) => constraint.pinnedItems ?? [])) {
    if (selected.size === count || (pinned.position ?? 0) > count || !isAllowed(pinned.item)) continue;
    pinnedItems.push(pinned);
    await selectItem(pinned.item);
  }
  const others = [];
  // `isAllowed` never becomes true again, so `start` only advances within a page.
  for (let start = 0; selected.size < count;) {
    while (start < candidates.length && !isAllowed(candidates[start].item)) start++;
    if (start === candidates.length) {
      const rejectedItems = constraints.flatMap((constraint) => constraint.listRejectedItems?.() ?? []);
      const page = await fetchPage([...selected], rejectedItems);
      if (!page) break;
      [candidates, start] = [page, 0];
      continue;
    }
    let [bestRank, bestValue] = [start, -Infinity];
    for (let rank = start, lookahead = 0; rank < candidates.length && lookahead < MAX_LOOKAHEAD; rank++) {
      const { item } = candidates[rank];
      let value = count / (count + rank);
      if (value <= bestValue) break;
      if (!isAllowed(item)) continue;
      lookahead++;
      for (const constraint of constraints) value -= constraint.getPenalty?.(item) ?? 0;
      if (value > bestValue) [bestRank, bestValue] = [rank, value];
    }
    others.push(candidates[bestRank]);
    await selectItem(candidates[bestRank].item);
  }
  return mergePinnedItems(pinnedItems, others, count);
}
