/** The element's settings. Each is a property and an attribute, and either may be given as text. */
import { CovarecError, type History, type Id, type ListQuery, type RuleOptions } from '../serving.ts';

type RuleSettings = { [Name in keyof RuleOptions]: RuleOptions[Name] | string };

export interface ListSettings extends RuleSettings {
  /** The URL of a model file. */
  model?: string;
  /** The URL of today's products, as CSV or JSON. */
  catalog?: string;
  /** The visitor's items, oldest first. Without any, the list is of popular items. */
  history?: History | string;
  /** Keeps the visitor's history on their device. A name keeps it apart from others on the same site. */
  remember?: boolean | string;
  /** Lists the items most like this one instead. */
  similarTo?: Id;
  /** Lists what completes this cart, or goes with this one item, instead. */
  boughtTogether?: readonly Id[] | string;
  /** Lists what sells now instead. */
  trending?: boolean | string;
  /** The length of the list. Default 10. */
  count?: number | string;
  /** Items to leave out. */
  exclude?: readonly Id[] | string;
  /** The only items to choose from. Default: all. */
  only?: readonly Id[] | string;
  /** Only items in this category, or in any of these. */
  category?: readonly string[] | string;
  /** Also lists the history's own items, for repeat purchases. Default false. */
  includeSeen?: boolean | string;
  /** 1 steers a history's list away from popular items. Default 0. */
  penalizedShare?: number | string;
  /** A copy of the package's `element-worker.js`, for pages whose security policy forbids `blob:` workers. */
  workerUrl?: string;
}

interface Syntax {
  /** Parses an attribute. Text that has no other meaning stays text. */
  parse(text: string): unknown;
  /** An example, where the value must be JSON. */
  example?: string;
}

/** Templates write an empty attribute where they have no value. */
const TEXT: Syntax = { parse: (text) => text || undefined };

const FLAG: Syntax = { parse: (text) => text !== 'false' };

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return TEXT.parse(text);
  }
}

const createJsonSyntax = (example: string): Syntax => ({ parse: parseJson, example });
const LIST = createJsonSyntax('["a", "b"]');

const SYNTAX: Record<keyof ListSettings, Syntax> = {
  model: TEXT,
  catalog: TEXT,
  history: LIST,
  remember: { parse: (text) => (/^(true|false|)$/.test(text) ? FLAG.parse(text) : text) },
  similarTo: TEXT,
  boughtTogether: { ...LIST, parse: (text) => (/^\s*(\[|$)/.test(text) ? parseJson(text) : [text]) },
  trending: FLAG,
  count: createJsonSyntax('5'),
  exclude: LIST,
  only: LIST,
  category: { parse: (text) => (text.startsWith('[') ? parseJson(text) : TEXT.parse(text)) },
  where: createJsonSyntax('{"in_stock": true}'),
  maxPer: createJsonSyntax('{"category": 2}'),
  boost: createJsonSyntax('{"where": {"brand": "Ours"}, "by": 2}'),
  pin: LIST,
  diversity: createJsonSyntax('0.3'),
  collapseVariants: FLAG,
  includeSeen: FLAG,
  penalizedShare: createJsonSyntax('1'),
  workerUrl: TEXT,
};

export const SETTINGS = Object.keys(SYNTAX) as (keyof ListSettings)[];

export const toAttributeName = (name: string): string => name.replace(/[A-Z]/g, '-$&').toLowerCase();

/** What a property holds once it, or its attribute, is given this value. */
export const parseSetting = (name: keyof ListSettings, value: unknown): unknown =>
  typeof value === 'string' ? SYNTAX[name].parse(value) : (value ?? undefined);

/** Equal for equal settings. Those that JSON cannot hold are keyed by the error, which `buildQuery` then reports. */
export function computeQueryKey(settings: ListSettings, remembered: History): string {
  try {
    return JSON.stringify([SETTINGS.map((name) => settings[name]), remembered]);
  } catch (error) {
    return String(error);
  }
}

/** Validates only the syntax: the worker validates the values. */
export function buildQuery(settings: ListSettings, remembered: History): ListQuery {
  for (const name of SETTINGS) {
    const { example } = SYNTAX[name];
    const value = settings[name];
    const isInvalid = example === LIST.example ? !Array.isArray(value ?? []) : typeof value === 'string';
    if (example && isInvalid)
      throw new CovarecError('BAD_OPTION', `${toAttributeName(name)} must be JSON, such as ${example}.`);
  }
  const { model, catalog, workerUrl, remember, ...querySettings } = settings;
  const {
    trending,
    boughtTogether,
    similarTo,
    history = [],
    includeSeen,
    penalizedShare,
    ...filters
  } = querySettings;
  const query = {
    trending: Boolean(trending),
    boughtTogether,
    similarTo,
    history: [...history, ...remembered],
    filters,
    personal: { includeSeen: Boolean(includeSeen), penalizedShare },
  };
  // Through JSON, because a framework's reactive list cannot be sent to a worker.
  return JSON.parse(JSON.stringify(query));
}
