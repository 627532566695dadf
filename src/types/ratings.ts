import type { Note } from './note.ts';
import type { COLUMN_ROLES, LAYOUTS } from '../roles.ts';
import type { CallOptions, Id, Item, Kind } from './common.ts';

export interface RatingRecord {
  /** May be absent on a line that has an order. */
  user?: Id | null;
  item: Id;
  /** A rating, or a count where `kind` or the other sources say so. */
  rating?: number;
  time?: number | string | Date;
  order?: Id;
  event?: string;
  /** Of the order or the line. One that says canceled or refunded is left out. */
  status?: string;
  title?: string;
  category?: string;
  url?: string;
  image?: string;
}

/** Arrays or typed arrays of one length, under the names of a record's fields. */
export type RatingColumns = Record<string, ArrayLike<unknown> & object>;

/**
 * The log, with one entry for each event in every column. The names are those of a `RatingRecord`, and a column that
 * the data lacks is absent.
 */
export type EventColumns = {
  /** Null on the lines of a guest order. */
  user: (string | null)[];
  item: string[];
  /** The rating, or for counts the quantity before `weight` applies. */
  rating?: Float64Array;
  /** Unix seconds, or 0 if unknown. A fraction only orders the events of one second. */
  time?: Float64Array;
  /** The lines of one order have the same number. The source's order ids are not stored. */
  order?: Uint32Array;
  /** The event type, as the source spells it. */
  event?: string[];
  /** The weight of the event's type. */
  weight?: Float64Array;
} & {
  /** Present where the log's own rows, rather than a catalog, describe the items. */
  [Field in 'title' | 'category' | 'url' | 'image']?: (string | null)[];
};

/** A string is the path of a file or a directory in Node, and a URL in a browser. */
export type FileSource = Blob | URL | Uint8Array | string;
/** Records under other names than those of a `RatingRecord` are inferred as a file's columns are. */
type AnyRecord = RatingRecord | Record<string, unknown>;
type Streamed = Uint8Array | string | AnyRecord | readonly AnyRecord[];
type OneSource =
  | FileSource
  | ReadableStream<Streamed>
  | AsyncIterable<Streamed>
  | RatingColumns
  | readonly AnyRecord[]
  | Ratings;
export type RatingsSource = OneSource | readonly (OneSource | AnyRecord)[];

export type ColumnRole = (typeof COLUMN_ROLES)[number];
export type Layout = (typeof LAYOUTS)[number];

/** An option that is absent is inferred from the data. */
export interface ReadOptions extends CallOptions {
  /** Each by header name, or by position counted from 1. `null` says that there is no such column. */
  columns?: { [Role in ColumnRole]?: string | number | null };
  /** One rating per row, a grid of users by items, one user per row, or one basket per row. */
  layout?: Layout;
  /** The column separator of a text file. */
  delimiter?: string;
  /** Of text with no byte-order mark, such as `'shift_jis'`. By default UTF-8, or else Windows-1252. */
  encoding?: string;
  /** Whether the first row holds column names. */
  header?: boolean;
  /** Whether the values are ratings, counts, or only events. */
  kind?: Kind;
  /** The value that means "not rated". */
  missing?: number | string;
  /** The rating that means "had but not rated", or `false` if every value is a rating. */
  unrated?: number | false;
  /** The weight of each event type, over the defaults. A purchase is 1, and 0 leaves the type out. */
  eventWeights?: Record<string, number>;
  /** Items to leave out, by id or by name. */
  ignoreItems?: readonly Id[];
  /** The k-core: removes users with fewer distinct items, repeatedly until this and `minItemRatings` both hold. */
  minUserRatings?: number;
  /** The k-core: removes items with fewer distinct users, the catalog's unrated items included. */
  minItemRatings?: number;
}

export interface Summary {
  /** These three count the rows that have a user. */
  users: number;
  items: number;
  ratings: number;
  min: number;
  max: number;
  skipped: number;
  duplicates: number;
  /** Orders with no customer. They are learned from, and are not users. */
  guestOrders: number;
  /** How many of `ratings` say "had but not rated". `min` leaves them out. */
  unrated: number;
  /** How many items the catalog files list, had or not. */
  catalogItems: number;
  kind: Kind;
  notes: string[];
  /** The same notes, with their codes and remedies as data. */
  codedNotes: Note[];
}

