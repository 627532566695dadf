/** File reports, and the errors that carry one. */
import { CATALOG_FIELDS } from '../../data/dataset.ts';
import { CovarecError, quoteText } from '../../errors.ts';
import { createNote, type Remedy } from '../../notes.ts';
import { COLUMN_ROLES } from '../../roles.ts';
import type { FileReport, Layout } from '../../types/ratings.ts';
import { createNotRatingsError } from '../formats/table.ts';
import type { Frame } from './frame.ts';
import type { Roles } from './table-schema.ts';

const MAX_PREVIEW = { rows: 8, columns: 200, characters: 200 };

const truncateRow = (cells: string[]): string[] =>
  cells.slice(0, MAX_PREVIEW.columns).map((cell) => cell.slice(0, MAX_PREVIEW.characters));

export function createFileReport(
  frame: Frame,
  use: FileReport['use'],
  roles: Roles = {},
  layout: Layout = 'rows',
): FileReport {
  const { name, delimiter } = frame.table;
  const columns = truncateRow(frame.names).map((name, column) => {
    const role = [...COLUMN_ROLES, ...CATALOG_FIELDS].find((role) => roles[role] === column);
    return role ? { name, role } : { name };
  });
  const preview = frame.rows.slice(0, MAX_PREVIEW.rows).map(truncateRow);
  const header = frame.hasHeader;
  return { name, use, layout, ...(delimiter && { delimiter }), header, columns, preview, problems: [] };
}

/** Identifies `column` in a message. */
export const formatColumn = ({ names }: Frame, column: number): string =>
  names[column] ? quoteText(names[column]) : `column ${column + 1}`;

/** With no `suggestions`, the error asks for the `columns` option. */
export function createAmbiguityError(
  frame: Frame,
  roles: Roles,
  code: string,
  cause: string,
  suggestions: Remedy[] = [],
): CovarecError {
  const file = frame.table.name;
  const remedies: Remedy[] = suggestions.length > 0 ? suggestions : [{ ask: 'columns' }];
  const ambiguity = createNote(code, `In ${quoteText(file)}, ${cause}.`, { file, remedies });
  const report = createFileReport(frame, 'ratings', roles);
  return new CovarecError('AMBIGUOUS_FILE', ambiguity.message, report, ambiguity);
}

export function createSingleUserError(frame: Frame, predicate: string, roles: Roles = {}): CovarecError {
  const file = frame.table.name;
  const message = `${quoteText(file)} ${predicate}. Recommending needs the ratings of other users too: load those first, then match this file against them.`;
  const report = createFileReport(frame, 'ratings', roles);
  return new CovarecError('ONE_PERSON', message, report, createNote('ONE_PERSON', message, { file }));
}

export function createCatalogOnlyError(frame: Frame, roles: Roles): CovarecError {
  const file = frame.table.name;
  const { code, message } = createNotRatingsError(
    file,
    'has one row for each item (titles or totals) and no users',
  );
  const report = createFileReport(frame, 'titles', roles);
  return new CovarecError(code, message, report, createNote('CATALOG_ALONE', message, { file }));
}
