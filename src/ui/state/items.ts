import type { Item } from '../../index.ts';

export function without<T extends Item>(items: readonly T[], removed: readonly Item[]): T[] {
  const ids = new Set(removed.map(({ item }) => item));
  return items.filter(({ item }) => !ids.has(item));
}
