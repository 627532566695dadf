/** The layout of the page's IndexedDB table. */
import { promisifyRequest } from 'idb-keyval';
import type { DataSet } from './data-set.ts';

/** Raise it when a record changes shape, and migrate the older ones. Records of a later version are left alone. */
export const VERSION = 2;

export interface Versioned<T> {
  version: number;
  value: T;
}

const setKey = (id: string): string => `set ${id}`;
export const fileKey = (key: string): string => `file ${key}`;
export const ALL_SETS = ['set ', 'set!'] as const;

export async function valueAt<T>(table: IDBObjectStore, key: string): Promise<T | undefined> {
  return (await promisifyRequest<Versioned<T> | undefined>(table.get(key)))?.value;
}

/**
 * Replaces a data set with what `update` makes of it, inside the table's transaction. Each file is a record of its own,
 * so that a pick does not write the files again.
 */
export async function updateSet(
  table: IDBObjectStore,
  id: string,
  update: (stored?: DataSet) => DataSet | undefined,
  contents: ReadonlyMap<string, File>,
): Promise<void> {
  const before = await valueAt<DataSet>(table, setKey(id));
  const after = update(before);
  const [had, has] = [before, after].map((set) => new Set(set?.files.map(({ key }) => key)));
  for (const key of had) if (!has.has(key)) table.delete(fileKey(key));
  for (const [key, file] of contents) if (has.has(key) && !had.has(key)) table.put(file, fileKey(key));
  if (!after) return void table.delete(setKey(id));
  const files = after.files.map((file) => ({ ...file, content: undefined }));
  table.put({ version: VERSION, value: { ...after, files } }, setKey(id));
}
