import { quoteText } from '../../errors.ts';
import { TimeParser } from '../cells/times.ts';
import { isComment, isMissingValue, isNumber, parseNumber } from '../cells/values.ts';
import { hasMeaning, isKnownName } from '../column-names/match.ts';
import { findModalWidth } from '../formats/delimiter.ts';
import type { Row, Table } from '../formats/table.ts';
import { createLimitError, LIMITS } from '../limits.ts';

/** A table with its header and its first data row located. */
export interface Frame {
  table: Table;
  hasHeader: boolean;
  /** One for each column. All are empty without a header. */
  names: string[];
  /** The number of the first line of data. */
  firstLine: number;
  /** The data rows of the sample. */
  rows: string[][];
  /** The number of non-blank lines above the table. */
  preambleLineCount: number;
  /** Whether most rows have more cells than the header. */
  hasExtraCells?: boolean;
}

export interface ColumnStats {
  /** The cells that are not missing. */
  cells: string[];
  numbers: number[];
  distinctCount: number;
  isNumeric: boolean;
  /** Whether the cells are dates, or numbers in the range of timestamps. */
  isTemporal: boolean;
  /** Whether the cells count the rows, from 0 or 1. */
  isRowCounter: boolean;
}

export function computeColumnStats(rows: string[][], column: number): ColumnStats {
  const cells = rows.map((row) => row[column] ?? '').filter((cell) => !isMissingValue(cell));
  const numbers = cells.map((cell) => parseNumber(cell)).filter((value) => !Number.isNaN(value));
  const timeParser = new TimeParser();
  const firstCells = cells.slice(0, 9);
  return {
    cells,
    numbers,
    distinctCount: new Set(cells).size,
    isNumeric: numbers.length > cells.length / 2,
    isTemporal: firstCells.filter((cell) => timeParser.parse(cell) > 1e8).length > firstCells.length / 2,
    isRowCounter:
      numbers.length === rows.length && numbers[0] <= 1 && numbers.every((n, row) => n === numbers[0] + row),
  };
}

/** The header is searched for within this many rows and columns. */
const HEADER_SEARCH = { rows: 40, columns: 30 };

const countFilled = (cells: string[]): number => cells.filter(Boolean).length;

/** The index of the row with the most known column names, or -1 if none has two. */
function findKnownHeader(rows: Row[]): number {
  const nameCounts = rows
    .slice(0, HEADER_SEARCH.rows)
    .map(({ cells }) => cells.slice(0, HEADER_SEARCH.columns))
    .map((cells) => (cells.some(isNumber) ? 0 : cells.filter(isKnownName).length));
  const maxCount = Math.max(...nameCounts);
  if (maxCount < 2) return -1;
  const index = nameCounts.indexOf(maxCount);
  // Below the first row, "player" and "game" may be ids. Later rows then repeat one of them.
  const repeatsOneName = ({ cells }: Row): boolean =>
    cells.filter((cell, column) => cell === rows[index].cells[column] && isKnownName(cell)).length === 1;
  return index > 0 && rows.slice(index + 1).some(repeatsOneName) ? -1 : index;
}

/** Whether `cells` differ from `dataRows` as column names would. */
function isDistinctHeader(cells: string[], dataRows: string[][]): boolean {
  const columns = cells
    .slice(0, HEADER_SEARCH.columns)
    .map((_, column) => computeColumnStats(dataRows, column));
  if (columns.some((stats, column) => !isNumber(cells[column]) && stats.cells.includes(cells[column])))
    return false;
  const typedCells = columns.flatMap((stats, column) =>
    stats.isNumeric || stats.isTemporal ? cells[column] : [],
  );
  if (typedCells.length > 0) {
    const timeParser = new TimeParser();
    const hasData = typedCells.some((cell) => isNumber(cell) || timeParser.parse(cell) > 0);
    return !hasData && !typedCells.every(isMissingValue);
  }
  if (cells.some(isKnownName)) return true;
  const isWord = (cell: string): boolean => !/\d/.test(cell) && !isMissingValue(cell);
  const hasCodeColumn = columns.some((stats) => stats.cells.length > 2 && !stats.cells.some(isWord));
  return hasCodeColumn && cells.every((cell) => !cell || isWord(cell));
}

