import type { Item, MatchedExport, ReadOptions } from '../../../index.ts';
import type { Params } from '../address.ts';
import type { Results } from '../results.ts';
import type { RuleSettings } from '../rule-offers.ts';

export interface DataFile {
  /** Names the file's copy in the store. */
  key: string;
  name: string;
  size: number;
  /** It came from the data set's `urls`, and fetching them again replaces it. */
  fetched?: boolean;
  /** There until the store has a copy. */
  content?: File;
}

export interface PickedItem extends Item {
  liked: boolean;
  /** Had but not rated. */
  unrated?: boolean;
  /** The export that it came from. A pick that was made by hand has none. */
  site?: MatchedExport['site'];
}

/** Some data, with all that the user has done to it. */
export interface DataSet {
  id: string;
  name: string;
  credit?: string;
  urls: readonly string[];
  files: readonly DataFile[];
  /** The corrections to how the files are read. */
  options: ReadOptions;
  /** The titles of the items in `options.ignoreItems`, which can no longer be looked up. */
  leftOut?: readonly Item[];
  /** The latest first. */
  picks: readonly PickedItem[];
  settings?: Params;
  rules?: RuleSettings;
  user?: string;
  results?: Results;
  /** As last read: its size in words, and the keys of the files that hold no ratings. */
  about?: string;
  asides?: readonly string[];
  /** When the user last opened it, in milliseconds since 1970. */
  opened?: number;
}

/** A change is a function, so that it can be applied to whatever another tab has stored meanwhile. */
export type Change = (set: DataSet) => Partial<DataSet>;

export const changed = (set: DataSet, change?: Change): DataSet => ({ ...set, ...change?.(set) });

/** Equal for as long as reading would give the same. */
export const recipeOf = ({ files, options }: DataSet): string =>
  JSON.stringify([files.map(({ key }) => key), options]);

const newKey = (): string => crypto.getRandomValues(new Uint32Array(2)).join('-');

export const dataFile = (content: File): DataFile => ({
  key: newKey(),
  name: content.name,
  size: content.size,
  content,
});

export const fileName = (url: string): string => new URL(url).pathname.split('/').pop() || new URL(url).host;

export function namesOf(files: readonly { name: string }[]): string {
  const names = files.map(({ name }) => name);
  return names.length > 3 ? `${names[0]} and ${names.length - 1} more files` : names.join(', ');
}

export function fromFiles(files: readonly File[]): DataSet {
  return { id: newKey(), name: namesOf(files), urls: [], files: files.map(dataFile), options: {}, picks: [] };
}

export function fromUrls(urls: readonly string[]): DataSet {
  return { id: urls.join(' '), name: urls.map(fileName).join(', '), urls, files: [], options: {}, picks: [] };
}
