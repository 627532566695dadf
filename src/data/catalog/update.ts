/** Applies today's catalog to the one that a model was trained with. */
import type { Note } from '../../notes.ts';
import { findIdIndex, type Catalog } from '../dataset.ts';
import { getAllItems, selectItems, type ItemTable, type FullCatalog } from './columns.ts';
import { applyCatalogUpdate, type CatalogUpdate } from './merge.ts';

export interface ModelCatalog extends FullCatalog {
  /** Indexed like the result of `getAllItems`. */
  recentSales: ArrayLike<number>;
}

export interface UpdatedCatalog {
  /** Of the trained items, which keep their indices. */
  catalog: Catalog;
  newItems: ItemTable;
  notes: string[];
}

export function updateCatalog(model: ModelCatalog, today: CatalogUpdate & { notes: Note[] }): UpdatedCatalog {
  const earlier = getAllItems(model);
  const indices = new Map(earlier.items.map((id, index) => [id, index]));
  const offeredItems = earlier.items.filter((_, item) => !earlier.catalog.removed?.[item]);
  const merged = applyCatalogUpdate(
    earlier,
    today,
    offeredItems,
    (id) => model.recentSales[indices.get(id)!],
  );

  // A model does not hold the ids of unsold drafts, so an unknown id in a feed of prices and stock may be a draft's.
  const { listed, active, title } = today.catalog;
  const isProduct = (index: number): boolean =>
    Boolean(listed?.[index] && (title || active?.[index] || !earlier.catalog.title));
  const addedItems = merged.items.filter(
    (id, item) =>
      findIdIndex(model.items, id) < 0 &&
      !merged.catalog.removed?.[item] &&
      (indices.has(id) || isProduct(findIdIndex(today.items, id))),
  );
  return {
    catalog: selectItems(merged, model.items),
    newItems: { items: addedItems, catalog: selectItems(merged, addedItems) },
    notes: [...today.notes, ...merged.notes].map(({ message }) => message),
  };
}