/** How one file was read. An error that rejects a table carries one as its `details`. */
export interface FileReport {
  name: string;
  use: 'ratings' | 'titles' | 'links' | 'ignored';
  layout: Layout;
  delimiter?: string;
  header: boolean;
  /** Each column's name (empty without a header) and what it was taken for. */
  columns: { name: string; role?: ColumnRole | keyof Omit<Item, 'item' | 'attributes'> }[];
  /** The first rows below the header. */
  preview: string[][];
  /** Rows that were skipped or merged, by reason, with the first line numbers. */
  problems: { action: 'skipped' | 'merged'; reason: string; count: number; lines: number[] }[];
}

export interface RatedItem extends Item {
  rating?: number;
}

/** The shape of the data, small enough to chart at any size. */
export interface Profile {
  /** The long tail: how many ratings the item at each of up to 200 ranks has. */
  longTail: { rank: number; ratings: number }[];
  /** How many users have between `from` and `to` ratings, both included. */
  ratingsPerUser: { from: number; to: number; users: number }[];
  /** How often each value occurs; a continuous scale is binned. Empty for events. */
  values: { value: number; ratings: number }[];
  /** Most items first. */
  categories: { category: string; items: number }[];
  /** The catalog's columns that rules can name. */
  attributes: { name: string; type: 'text' | 'categories' | 'number' | 'flag' }[];
  /** The ids of the catalog's items that nobody has had: the first 20,000. */
  newItems: string[];
  hasTimes: boolean;
  /** Whether it is known, by times or by a sequence, what each user had last. */
  hasOrder: boolean;
  hasTitles: boolean;
}

/** One user's export from another site, matched against loaded data. */
export interface MatchedExport {
  site: 'Letterboxd' | 'IMDb' | 'Goodreads';
  /** Ready for `recommendFor`: a low rating has `liked: false`, and so has what was had but `unrated`. */
  history: readonly (Item & { liked: boolean; unrated?: boolean })[];
  /** The titles that the data does not hold. */
  unmatched: string[];
}

export interface SearchOptions extends CallOptions {
  /** The maximum number of results. Default 20. */
  count?: number;
}

export interface Ratings {
  readonly summary: Summary;
  readonly files: FileReport[];
  /**
   * Users whose id contains `text`, best match first.
   * @param text Empty for the first users.
   * @param options The number of results.
   */
  findUsers(text: string, options?: SearchOptions): Promise<{ user: string; ratings: number }[]>;
  /**
   * The next user, with shorter ids first. After the last comes the first.
   * @param user The current user's id.
   */
  nextUser(user: Id): Promise<{ user: string; ratings: number }>;
  /**
   * Items whose title, id, categories, author or the like contain the words of `text`, best match first.
   * @param text Empty for the most rated items.
   * @param options The number of results.
   */
  findItems(text: string, options?: SearchOptions): Promise<(Item & { ratings: number })[]>;
  /**
   * A user's items, highest rating first.
   * @param user The user's id.
   * @param options `count` defaults to all.
   */
  history(user: Id, options?: SearchOptions): Promise<RatedItem[]>;
  /** Distributions of the data, and the catalog's attributes. */
  profile(): Promise<Profile>;
  /**
   * Reads a Letterboxd, IMDb or Goodreads export as a visitor's history over this data's items.
   * @param files The export: an archive or its CSV files.
   */
  matchExport(files: FileSource | readonly FileSource[]): Promise<MatchedExport>;
  /**
   * The log as columns, grouped by user, with guest orders last. Returned purchases and skipped rows are not in it.
   * To read the columns back, pass `summary.kind` as `kind`, and the original `eventWeights`.
   * @param options Cancellation, progress and threads.
   */
  exportEvents(options?: CallOptions): Promise<EventColumns>;
  /** Frees the data's memory in the worker, once no model shares it. */
  dispose(): Promise<void>;
}
