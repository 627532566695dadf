import type { ReadOptions } from '../../types/ratings.ts';
import { isMissingValue, parseNumber } from '../cells/values.ts';
import { findColumn, hasMeaning, isKnownName } from '../column-names/match.ts';
import { computeColumnStats, type Frame } from './frame.ts';
import { createAmbiguityError } from './report.ts';

interface GridStats {
  cellCount: number;
  zeroCount: number;
  textCount: number;
  min: number;
  max: number;
  /** Whether several columns have both values and missing cells, or most cells are zero. */
  isSparse: boolean;
}

/** Statistics of the sample's cells from `firstColumn` on. */
export function computeGridStats(
  frame: Frame,
  firstColumn: number,
  missing: ReadOptions['missing'],
): GridStats {
  const columnCount = frame.names.length;
  const stats = { cellCount: 0, zeroCount: 0, textCount: 0, min: Infinity, max: -Infinity };
  const [columnsWithGaps, columnsWithValues] = [new Set<number>(), new Set<number>()];
  const missingNumber = parseNumber(String(missing));
  for (const row of frame.rows.slice(0, Math.ceil(100_000 / columnCount))) {
    for (let column = firstColumn; column < columnCount; column++, stats.cellCount++) {
      const cell = row[column] ?? '';
      const value = cell ? parseNumber(cell) : NaN;
      if (value === 0) stats.zeroCount++;
      if (
        value === missingNumber ||
        cell === missing ||
        !cell ||
        (Number.isNaN(value) && isMissingValue(cell))
      )
        columnsWithGaps.add(column);
      else if (Number.isNaN(value)) stats.textCount++;
      else {
        columnsWithValues.add(column);
        stats.min = Math.min(stats.min, value);
        stats.max = Math.max(stats.max, value);
      }
    }
  }
  const sparseColumns = [...columnsWithGaps].filter((column) => columnsWithValues.has(column));
  return { ...stats, isSparse: sparseColumns.length > 1 || stats.zeroCount > stats.cellCount / 2 };
}

/** Whether a table has one user per row and one item per column, or the transpose. Throws if that is ambiguous. */
export function isGrid(frame: Frame, { layout, columns, missing }: ReadOptions): boolean {
  if (layout) return layout === 'grid';
  const { names, rows, hasHeader } = frame;
  if (names.length < 3 || (columns?.user && columns.item)) return false;
  const labels = names.slice(1, 200).filter(Boolean);
  // A few known names are tolerated, because one of many items may be called "Time".
  const knownCount = labels.filter((name) => isKnownName(name) || hasMeaning(name, 'total')).length;
  if (knownCount > labels.length / 10 || findColumn(labels.slice(0, 2), 'rating') !== undefined) return false;
  const { cellCount, textCount, isSparse, min, max } = computeGridStats(frame, 1, missing);
  if (textCount > cellCount / 20 + Number(isSparse) || min > max) return false;
  const isRatingScale = Math.max(max, -min) <= (names.length > 5 ? 100 : 10);
  const rejectTable = (cause: string): never => {
    throw createAmbiguityError(frame, {}, 'MAYBE_GRID', cause, [
      { when: 'it is a grid', options: { layout: 'grid' }, ask: 'missing' },
      { when: 'not', ask: 'columns' },
    ]);
  };
  if (!hasHeader && names.length > 4 && (isSparse || isRatingScale))
    rejectTable(`${names.length} columns of numbers with no header look like a grid`);
  if (!hasHeader) return false;
  const { distinctCount, cells, isRowCounter } = computeColumnStats(rows, 0);
  if (distinctCount < cells.length * 0.8) return false;
  if (isSparse) return true;
  if (!isRatingScale || hasMeaning(names[0], 'item')) return false;
  if (isRowCounter && !names[0] && names.length < 6)
    rejectTable('the numbers could be a grid or numbered rows');
  return names.length > 3 || !names[0];
}
