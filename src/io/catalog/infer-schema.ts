/** Schema inference for the tables beside the log, which describe items. */
import { inferCatalogRoles, findItemIdColumn } from '../schema/catalog.ts';
import { computeColumnStats, type Frame } from '../schema/frame.ts';
import { normalizeName } from '../../data/names.ts';
import { detectExportSite, findColumn, isAuxiliaryFile, hasMeaning } from '../column-names/match.ts';
import type { Roles } from '../schema/table-schema.ts';
import { inferColumnHints, type ColumnHints } from './column-hints.ts';

/** Later columns are not read. */
export const MAX_COLUMNS = 300;

const TAGS = /^(tags?|keywords?|labels?)(name)?$/;
const NON_TITLE = /tag|keyword|brand|vendor|supplier|author|colou?r|size|stock|price|cost|preis|prix|precio/;
const PARENT =
  /^(parent(id|sku|code|asin|product(id)?|item(id)?)?|(item|product|variant)groupid|variantof|handle)$/;

export interface CatalogSchema {
  roles: Roles;
  parent?: number;
  attributes: number[];
  /** One for each column. */
  hints: ColumnHints[];
  /** Set where the rows are users' own, such as tags or reviews. Such a file adds to items, and lists none. */
  userColumn?: number;
}

export const isItemId = (name: string): boolean =>
  /^(id|slug|code|no|nr|number|key)$/.test(normalizeName(name)) ||
  (hasMeaning(name, 'item') && !/(title|name)$/.test(normalizeName(name)));

const hasUserColumn = (names: string[]): boolean => findColumn(names, 'user') !== undefined;

/** Undefined if the table describes no items. */
export function inferCatalogSchema(
  frame: Frame,
  knownItems: Set<string>,
  itemName: string,
): CatalogSchema | undefined {
  const { rows, table, hasHeader } = frame;
  const names = frame.names.slice(0, MAX_COLUMNS);
  const keys = names.map(normalizeName);
  const hints = frame.names.map(inferColumnHints);
  const baseRoles = inferCatalogRoles(frame, knownItems, itemName);
  if (!hasHeader || rows.length === 0 || detectExportSite(names))
    return baseRoles && { roles: baseRoles, attributes: [], hints };

  const item = baseRoles?.item ?? findItemIdColumn(frame, knownItems, itemName);
  const tags = keys.findIndex((name) => TAGS.test(name));
  const hasItemIds = isItemId(names[item]) || keys[item] === normalizeName(itemName);
  const userColumn = findColumn(names, 'user');
  if (userColumn !== undefined && computeColumnStats(rows, item).distinctCount < rows.length)
    return tags >= 0 && hasItemIds
      ? { roles: { item }, attributes: [tags], hints, userColumn }
      : baseRoles && { roles: baseRoles, attributes: [], hints, userColumn };
  if (!baseRoles && (!hasItemIds || (tags < 0 && (isAuxiliaryFile(table.name) || hasUserColumn(names)))))
    return undefined;

  const roles = { ...(baseRoles ?? { item }) };
  // Without a title column, another may have been given that role. These names rule it out.
  if (
    roles.title !== undefined &&
    !/title|name|descr/.test(keys[roles.title]) &&
    (NON_TITLE.test(keys[roles.title]) || PARENT.test(keys[roles.title]))
  )
    delete roles.title;
  const isVariantId = /variant|sku/.test(keys[item]);
  const parent = [PARENT, ...(isVariantId ? [/^productid$/] : [])]
    .map((pattern) => keys.findIndex((name, column) => column !== item && pattern.test(name)))
    .find((column) => column >= 0);
  const roleColumns = [item, roles.title, roles.category, roles.url, roles.image, parent];
  const attributes = [...names.keys()].filter(
    (column) =>
      !roleColumns.includes(column) &&
      !hasMeaning(names[column], 'index') &&
      names.indexOf(names[column]) === column,
  );
  // A table of nothing but external ids, such as links.csv, has no content.
  const hasContent =
    roleColumns.slice(1).some((column) => column !== undefined) ||
    !attributes.every((column) => hints[column].isCode);
  return hasContent || baseRoles
    ? { roles, parent, attributes: hasContent ? attributes : [], hints }
    : undefined;
}
