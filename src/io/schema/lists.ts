/** Recognizes tables whose rows are lists: one basket each, or a user followed by that user's items in order. */
import type { ReadOptions } from '../../types/ratings.ts';
import { isComment, isMissingId, isNumber } from '../cells/values.ts';
import { isKnownName } from '../column-names/match.ts';
import { computeColumnStats, type Frame } from './frame.ts';
import { computeFraction } from './sample.ts';

/** Matches "Item 1, Item 2, …", pandas' "0, 1, …" above text, and "user, items". */
function isListHeader(cells: string[], dataRows: string[][]): boolean {
  if (dataRows.some((row) => row.includes(cells.at(-1)!))) return false;
  const [previous, last] = cells.slice(-2).map((cell) => /^(\D*)(\d+)$/.exec(cell));
  if (previous && last && previous[1] === last[1] && +last[2] === +previous[2] + 1)
    return (
      dataRows.every((row) => row.length <= cells.length && !row.at(-1)!.startsWith(last[1] || '\n')) &&
      (last[1] !== '' || !isNumber(dataRows[0]?.at(-1) ?? '0'))
    );
  return cells.length <= 2 && cells.every(isKnownName);
}

/** Whether `rows` vary in length, and have values of one type in every column after the first. */
function areLists(rows: string[][]): boolean {
  const widths = new Set(rows.map((row) => row.length));
  const hasDominantWidth = [...widths].some(
    (width) => computeFraction(rows, (row) => row.length === width) > 0.9,
  );
  if (rows.length < 5 || hasDominantWidth || Math.max(...widths) < 3) return false;
  const cells = rows.flatMap((row) => row.slice(1, 50));
  // A grid has missing cells, and its rows repeat their values.
  const repeatsValues = (row: string[]): boolean =>
    row.length > 2 && new Set(row.slice(1)).size * 2 < row.length;
  if (computeFraction(cells, isMissingId) > 0.02 || computeFraction(rows, repeatsValues) > 0.1) return false;
  const [second, third] = [1, 2].map((column) => computeColumnStats(rows, column));
  const numberRate = computeFraction(cells, isNumber);
  if (second.isTemporal !== third.isTemporal || (numberRate > 0.2 && numberRate < 0.98)) return false;
  if (numberRate > 0.2) {
    // Ratings with optional trailing cells have few distinct widths, and a third column of low cardinality.
    const hasRatings = third.distinctCount * 3 < Math.min(second.distinctCount, third.cells.length);
    return widths.size > 3 && !hasRatings && cells.every((cell) => !/\d[.,]\d*[1-9]/.test(cell));
  }
  if (widths.size > 4 && computeFraction(cells, (cell) => /^\S*\d\S*$/.test(cell)) > 0.98) return true;
  // An item occurs in any column, unlike the fields of a table or the words of a few sentences.
  const leadingCells = new Set(rows.flatMap((row) => row.slice(0, 2)));
  const laterCells = rows.flatMap((row) => row.slice(2, 50));
  return computeFraction(laterCells, (cell) => leadingCells.has(cell)) > (widths.size > 4 ? 0.05 : 0.5);
}

/** The table of `frame` with its header and rows located as for lists, or undefined if its rows are not lists. */
export function findListFrame(
  frame: Frame,
  { layout, header, columns, kind }: ReadOptions,
): Frame | undefined {
  const { table } = frame;
  if (layout ? layout === 'rows' || layout === 'grid' : columns || table.names || (kind && kind !== 'events'))
    return undefined;
  const lines = table.sample.filter(({ cells }) => !isComment(cells, 1));
  const lists = lines
    .map(({ cells }) => cells.slice(0, cells.findLastIndex((cell) => !isMissingId(cell)) + 1))
    .filter((cells) => cells.length > 0);
  if (lists.length === 0) return undefined;
  const hasHeader = header ?? (!table.names && isListHeader(lists[0], lists.slice(1)));
  const rows = lists.slice(Number(hasHeader));
  const hasRoleHeader = !hasHeader && frame.hasHeader && frame.names.filter(isKnownName).length > 1;
  if (!layout && (hasRoleHeader || !areLists(rows))) return undefined;
  const width = Math.max(1, ...rows.slice(0, 8).map((cells) => cells.length));
  const names = Array.from({ length: width }, (_, column) => (hasHeader && lists[0][column]) || '');
  return {
    table,
    hasHeader,
    names,
    rows,
    firstLine: hasHeader ? lines[0].line + 1 : 0,
    preambleLineCount: 0,
  };
}
