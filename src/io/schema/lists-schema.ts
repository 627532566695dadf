import { createNote } from '../../notes.ts';
import type { Layout } from '../../types/ratings.ts';
import { computeColumnStats, type Frame } from './frame.ts';
import { createAmbiguityError } from './report.ts';
import { computeFraction } from './sample.ts';
import { createTableSchema, type InferredTable } from './table-schema.ts';

/** A user has one row, whereas an item may start many baskets and also occurs inside others. */
function inferListLayout(frame: Frame): Layout {
  const { distinctCount, isNumeric, numbers, cells } = computeColumnStats(frame.rows, 0);
  if (distinctCount < frame.rows.length * 0.95) return 'baskets';
  const items = new Set(frame.rows.flatMap((row) => row.slice(1)));
  const isAscending = isNumeric && numbers.every((id, row) => row === 0 || id > numbers[row - 1]);
  if (isAscending || computeFraction(cells, (cell) => items.has(cell)) < 0.05) return 'lists';
  const cause = 'each row is a list, whose first cell could be a user or an item';
  throw createAmbiguityError(frame, {}, 'LISTS_OR_BASKETS', cause, [
    { when: 'it is a user', options: { layout: 'lists' } },
    { when: 'it is an item', options: { layout: 'baskets' } },
  ]);
}

export function inferListSchema(frame: Frame, layout = inferListLayout(frame)): InferredTable {
  const [roles, description] =
    layout === 'lists'
      ? [{ user: 0 }, "a user, followed by that user's items in order"]
      : [{}, 'a basket. The baskets are the users, numbered from 1'];
  const notes = [createNote('LAYOUT', `Read each row as ${description}.`, { layout })];
  return {
    frame,
    schema: createTableSchema(frame, { layout, roles, kind: 'events' }),
    hasNamedKeys: true,
    notes,
  };
}
