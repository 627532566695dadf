/** The items that share a value in a column. */
import { splitCategories, type Attribute } from '../dataset.ts';
import type { ItemTable } from './columns.ts';

export interface Groups {
  /** Each group's index, by its key. */
  indexByKey: Map<string, number>;
  /** The groups that each item is in. */
  byItem: number[][];
  /** The items in each group. */
  members: number[][];
}

const cache = new WeakMap<unknown[], Groups>();

function buildGroups<T>(values: T[], getValue: (item: number) => T, getKeys: (value: T) => string[]): Groups {
  if (cache.has(values)) return cache.get(values)!;
  const [indexByKey, members, parsed] = [new Map<string, number>(), [] as number[][], new Map<T, number[]>()];
  const getGroupIndex = (key: string): number =>
    indexByKey.get(key) ?? indexByKey.set(key, members.push([]) - 1).get(key)!;
  const byItem = Array.from(values, (_, item) => {
    const value = getValue(item);
    if (!parsed.has(value))
      parsed.set(value, value === undefined ? [] : [...new Set(getKeys(value))].map(getGroupIndex));
    const groups = parsed.get(value)!;
    for (const group of groups) members[group].push(item);
    return groups;
  });
  return cache.set(values, { indexByKey, byItem, members }).get(values)!;
}

/** Values are compared without regard to case. */
export const toGroupKey = (value: unknown): string => String(value).trim().toLowerCase();

export const groupByValue = ({ type, values }: Attribute): Groups =>
  buildGroups<unknown>(
    values,
    (item) => values[item],
    (value) =>
      (type === 'categories' ? splitCategories(value as string).filter(Boolean) : [value]).map(toGroupKey),
  );

/** Each product with its variants. Undefined if the catalog names no parents. */
export const groupByProduct = ({ items, catalog: { parent } }: ItemTable): Groups | undefined =>
  parent &&
  buildGroups(
    parent,
    (item) => parent[item] ?? items[item],
    (product) => [product!],
  );
