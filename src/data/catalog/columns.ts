/** Operations on all of a catalog's columns. */
import { type CovarecError, quoteText } from '../../errors.ts';
import { createOptionError, type MessageSegment } from '../../notes.ts';
import { CATALOG_FIELDS, type Attribute, type Catalog, type Dataset } from '../dataset.ts';
import { normalizeName } from '../names.ts';

export type ItemTable = Pick<Dataset, 'items' | 'catalog'>;
/** Includes the cold items, which have no interactions. */
export type FullCatalog = ItemTable & Pick<Dataset, 'newItems'>;

type Column = unknown[];

/** The catalog with each column replaced. */
function mapColumns({ attributes, ...fields }: Catalog, transform: (values: Column) => Column): Catalog {
  return {
    ...Object.fromEntries(
      Object.entries(fields).flatMap(([name, values]) => (values ? [[name, transform(values)]] : [])),
    ),
    ...(attributes?.length && {
      attributes: attributes.map((column) => ({ ...column, values: transform(column.values) }) as Attribute),
    }),
  };
}

/** The catalog's rows at `indices`. An index of −1 gives an empty row. */
export const gatherItems = (catalog: Catalog, indices: ArrayLike<number>): Catalog =>
  mapColumns(catalog, (values) => Array.from(indices, (item) => (item < 0 ? undefined : values[item])));

/** The catalog's columns for the items `ids`, which it need not have. */
export function selectItems({ items, catalog }: ItemTable, ids: string[]): Catalog {
  const indices = new Map(items.map((id, index) => [id, index]));
  return gatherItems(
    catalog,
    ids.map((id) => indices.get(id) ?? -1),
  );
}

/** Identifies an attribute in any spelling of its name: "In stock?" and `in_stock` have the same key. */
export const getAttributeKey = (name: string): string => `attribute:${normalizeName(name) || name}`;

/** The column with exactly this name, or else the first with another spelling of it. */
export function findColumnByName(columns: Attribute[], name: string): Attribute | undefined {
  const key = getAttributeKey(name);
  return (
    columns.find((column) => column.name === name) ??
    columns.find((column) => getAttributeKey(column.name) === key)
  );
}

/** The items of `first`, then those of `second`, with the columns of both. */
function joinCatalogs(first: ItemTable, second: ItemTable): ItemTable {
  if (second.items.length === 0) return { items: first.items, catalog: first.catalog };
  const parts = [first, second];
  const joinColumn = (column: (catalog: Catalog) => Column | undefined): Column => {
    const [head, tail] = parts.map(({ items, catalog }) => column(catalog) ?? items.map(() => undefined));
    return head.concat(tail);
  };
  const { attributes: _, ...fields } = { ...first.catalog, ...second.catalog };
  const allAttributes = parts.flatMap(({ catalog }) => catalog.attributes ?? []);
  const attributes = [...new Map(allAttributes.map((column) => [column.name, column])).values()].map(
    (column) => ({
      ...column,
      values: joinColumn((catalog) => catalog.attributes?.find(({ name }) => name === column.name)?.values),
    }),
  );
  const columns = Object.keys(fields).map((name) => [
    name,
    joinColumn((catalog) => catalog[name as keyof Catalog]),
  ]);
  return {
    items: first.items.concat(second.items),
    catalog: { ...Object.fromEntries(columns), ...(attributes.length > 0 && { attributes }) },
  };
}

/** The items with interactions, which keep their indices, and then the cold items. */
export const getAllItems = (data: FullCatalog): ItemTable =>
  joinCatalogs(data, data.newItems ?? { items: [], catalog: {} });

/** The columns that an option can name: the display fields and the attributes. */
export const getNamedColumns = (catalog: Catalog): Attribute[] => [
  ...CATALOG_FIELDS.flatMap((name): Attribute[] =>
    catalog[name] ? [{ name, type: name === 'category' ? 'categories' : 'text', values: catalog[name] }] : [],
  ),
  ...(catalog.attributes ?? []),
];

/** URLs and timestamps are no content features. */
const NON_CONTENT_NAME = /url|link|image|img|photo|picture|src$|date|time|created|updated|modified|[\s_]at$/i;

/** The columns from which content features are extracted. */
export const getContentColumns = (catalog: Catalog): Attribute[] =>
  getNamedColumns(catalog).filter(
    ({ name, type }) => (type === 'text' || type === 'categories') && !NON_CONTENT_NAME.test(name),
  );

/** The column that the option `option` names: `in_stock` finds "In stock" too. */
export function requireColumn(catalog: Catalog, option: string, name: string): Attribute {
  const column = findColumnByName(getNamedColumns(catalog), name);
  if (column) return column;
  throw createRuleError(
    catalog,
    { option },
    ` names ${quoteText(name)}, which this catalog does not have (a published model has only the attributes that it was saved with)`,
  );
}

/** An error that lists the columns that exist. */
export function createRuleError(catalog: Catalog, ...cause: MessageSegment[]): CovarecError {
  const columns = getNamedColumns(catalog).map(({ name, type }) => `${quoteText(name)} (${type})`);
  return createOptionError('BAD_OPTION', [
    ...cause,
    `. The attributes are: ${columns.join(', ') || 'none'}.`,
  ]);
}
