import type { Sparse } from '../linalg/matrix.ts';
import type { Item, Kind } from '../types/common.ts';
import { countBelow } from './binary-search.ts';
import type { EventTable } from './events/event-table.ts';

/** One number per matrix entry. With at most 256 distinct values, `data` holds indices into `levels`. */
export interface RatingValues {
  data: Uint8Array | Float32Array;
  /** Ascending. */
  levels?: Float64Array;
}

/** The user-item matrix. Every array except `times` is in the WebAssembly memory. */
export interface RatingMatrix {
  kind: Kind;
  /** Users × items, without values. */
  byUser: Sparse;
  /** Its transpose. */
  byItem: Sparse;
  /** In the order of `byUser`'s entries. Absent for the kind `events`. */
  values?: RatingValues;
  /** Unix time in seconds, in the same order; 0 where unknown. Absent if the source has no times. */
  times?: Uint32Array;
  /** The number of trailing rows that are guest orders. They have no ids in `users`. */
  guests?: number;
  /** Set if the users are orders or baskets, whose customers are unknown. */
  anonymous?: boolean;
  /** The stored value that marks an interaction without a rating. It is the lowest level. */
  unrated?: number;
}

export const CATALOG_FIELDS = ['title', 'category', 'url', 'image'] as const satisfies (keyof Item)[];

export type CatalogField = (typeof CATALOG_FIELDS)[number];

export const isCatalogField = (name: string): name is CatalogField =>
  CATALOG_FIELDS.some((field) => field === name);

/** Postage or a fee; a draft or an archived or hidden product; an item that a complete catalog lacks. */
export const REMOVAL_REASONS = ['charge', 'withdrawn', 'absent'] as const;

export type RemovalReason = (typeof REMOVAL_REASONS)[number];

/** A catalog column that is not a `CatalogField`. An item's categories are joined by `|`. */
export type Attribute = { name: string } & (
  | { type: 'text' | 'categories'; values: (string | undefined)[] }
  | { type: 'number'; values: (number | undefined)[] }
  | { type: 'flag'; values: (boolean | undefined)[] }
);

/** Item metadata. Each column is an array parallel to the item ids. */
export interface Catalog extends Partial<Record<CatalogField, (string | undefined)[]>> {
  /** The product that an item is a variant of. */
  parent?: (string | undefined)[];
  /** Set for the items that a catalog file lists. The others occur only in the log. */
  listed?: (boolean | undefined)[];
  /**
   * The item's columns whose text came from users' rows, each with the text that replaces it in a published file, or
   * '' for none. A key is a field's name or the result of `getAttributeKey`.
   */
  userTexts?: (Partial<Record<string, string>> | undefined)[];
  /** Why the item is excluded from every list. */
  removed?: (RemovalReason | undefined)[];
  attributes?: Attribute[];
}

/** For each item, whether it is postage or a fee. Undefined if none is. */
export const getChargeFlags = ({ removed }: Catalog = {}): boolean[] | undefined =>
  removed?.includes('charge') ? removed.map((reason) => reason === 'charge') : undefined;

/** Ids are sorted in code-unit order, so that indices do not depend on the order of the source's rows. */
export interface Dataset {
  users: string[];
  items: string[];
  catalog: Catalog;
  matrix: RatingMatrix;
  /** Absent for ratings, and where it adds nothing to the matrix: no repeats, orders, sequence or event types. */
  events?: EventTable;
  /** The catalog's cold-start items, which have no events, sorted. */
  newItems?: { items: string[]; catalog: Catalog };
}

/** The fields of a data set that hold its events and their times. */
export type EventSource = Pick<Dataset, 'events'> & { matrix: Pick<RatingMatrix, 'byUser' | 'times'> };

/** `events`, or else the matrix's entries as events, which are sorted by item and not by time. */
export const getEventLog = ({ events, matrix }: EventSource): Omit<EventTable, 'values'> =>
  events ?? { rowOffsets: matrix.byUser.rowOffsets, items: matrix.byUser.indices, times: matrix.times };

/** The index of `id` in the sorted `ids`, or -1. */
export function findIdIndex(ids: readonly string[], id: string): number {
  const index = countBelow(ids, id);
  return ids[index] === id ? index : -1;
}

export function describeItem({ items, catalog }: Pick<Dataset, 'items' | 'catalog'>, index: number): Item {
  const item: Item = { item: items[index] };
  for (const field of CATALOG_FIELDS) if (catalog[field]?.[index]) item[field] = catalog[field][index];
  const attributes = catalog.attributes?.filter(({ values }) => values[index] !== undefined);
  if (attributes?.length)
    item.attributes = Object.fromEntries(attributes.map(({ name, values }) => [name, values[index]!]));
  return item;
}

export const splitCategories = (category: string | undefined): string[] =>
  category ? category.split('|').map((name) => name.trim()) : [];

export function getEntryValue(values: RatingValues | undefined, entry: number): number {
  if (!values) return 1;
  return values.levels ? values.levels[values.data[entry]] : values.data[entry];
}
