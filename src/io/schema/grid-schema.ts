import { createNote } from '../../notes.ts';
import type { ReadOptions } from '../../types/ratings.ts';
import { hasMeaning } from '../column-names/match.ts';
import { resolveExplicitRoles } from './explicit-roles.ts';
import { computeColumnStats, type Frame } from './frame.ts';
import { computeGridStats } from './grid.ts';
import { createTableSchema, type InferredTable } from './table-schema.ts';

export function inferGridSchema(
  frame: Frame,
  { columns, missing, kind = 'ratings' }: ReadOptions,
): InferredTable {
  const { names, rows, hasHeader } = frame;
  const { user, item } = resolveExplicitRoles(frame, { user: columns?.user, item: columns?.item });
  // pandas writes the name of the column axis in the corner, and that of the row axis alone on the next line.
  const [firstCell, ...otherCells] = rows[0] ?? [''];
  const rowAxisName =
    hasMeaning(firstCell, 'user', 'item') && !otherCells.some(Boolean) ? firstCell : names[0];
  const isTransposed = user === undefined && (item !== undefined || hasMeaning(rowAxisName, 'item'));
  const axes = isTransposed ? 'items down and users' : 'users down and items';
  const notes = [createNote('LAYOUT', `Read as a grid, with ${axes} across.`, { layout: 'grid' })];

  let keyColumn = columns?.user === null && !isTransposed ? undefined : (user ?? item ?? 0);
  let firstValueColumn = keyColumn === undefined ? 0 : keyColumn + 1;
  if (!hasHeader && keyColumn === 0 && user === undefined && !isTransposed) {
    const { distinctCount, isNumeric, cells, numbers } = computeColumnStats(rows, 0);
    if (distinctCount < rows.length && (isNumeric || cells.length === 0)) {
      const { min, max } = computeGridStats(frame, 1, missing);
      const message = 'The first column was left out: it holds neither ids nor values like the others.';
      keyColumn = undefined;
      if (numbers.every((value) => value >= 2 * min - max && value <= 2 * max - min)) firstValueColumn = 0;
      else notes.push(createNote('FIRST_COLUMN_UNUSED', message));
    }
  }
  if (keyColumn === undefined) notes.push(createNote('USERS_NUMBERED', 'Users are numbered by row.'));

  const { zeroCount, cellCount } = computeGridStats(frame, firstValueColumn, missing);
  const zeroIsMissing = missing === undefined && zeroCount > cellCount / 2;
  if (zeroIsMissing)
    notes.push(createNote('ZEROS_MISSING', 'Zeros fill most of the grid, so they mean "not rated".'));
  else if (zeroCount > 0 && missing === undefined) {
    const remedies = [{ when: 'they mean "not rated"', options: { missing: 0 } }];
    notes.push(createNote('ZEROS_KEPT', 'Zeros were kept as ratings.', { remedies }));
  }
  const roles = isTransposed ? { item: keyColumn } : { user: keyColumn };
  const columnIds = hasHeader ? names : names.map((_, column) => String(column + 1));
  const grid = { firstValueColumn, zeroIsMissing, columnIds };
  return {
    frame,
    schema: createTableSchema(frame, { layout: 'grid', roles, kind, grid }),
    hasNamedKeys: false,
    notes,
  };
}
