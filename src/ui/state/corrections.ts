/** The changes to a data set after which it must be read again. */
import type { Item, ReadOptions } from '../../index.ts';
import { without } from './items.ts';
import type { Change, DataFile } from './kept/data-set.ts';

export function withOptions(changes: ReadOptions): Change {
  return ({ options }) => ({ options: { ...options, ...changes } });
}

export function withoutFiles(removed: readonly DataFile[]): Change {
  return ({ files }) => ({ files: files.filter(({ key }) => !removed.some((file) => file.key === key)) });
}

/** Leaves items out of the data, or takes them back. */
export function leavingOut(items: readonly Item[], out: boolean): Change {
  const added = out ? items.map(({ item, title }) => ({ item, title })) : [];
  const isOther = (id: unknown): boolean => !items.some(({ item }) => item === String(id));
  return ({ options, leftOut = [] }) => ({
    options: {
      ...options,
      ignoreItems: [...(options.ignoreItems ?? []).filter(isOther), ...added.map(({ item }) => item)],
    },
    leftOut: [...without(leftOut, items), ...added],
  });
}