/** A grid's header may be numeric like `dataRows`. It is then recognized by its corner cell or its larger numbers. */
function isGridHeader([corner, ...otherCells]: string[], dataRows: string[][]): boolean {
  const labels = otherCells.slice(0, HEADER_SEARCH.columns).filter(Boolean);
  if (labels.length < 2 || new Set(labels).size < labels.length) return false;
  // The default column labels of pandas.
  if (!corner && labels.every((label, column) => label === String(column))) return true;
  const columns = labels.map((_, column) => computeColumnStats(dataRows, column + 1));
  if (columns.some(({ cells, isNumeric }) => cells.length > 1 && !isNumeric)) return false;
  if (hasMeaning(corner, 'user', 'item')) return true;
  const sparseCount = columns.filter(({ cells }) => cells.length < dataRows.length).length;
  // A short row with an empty first cell is more likely data with a missing id.
  if (!corner && (sparseCount > 1 || labels.length > 3)) return true;
  const maxValue = Math.max(...columns.flatMap(({ numbers }) => numbers));
  const outOfRangeCount = labels.filter((label) => !(parseNumber(label) <= maxValue)).length;
  return labels.length > 3 && dataRows.length > 1 && maxValue <= 100 && outOfRangeCount > labels.length / 2;
}

/** Locates the header, or else the first data row, below any titles and comments. `hasHeader` overrides detection. */
export function findFrame(table: Table, hasHeader?: boolean): Frame {
  const { sample, name } = table;
  if (table.names) {
    const rows = sample.map((row) => row.cells);
    return { table, hasHeader: true, names: table.names, firstLine: 0, rows, preambleLineCount: 0 };
  }
  if (sample.some((row) => row.cells.length > LIMITS.columns))
    throw createLimitError(quoteText(name), LIMITS.columns, 'columns', 'Write one rating per row instead.');
  const width = findModalWidth(sample);
  const getDataRows = (start: number): string[][] =>
    sample.slice(start).flatMap(({ cells }) => (isComment(cells, width) ? [] : [cells]));
  const isTableRow = ({ cells }: Row): boolean =>
    cells.length >= Math.min(width, Math.max(3, width - 1)) &&
    countFilled(cells) > 1 &&
    !isComment(cells, width);
  const isHeader = (index: number): boolean => {
    if (index >= sample.length || !isTableRow(sample[index])) return false;
    const dataRows = getDataRows(index + 1).slice(0, 100);
    return isDistinctHeader(sample[index].cells, dataRows) || isGridHeader(sample[index].cells, dataRows);
  };

  let start = hasHeader === false ? -1 : findKnownHeader(sample);
  if (start >= 0) hasHeader = true;
  else {
    start = Math.max(0, sample.findIndex(isTableRow));
    hasHeader ??= isHeader(start);
    // Export metadata or column group labels may precede the header. They have fewer filled cells.
    for (let index = start + 1; hasHeader && index < 10 && isHeader(index); index++)
      if (countFilled(sample[index].cells.slice(1)) > countFilled(sample[start].cells.slice(1)))
        start = index;
  }

  const firstRow = sample.at(start);
  const rows = getDataRows(hasHeader ? start + 1 : start);
  const names = hasHeader && firstRow ? [...firstRow.cells] : [];
  if (names[0] === '#' && table.delimiter === ' ') names.shift();
  const isWider = hasHeader && width > names.length && rows.some((cells) => cells[width - 1]);
  // R writes no header cell for its column of row names.
  const hasRowNames =
    isWider &&
    width === names.length + 1 &&
    table.delimiter !== ',' &&
    computeColumnStats(rows, 0).distinctCount === rows.length &&
    computeColumnStats(rows, width - 1).isTemporal === hasMeaning(names[width - 2], 'time');
  if (hasRowNames) names.unshift('');
  while (names.length < width) names.push('');
  const firstLine = (firstRow?.line ?? 1) + Number(hasHeader);
  const hasExtraCells = isWider && !hasRowNames;
  return { table, hasHeader, names, firstLine, rows, preambleLineCount: start, hasExtraCells };
}
