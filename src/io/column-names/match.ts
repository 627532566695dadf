/** Matches column names against the vocabulary. */
import { normalizeName } from '../../data/names.ts';
import { NAME_LISTS, VOCABULARY } from './vocabulary.ts';

export type Meaning = keyof typeof VOCABULARY;

/** Inference ignores later columns, unless an option names one. */
export const MAX_INFERRED_COLUMNS = 300;

const patternCache = new Map<string, RegExp>();

function matchesPattern(spelling: string, source: string): boolean {
  if (!patternCache.has(source))
    patternCache.set(source, new RegExp(`^(${source.normalize('NFKD').replace(/\p{M}/gu, '')})$`));
  return patternCache.get(source)!.test(spelling);
}

/**
 * The normalized spellings of `name`, each with a score penalty: the full name, the name without a suffix as in
 * "Email (Billing)" or "user_id:token", and the end of a path such as "line_items.product_id" or "items.id".
 */
function listSpellings(name: string): [spelling: string, penalty: number][] {
  const spellings: [string, number][] = [[normalizeName(name), 0]];
  if (!/[.:/([]/.test(name)) return spellings;
  const path = name.slice(0, 200).replace(/:(token|float)(_seq)?$|(?<=\S) *[([].*/, '');
  const [key, parent] = path.split(/[.:/]/).map(normalizeName).filter(Boolean).reverse();
  if (key) spellings.push([key, parent ? 0.2 : 0.1]);
  if (parent) spellings.push([parent.replace(/s$/, '') + key, 0.1]);
  // "Product/Service" is two synonyms, not a path.
  if (parent && path.includes('/')) spellings.push([parent, 2]);
  return spellings;
}

/** The evidence that `name` has `meaning`, from 0 to 10. Only schema inference may compare scores. */
export function scoreName(name: string, meaning: Meaning): number {
  let bestScore = 0;
  for (const [spelling, penalty] of listSpellings(name))
    for (const [score, source] of Object.entries(VOCABULARY[meaning]))
      if (matchesPattern(spelling, source)) bestScore = Math.max(bestScore, Number(score) - penalty);
  return bestScore;
}

export const isListedName = (name: string, list: keyof typeof NAME_LISTS): boolean =>
  listSpellings(name).some(([spelling]) =>
    NAME_LISTS[list].some((source) => matchesPattern(spelling, source)),
  );

export const hasMeaning = (name: string, ...meanings: Meaning[]): boolean =>
  listSpellings(name).some(([spelling]) =>
    meanings.some((meaning) =>
      Object.values(VOCABULARY[meaning]).some((source) => matchesPattern(spelling, source)),
    ),
  );

export const isKnownName = (name: string): boolean =>
  /^\D/.test(name) &&
  !name.includes('@') &&
  hasMeaning(name, 'user', 'order', 'item', 'rating', 'count', 'time', 'title', 'category', 'year');

/** The index of the name that scores highest for `meaning`, among the columns that `isEligible` accepts. */
export function findColumn(
  names: string[],
  meaning: Meaning,
  isEligible: (column: number) => boolean = () => true,
): number | undefined {
  const scores = names
    .slice(0, MAX_INFERRED_COLUMNS)
    .map((name, column) => (isEligible(column) ? scoreName(name, meaning) : 0));
  return scores.some(Boolean) ? scores.indexOf(Math.max(...scores)) : undefined;
}

/** The site whose export of one user's ratings has the columns `names`. */
export function detectExportSite(names: string[]): 'Letterboxd' | 'IMDb' | 'Goodreads' | undefined {
  if (findColumn(names, 'user') !== undefined) return undefined;
  const normalized = new Set(names.slice(0, 50).map(normalizeName));
  if (normalized.has('letterboxduri')) return 'Letterboxd';
  if (normalized.has('const') && normalized.has('yourrating')) return 'IMDb';
  return normalized.has('bookid') && normalized.has('myrating') ? 'Goodreads' : undefined;
}

/** Whether data sets use `fileName` for a file beside their ratings, which may have the same shape as those. */
export const isAuxiliaryFile = (fileName: string): boolean =>
  /(^|[^a-z])(trust\w*|friends?|social|tags?|readme|licen[cs]e|users?)(\.\w+)*$/i.test(fileName);
