/** What a public model may hold of the catalog. */
import { gatherItems, getAllItems, getAttributeKey, requireColumn } from '../data/catalog/columns.ts';
import type { FullCatalog, ItemTable } from '../data/catalog/columns.ts';
import { groupByProduct } from '../data/catalog/groups.ts';
import { CATALOG_FIELDS, type Attribute, type Catalog } from '../data/dataset.ts';
import { createRange } from '../data/ranges.ts';

/** Names each product with several variants by the lowest of their ids, so that the parents' ids stay private. */
function anonymizeParents(table: ItemTable): Catalog['parent'] {
  const products = groupByProduct(table);
  const names = products?.members.map((items) =>
    items.length > 1 ? items.map((item) => table.items[item]).sort()[0] : undefined,
  );
  return products?.byItem.map(([product]) => names![product]);
}

/**
 * The `retainedItems`, with only the attributes in `attributeNames`. A model with `newItems` also gets there the other items
 * that a catalog file lists, with only that file's values: that a few users had an item, or what their rows called it, is
 * private. A text from users' rows is replaced by the one in `userTexts`, which enough users share.
 */
export function buildPublicCatalog(
  model: FullCatalog,
  retainedItems: ArrayLike<number>,
  attributeNames: readonly string[] = [],
): FullCatalog {
  const publicNames = attributeNames.map((name) => requireColumn(model.catalog, 'attributes', name).name);
  const allItems = getAllItems(model);
  const { listed, removed } = allItems.catalog;
  const retained = new Set(Array.from(retainedItems));
  const coldItems = [...(model.newItems ? allItems.items.keys() : [])]
    .filter(
      (item) => !retained.has(item) && !removed?.[item] && (item >= model.items.length || listed?.[item]),
    )
    .sort((a, b) => (allItems.items[a] < allItems.items[b] ? -1 : 1));
  const publicItems = [...retained, ...coldItems];

  const items = publicItems.map((item) => allItems.items[item]);
  const attributes = allItems.catalog.attributes?.filter(({ name }) => publicNames.includes(name));
  const columns = gatherItems({ ...allItems.catalog, attributes }, publicItems);
  const getPublicValues = <T>(key: string, values: T[]): (T | string | undefined)[] =>
    values.map((value, item) => {
      const publicText = columns.userTexts?.[item]?.[key];
      if (publicText === undefined || value === undefined) return value;
      return (item < retained.size && publicText) || undefined;
    });
  const catalog: Catalog = {
    parent: anonymizeParents({ items, catalog: columns }),
    removed: columns.removed?.some(Boolean) ? columns.removed : undefined,
    attributes: columns.attributes?.map(
      ({ name, type, values }) =>
        ({ name, type, values: getPublicValues<unknown>(getAttributeKey(name), values) }) as Attribute,
    ),
  };
  for (const field of CATALOG_FIELDS) {
    const texts = columns[field] && getPublicValues(field, columns[field]);
    if (texts?.some(Boolean)) catalog[field] = texts;
  }
  const sliceItems = (start: number, end: number): ItemTable => ({
    items: items.slice(start, end),
    catalog: gatherItems(catalog, createRange(start, end)),
  });
  return {
    ...sliceItems(0, retained.size),
    newItems: model.newItems && sliceItems(retained.size, items.length),
  };
}
