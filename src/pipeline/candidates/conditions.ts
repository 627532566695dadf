/** Conditions on the catalog's columns, as the options `where` and `boost` take them. */
import * as v from 'valibot';
import { createRuleError, requireColumn, type ItemTable } from '../../data/catalog/columns.ts';
import { groupByValue, toGroupKey, type Groups } from '../../data/catalog/groups.ts';
import type { Attribute, Catalog } from '../../data/dataset.ts';
import { quoteText } from '../../errors.ts';

type Conditions = Record<string, unknown>;

const isRecord = (value: unknown): value is Conditions =>
  Object.prototype.toString.call(value) === '[object Object]';

/** An object keyed by attribute name. Its values are validated later, against the catalog. */
export const attributeRecordSchema = v.custom<Conditions>(isRecord);

const EXPECTED_CONDITIONS = {
  text: 'a value, a list of them or { not }',
  categories: 'a value, a list of them or { not }',
  number: 'a number, a list of them or { min, max, not }',
  flag: 'true or false',
};

const descendantIndexes = new WeakMap<Groups, Map<string, number[]>>();

/** Returns the groups below each category path: "dogs > food" is below "dogs". Built once per column. */
function getDescendantIndex(groups: Groups): Map<string, number[]> {
  if (descendantIndexes.has(groups)) return descendantIndexes.get(groups)!;
  const index = new Map<string, number[]>();
  for (const [path, group] of groups.indexByKey)
    for (let end = path.indexOf(' > '); end >= 0; end = path.indexOf(' > ', end + 1)) {
      const ancestor = path.slice(0, end);
      (index.get(ancestor) ?? index.set(ancestor, []).get(ancestor)!).push(group);
    }
  descendantIndexes.set(groups, index);
  return index;
}

/** Returns the items whose value in `column` is one of `values`, or a category path below one. */
function findMatchingItems(column: Attribute, values: unknown): number[][] {
  const groups = groupByValue(column);
  const descendants = ['text', 'categories'].includes(column.type) ? getDescendantIndex(groups) : undefined;
  return [values]
    .flat()
    .map(toGroupKey)
    .flatMap((key) => [groups.indexByKey.get(key) ?? [], descendants?.get(key) ?? []].flat())
    .map((group) => groups.members[group]);
}

/** Sets the bytes of the items that fail `condition`. Returns false if it is invalid for the column's type. */
function markFailingItems(mask: Uint8Array, column: Attribute, condition: unknown): boolean {
  const { type, values } = column;
  const clauses: Conditions = isRecord(condition) ? condition : { is: condition };
  const { is, not, min, max, ...unknownClauses } = clauses;
  const isValidOperand = (value: unknown): boolean =>
    type === 'flag'
      ? typeof value === 'boolean'
      : Number.isFinite(value) || (type !== 'number' && typeof value === 'string');
  const operands = [is, not].flatMap((value) => (value === undefined ? [] : value));
  const bounds = [min, max].filter((bound) => bound !== undefined);
  if (Object.keys(unknownClauses).length > 0 || !operands.every(isValidOperand)) return false;
  if (!bounds.every((bound) => type === 'number' && v.is(v.number(), bound))) return false;

  if (is !== undefined) {
    const previous = mask.slice();
    mask.fill(1);
    for (const items of findMatchingItems(column, is)) for (const item of items) mask[item] = previous[item];
  }
  if (not !== undefined)
    for (const items of findMatchingItems(column, not)) for (const item of items) mask[item] = 1;
  if (bounds.length > 0) {
    const [low, high] = [min ?? -Infinity, max ?? Infinity] as number[];
    for (let item = 0; item < values.length; item++) {
      const value = values[item] as number;
      if (!(value >= low && value <= high)) mask[item] = 1;
    }
  }
  return true;
}

/** A site repeats the same few conditions in every call. */
const MAX_CACHED_MASKS = 16;
const maskCaches = new WeakMap<Catalog, Map<string, Uint8Array>>();

/** Returns one byte per item, set for those that fail any of `conditions`. The mask is cached, so it is read-only. */
export function findFailingItems(
  { catalog, items }: ItemTable,
  option: string,
  conditions: Conditions,
): Uint8Array {
  const cache = maskCaches.get(catalog) ?? maskCaches.set(catalog, new Map()).get(catalog)!;
  const key = JSON.stringify(conditions, (_, value) =>
    typeof value === 'object' ? value : `${typeof value} ${value}`,
  );
  if (cache.has(key)) return cache.get(key)!;
  const mask = new Uint8Array(items.length);
  for (const [name, condition] of Object.entries(conditions)) {
    const column = requireColumn(catalog, option, name);
    if (!markFailingItems(mask, column, condition))
      throw createRuleError(
        catalog,
        `In ${option}, ${quoteText(name)} takes ${EXPECTED_CONDITIONS[column.type]}`,
      );
  }
  if (cache.size >= MAX_CACHED_MASKS) cache.clear();
  cache.set(key, mask);
  return mask;
}
