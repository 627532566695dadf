import type { ScoredItem } from '../top-k.ts';

/** Hashes `seed` and every element of `key` to a number in [0, 1). */
export function computePhase(seed: number, key: Iterable<number>): number {
  let hash = seed;
  for (const element of key) {
    hash = Math.imul(hash ^ (element + 0x9e3779b9), 0x85ebca6b);
    hash = Math.imul(hash ^ (hash >>> 15), 0xc2b2ae35);
    hash ^= hash >>> 16;
  }
  return (hash >>> 0) / 2 ** 32;
}

/**
 * Reassigns the fraction `strength` of the popular slots of `list`, evenly spaced from `phase`, to `tailItems`: the
 * same ranking without popular items. Both kinds keep their order. Once `tailItems` is exhausted, popular items fill in.
 */
export function applyQuota(
  list: ScoredItem[],
  tailItems: ScoredItem[],
  popularMask: Uint8Array,
  strength: number,
  phase: number,
): ScoredItem[] {
  const popularItems = list.filter(({ item }) => popularMask[item]);
  const steered = [];
  let [popularIndex, tailIndex, credit] = [0, 0, phase];
  for (const { item } of list) {
    const isReassigned = popularMask[item] && (credit += strength) >= 1;
    if (isReassigned) credit -= 1;
    const isTailSlot = isReassigned || !popularMask[item];
    if (isTailSlot && tailIndex < tailItems.length) steered.push(tailItems[tailIndex++]);
    else if (popularIndex < popularItems.length) steered.push(popularItems[popularIndex++]);
  }
  return steered;
}
