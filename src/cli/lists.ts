import { type Lists, listsToCsv, type Recommendation, type UserLists } from '../index.ts';
import type { Flags } from './flags.ts';
import { printText, printJson } from './terminal.ts';

export function printLists(lists: Lists | UserLists, flags: Flags): Promise<void> {
  return flags.json ? printJson(lists) : printText(listsToCsv(lists));
}

/** One list, in the same columns as everyone's. */
export function printList(
  list: Recommendation[],
  owner: { user: string } | { item: string },
  flags: Flags,
): Promise<void> {
  if (flags.json) return printJson(list);
  const entries = [{ item: 'item' in owner ? owner.item : '', title: undefined }, ...list];
  const lists: Lists = {
    count: list.length,
    lengths: Uint32Array.from(entries, (_, place) => (place === 0 ? list.length : 0)),
    indices: Int32Array.from(list, (_, place) => place + 1),
    scores: Float32Array.from(list, ({ score }) => score),
    items: entries.map(({ item }) => item),
    titles: list.some(({ title }) => title !== undefined) ? entries.map(({ title }) => title) : undefined,
  };
  return printLists('user' in owner ? { ...lists, users: [owner.user] } : lists, flags);
}
