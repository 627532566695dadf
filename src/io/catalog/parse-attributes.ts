/** Parses a catalog's columns, inferring each one's type from its hints and all of its cells. */
import { splitCategories, type Attribute } from '../../data/dataset.ts';
import { findMostFrequent, isMissingValue, parseNumber } from '../cells/values.ts';
import type { ColumnHints } from './column-hints.ts';

/** What an item's rows hold in one column: nothing, one cell, or several. */
export type Cells = string | string[] | undefined;

const FLAG =
  /^(?:(true|yes|y|1|1\.0|ja|oui|s[ií]|in[ _]?stock|available)|false|no|n|0|0\.0|nein|non|out[ _]?of[ _]?stock|sold[ _]?out|unavailable)$/i;
const CURRENCY = /^(?:[A-Z]{3}\s|[A-Z]{0,2}\p{Sc})\s?|\s?(?:\p{Sc}|%|\s[A-Z]{3}|kr\.?|zł|円|元)$|’/gu;
/** A column whose mean value has more characters than this is text. */
const MAX_CATEGORY_LENGTH = 40;

/** Undefined if `cell` is not a word for yes or no. */
export function parseFlag(cell: string): boolean | undefined {
  const match = FLAG.exec(cell);
  return match ? Boolean(match[1]) : undefined;
}

export function findModalCell(cells: Cells): string | undefined {
  if (!Array.isArray(cells)) return cells;
  const counts = new Map<string, number>();
  for (const cell of cells) counts.set(cell, (counts.get(cell) ?? 0) + 1);
  return findMostFrequent([...counts]);
}

/** Each item's categories from all its rows, joined by `|`. With `isList`, commas and semicolons separate them too. */
export function parseCategoryColumn({ isList }: ColumnHints, column: Cells[]): (string | undefined)[] {
  const normalizeSeparators = (cell: string): string => {
    // A Python or JSON list literal.
    if (/^\[(['"].*['"])?\]$/s.test(cell)) return cell.slice(2, -2).replace(/['"], *['"]/g, '|');
    return isList && !cell.includes('|') ? cell.replace(/[,;] */g, '|') : cell;
  };
  return column.map((cells) => {
    if (!Array.isArray(cells))
      return (cells && !isMissingValue(cells) && normalizeSeparators(cells)) || undefined;
    const lists = cells.filter((cell) => !isMissingValue(cell)).map(normalizeSeparators);
    return [...new Set(lists.flatMap(splitCategories))].sort().join('|') || undefined;
  });
}

/** Undefined for a column with no value. */
export function parseAttribute(hints: ColumnHints, column: Cells[]): Attribute | undefined {
  const { name, isList, isAmount } = hints;
  const cells = column.map(findModalCell).map((cell) => (cell && !isMissingValue(cell) ? cell : undefined));
  const nonEmpty = cells.filter((cell) => cell !== undefined);
  if (nonEmpty.length === 0) return undefined;

  if (!hints.isCode && !isList) {
    if (nonEmpty.every((cell) => FLAG.test(cell) && !(isAmount && /\d/.test(cell))))
      return { name, type: 'flag', values: cells.map((cell) => parseFlag(cell ?? '')) };
    // The comma of 1,299 is a thousands separator unless another cell has a decimal comma.
    const separator = nonEmpty.some((cell) => /\d,\d\d?(\D|$)/.test(cell)) ? '.' : ',';
    const values = cells.map((cell) => {
      if (!cell || /^0\d/.test(cell) || cell.length > 40) return undefined;
      const value = parseNumber(cell.replace(CURRENCY, ''), separator);
      return Number.isFinite(value) ? value : undefined;
    });
    const numberCount = values.filter((value) => value !== undefined).length;
    if (numberCount >= nonEmpty.length * (isAmount ? 0.5 : 0.98)) return { name, type: 'number', values };
  }
  const totalLength = nonEmpty.reduce((sum, cell) => sum + cell.length / splitCategories(cell).length, 0);
  const isText =
    hints.isProse ||
    nonEmpty.every((cell) => /^https?:/.test(cell)) ||
    (!isList && totalLength > MAX_CATEGORY_LENGTH * nonEmpty.length);
  return isText
    ? { name, type: 'text', values: cells }
    : { name, type: 'categories', values: parseCategoryColumn(hints, column) };
}
