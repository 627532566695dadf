/** Merges a newer catalog into an earlier one, for both `withCatalog` and `readRatings`. */
import type { Note } from '../../notes.ts';
import type { Attribute, Catalog, RemovalReason } from '../dataset.ts';
import { findColumnByName, getAttributeKey, selectItems, type ItemTable } from './columns.ts';
import { findAbsentItems, type CoverageRule } from './coverage.ts';

/** A catalog as read from files: every item of every row, withdrawn items included. */
export interface CatalogUpdate extends ItemTable {
  catalog: Catalog & {
    /** Whether a status column marks the item as active. Undefined where the files give no status. */
    active?: (boolean | undefined)[];
  };
}

const holdsText = ({ type }: Attribute): boolean => type === 'text' || type === 'categories';

/** The items that a catalog file lists, and that no later complete catalog has dropped. */
export const getListedItems = ({ items, catalog: { listed, removed } }: ItemTable): string[] =>
  items.filter((_, item) => listed?.[item] && removed?.[item] !== 'absent');

/**
 * Returns the items of both catalogs, sorted. For the items of `update`, its columns replace those of the same name, in
 * any spelling, except that a blank title does not. An item stays withdrawn until `update` marks it as active.
 */
export function mergeCatalogs(earlier: ItemTable, update: CatalogUpdate): ItemTable {
  const items = [...new Set(earlier.items.concat(update.items))].sort();
  const before = selectItems(earlier, items);
  const {
    attributes = [],
    listed,
    removed,
    active,
    userTexts,
    ...fields
  } = selectItems(update, items) as CatalogUpdate['catalog'];
  const isListed = items.map((_, item) => listed?.[item] && removed?.[item] !== 'absent');
  const catalog = { ...before };
  if (before.userTexts || userTexts) catalog.userTexts = items.map((_, item) => before.userTexts?.[item]);

  const mergeColumn = <T>(key: string, values: T[], earlierValues?: T[]): (T | undefined)[] =>
    values.map((value, item) => {
      if (value === undefined && (!isListed[item] || key === 'title')) return earlierValues?.[item];
      const publicText = userTexts?.[item]?.[key];
      if (publicText !== catalog.userTexts?.[item]?.[key])
        catalog.userTexts![item] = { ...catalog.userTexts![item], [key]: publicText };
      return value;
    });
  for (const [field, values] of Object.entries(fields) as [keyof typeof fields, string[]][])
    catalog[field] = mergeColumn(field, values, before[field]);

  const earlierColumns = before.attributes ?? [];
  const replaced = attributes.map(({ name }) => findColumnByName(earlierColumns, name));
  const mergedColumns = attributes.map((column, index) => {
    const old = replaced[index];
    const isCompatible = old && (old.type === column.type || (holdsText(old) && holdsText(column)));
    const values = mergeColumn<unknown>(
      getAttributeKey(column.name),
      column.values,
      isCompatible ? old.values : undefined,
    );
    return { ...column, values } as Attribute;
  });
  if (attributes.length > 0)
    catalog.attributes = [...earlierColumns.filter((column) => !replaced.includes(column)), ...mergedColumns];

  if (listed) catalog.listed = listed.map((flag, item) => flag ?? before.listed?.[item]);
  const reasons = items.map((_, item): RemovalReason | undefined => {
    const reason = before.removed?.[item];
    if (!isListed[item]) return before.listed?.[item] ? reason : (reason ?? removed?.[item]);
    return removed?.[item] ?? (reason === 'withdrawn' && !active?.[item] ? reason : undefined);
  });
  return { items, catalog: { ...catalog, removed: reasons.some(Boolean) ? reasons : undefined } };
}

/** Sets `removed` to 'absent' for `absentItems`. */
export function markAbsentItems({ items, catalog }: ItemTable, absentItems: Set<string>): Catalog {
  if (absentItems.size === 0) return catalog;
  const removed = items.map(
    (id, item) => catalog.removed?.[item] ?? (absentItems.has(id) ? ('absent' as const) : undefined),
  );
  return { ...catalog, removed };
}

/** Merges `update` into `earlier`, and marks the `offeredItems` that it lacks as absent, unless it is partial. */
export function applyCatalogUpdate(
  earlier: ItemTable,
  update: CatalogUpdate,
  offeredItems: string[],
  getRecentSales?: CoverageRule['getRecentSales'],
): ItemTable & { notes: Note[] } {
  const merged = mergeCatalogs(earlier, update);
  const listedItems = new Set(getListedItems(update));
  if (listedItems.size === 0) return { ...merged, notes: [] };
  const rule = { description: 'that were on offer before', getRecentSales };
  const { absentItems, notes } = findAbsentItems(offeredItems, listedItems, rule);
  return { items: merged.items, catalog: markAbsentItems(merged, absentItems), notes };
}
