/** Reads and replaces a model's catalog. The element's worker has these, but neither the reader nor the merge. */
import type { ModelCatalog, UpdatedCatalog } from '../../data/catalog/update.ts';
import type { ServedModel } from '../../pipeline/served-model.ts';
import type { Context } from '../context.ts';
import { openModel, type OpenedModel } from './open-model.ts';
import type { Handle } from '../store.ts';

export async function getCatalog(context: Context, model: Handle<ServedModel>): Promise<ModelCatalog> {
  const { trained, getRecentSales } = context.resolveHandle(model);
  const { items, catalog, newItems } = trained;
  // Copied, because posting a view would clone the whole WebAssembly memory.
  return { items, catalog, newItems, recentSales: (await getRecentSales(context.job)).slice() };
}

/** Opens a model with another catalog. It shares its tensors with `model`, which is unchanged. */
export function layCatalog(
  context: Context,
  model: Handle<ServedModel>,
  { catalog, newItems, notes }: UpdatedCatalog,
): OpenedModel {
  const { trained } = context.resolveHandle(model);
  const info = {
    ...trained.info,
    items: trained.items.length + newItems.items.length,
    notes: [...trained.info.notes, ...notes],
  };
  return openModel(context, { ...trained, catalog, newItems, info }, model);
}
