/** Ids go in as strings or numbers, and come out as strings. */
export type Id = string | number;

/** What the numbers in a file mean: opinions, quantities, or nothing but "it happened". */
export type Kind = 'ratings' | 'counts' | 'events';

export interface Progress {
  /** What is being done, in plain words. */
  stage: string;
  /** How much of the whole call is done, from 0 to 1. It never falls. */
  fraction: number;
}

/** Accepted by every call that may take long. */
export interface CallOptions {
  /** Aborting rejects the call with the code CANCELED. */
  signal?: AbortSignal;
  /** Called as the work advances. An error that it throws rejects the call. */
  onProgress?: (progress: Progress) => void;
  /** The maximum number of threads. Default: all that were started. It never changes a result. */
  threads?: number;
}

/** An item, with whatever the titles file says of it. */
export interface Item {
  item: string;
  title?: string;
  /** One or more categories, separated by `|`. */
  category?: string;
  url?: string;
  image?: string;
  /** The catalog's other columns, by name. */
  attributes?: Record<string, string | number | boolean>;
}

export interface Recommendation extends Item {
  score: number;
}

export interface HistoryEntry {
  item: Id;
  /** On the scale of the training data. */
  rating?: number;
  /** `false` only excludes the item from the list. */
  liked?: boolean;
  /** A date, its ISO text, or seconds or milliseconds since 1970. Entries of one time are one order. */
  time?: Date | string | number;
  /** Its weight relative to the other entries. Default 1. */
  weight?: number;
  /** Such as `view`, `add_to_cart` or `purchase`. It has the same weight as in a file. */
  event?: string;
}

/** What a visitor has had, oldest first. */
export type History = readonly (Id | HistoryEntry)[];

export type OptionValue = number | string | boolean;

/** One option as its owner declares it: enough to build a flag, a control or a table from. */
export interface OptionInfo {
  type: 'integer' | 'number' | 'choice' | 'boolean' | 'structured';
  help: string;
  /** Absent where the default follows the data, or where there is none. */
  default?: OptionValue;
  min?: number;
  max?: number;
  choices?: readonly string[];
}

export interface MethodInfo {
  name: string;
  /** A name for people. */
  label: string;
  help: string;
  predictsRatings: boolean;
  options: Record<string, OptionInfo>;
  /** Sets of options that have a name, such as `paper`. */
  presets: Record<string, Record<string, OptionValue>>;
}

/** Every declared option. `train` holds those that all methods take. */
export interface OptionCatalog {
  methods: MethodInfo[];
  train: Record<string, OptionInfo>;
  list: Record<string, OptionInfo>;
  similar: Record<string, OptionInfo>;
  evaluate: Record<string, OptionInfo>;
}

export interface EngineStatus {
  /** The threads that are running, the worker's own included. */
  threads: number;
  /** The number of parsing tasks that the other threads have completed. */
  tasks: number;
  /** The size of the WebAssembly memory, which never shrinks, and how much of it is in use. */
  memoryBytes: number;
  usedBytes: number;
  /** Ratings and models that are not disposed of. */
  handles: number;
}

export interface EngineOptions {
  /** In a browser: the URL of the package's `worker.js`, for pages whose security policy forbids `blob:` workers. */
  workerUrl?: string | URL;
  /** The maximum number of threads to start. Default: one per core, up to 8. */
  threads?: number;
}
