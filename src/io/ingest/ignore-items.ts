import { selectItems, type ItemTable } from '../../data/catalog/columns.ts';
import { mergeCatalogs } from '../../data/catalog/merge.ts';
import { createNote, type Note } from '../../notes.ts';
import type { Id } from '../../types/common.ts';
import { quoteList } from '../file-notes.ts';
import { formatQuantity } from '../problems.ts';
import { describeAllItems, type CatalogFile } from './catalog.ts';
import { fillFromLog, type LogTexts } from './log-texts.ts';
import type { StagingTable } from './staging.ts';

/** Removes the items in `keys`, by id or by title in any case, from `staging` and `catalogs`. Returns `earlier` without them. */
export async function ignoreItems(
  staging: StagingTable,
  { catalogs, earlier, logTexts }: { catalogs: CatalogFile[]; earlier: ItemTable; logTexts: LogTexts },
  keys: readonly Id[] = [],
): Promise<{ earlier: ItemTable; notes: Note[] }> {
  if (keys.length === 0) return { earlier, notes: [] };
  const keySet = new Set(keys.map((key) => String(key).trim()));
  const keyByTitle = new Map([...keySet].map((key) => [key.toLowerCase(), key]));
  const unmatched = new Set(keySet);
  const matchItem = (id: string, title = id): boolean => {
    const titleKey = keyByTitle.get(title.toLowerCase());
    unmatched.delete(id);
    if (titleKey !== undefined) unmatched.delete(titleKey);
    return keySet.has(id) || titleKey !== undefined;
  };
  const { ids } = staging.items;
  const merged = mergeCatalogs(earlier, describeAllItems(catalogs));
  const { title } = fillFromLog(ids, selectItems(merged, ids), logTexts);
  const isIgnored = ids.map((id, item) => matchItem(id, title?.[item]));
  const rows = await staging.removeRows(({ items }, index) => isIgnored[items[index]]);
  const ignoredIds = new Set(merged.items.filter((id, item) => matchItem(id, merged.catalog.title?.[item])));
  for (const catalog of catalogs) for (const id of ignoredIds) catalog.ids.delete(id);
  const items = earlier.items.filter((id) => !ignoredIds.has(id));

  const [notes, names] = [[] as Note[], [...unmatched]];
  if (rows > 0)
    notes.push(
      createNote('IGNORED_ITEMS', `Excluded ${formatQuantity(rows, 'row')} of ignored items.`, { rows }),
    );
  const message = `Of the items to ignore, none has the id or name ${quoteList(names)}.`;
  if (names.length > 0) notes.push(createNote('IGNORED_NOTHING', message, { names }));
  return { earlier: { items, catalog: selectItems(earlier, items) }, notes };
}
