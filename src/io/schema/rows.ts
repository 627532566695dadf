/** Infers the schema of a table with one interaction per row: the best candidate, unless it is ambiguous. */
import { CovarecError } from '../../errors.ts';
import { createNote, type Note, type Remedy } from '../../notes.ts';
import { COLUMN_ROLES } from '../../roles.ts';
import type { Kind } from '../../types/common.ts';
import type { ColumnRole, ReadOptions } from '../../types/ratings.ts';
import { isListedName } from '../column-names/match.ts';
import { detectStatistics, findAmbiguity, suggestColumns } from './ambiguity.ts';
import { rankCandidates, type Candidate } from './candidates.ts';
import { isCatalogSample } from './catalog.ts';
import { resolveExplicitRoles } from './explicit-roles.ts';
import type { Frame } from './frame.ts';
import { createAmbiguityError, createCatalogOnlyError, createFileReport } from './report.ts';
import { createSingleUserError, formatColumn } from './report.ts';
import { scoreEvent, scoreLineType, scoreTime, scoreTitle } from './role-scores.ts';
import { Sample, type SampleColumn } from './sample.ts';
import { createTableSchema, type InferredTable, type Roles, type TableSchema } from './table-schema.ts';

/** The candidate's roles, and for each remaining role the unassigned column that scores highest. */
function assignRoles(sample: Sample, { user, item, order, rating }: Candidate, options: ReadOptions): Roles {
  const { columns = {} } = options;
  const roles = resolveExplicitRoles(sample.frame, columns);
  for (const [role, column] of Object.entries({ user, item, order, rating }))
    if (column) roles[role as ColumnRole] = column.index;
  const assignBest = (role: keyof Roles, scoreColumn: (column: SampleColumn) => number | undefined): void => {
    if (roles[role] !== undefined || columns[role as ColumnRole] === null) return;
    const assigned = Object.values(roles);
    const scores = sample.columns.map(
      (column) => (!assigned.includes(column.index) && scoreColumn(column)) || 0,
    );
    if (scores.some(Boolean)) roles[role] = scores.indexOf(Math.max(...scores));
  };
  assignBest('time', scoreTime);
  assignBest('lineType', scoreLineType);
  // An event type weights a count, and has no meaning for a rating.
  if (!rating || rating.scoreName('count') || options.kind === 'counts') assignBest('event', scoreEvent);
  // Without orders, a column called "status" may describe a show or a listing.
  assignBest('status', (column) =>
    order || isListedName(column.name, 'orderStatus') ? column.scoreName('status') : 0,
  );
  if (order) assignBest('parentLine', (column) => (column.fillRate < 1 ? column.scoreName('parentLine') : 0));
  assignBest('title', (column) => scoreTitle(sample, column, item));
  for (const field of ['category', 'url', 'image'] as const)
    assignBest(field, (column) => column.scoreName(field));
  return roles;
}

/** Whether only an order's first line has its key: no key repeats, and no row without one has a customer. */
function detectFillDown({ user, order }: Candidate, { event }: Roles): boolean {
  if (!order || event !== undefined || order.fillRate === 1 || order.codes[0] < 0) return false;
  return (
    order.values.length === order.filledCount &&
    order.codes.every((code, row) => code >= 0 || !user || user.codes[row] < 0)
  );
}

function inferKind({ rating, order }: Candidate, { event }: Roles): Kind | undefined {
  if (!rating) return event === undefined ? 'events' : undefined;
  if (event !== undefined || rating.scoreName('count')) return 'counts';
  if (rating.scoreName('rating')) return 'ratings';
  return order ? 'counts' : undefined;
}

function createRolesNote(frame: Frame, { roles, kind }: TableSchema, hasNamedKeys: boolean): Note {
  const assignments = COLUMN_ROLES.flatMap((role) => {
    const label = role === 'rating' && kind === 'counts' ? 'count' : role;
    return roles[role] === undefined ? [] : `${formatColumn(frame, roles[role])} as the ${label}`;
  }).join(', ');
  return hasNamedKeys
    ? createNote('COLUMNS', `Took ${assignments}.`)
    : createNote('GUESSED_COLUMNS', `Took ${assignments}, going by their order.`);
}

/** The highest-scoring roles, even if they are ambiguous. */
export function guessRoles(frame: Frame, options: ReadOptions): Roles | undefined {
  const sample = new Sample(frame);
  const [best] = rankCandidates(sample, options);
  return best && assignRoles(sample, best, options);
}

export function inferRowSchema(frame: Frame, options: ReadOptions): InferredTable {
  const { columns = {} } = options;
  const sample = new Sample(frame);
  const candidates = rankCandidates(sample, options);
  const best = candidates.at(0);
  const roles = best ? assignRoles(sample, best, options) : resolveExplicitRoles(frame, columns);
  if (columns.item === null || (columns.user === null && !best))
    throw new CovarecError(
      'BAD_OPTION',
      'Rows need an item column, and a user or an order column. Name them in "columns", or omit them to infer them.',
      createFileReport(frame, 'ratings', roles),
    );
  if (!columns.user && !columns.item && !columns.order && isCatalogSample(sample, best)) {
    const hasColumn = (meaning: 'rating' | 'personalExport'): boolean =>
      sample.columns.some((column) => column.scoreName(meaning));
    if (hasColumn('rating') && hasColumn('personalExport'))
      throw createSingleUserError(frame, "holds one person's ratings");
    throw createCatalogOnlyError(frame, best?.item.scoreName('item') ? { item: roles.item } : {});
  }
  function rejectTable(code: string, cause: string, suggestions?: Remedy[]): never {
    throw createAmbiguityError(frame, roles, code, cause, suggestions);
  }
  if (!best) rejectTable('NOT_CHOICES', 'no two columns look like user and item ids');
  if (frame.hasExtraCells && !columns.rating && !sample.getColumn(frame.names.length - 1).stats.isTemporal)
    rejectTable(
      'UNCLEAR_COLUMNS',
      'the rows have more cells than the header, possibly because of decimal commas',
    );
  const statisticsCause = detectStatistics(sample, best);
  if (statisticsCause) rejectTable('NOT_CHOICES', statisticsCause);
  const ambiguity = findAmbiguity(sample, candidates, Object.values(roles));
  if (ambiguity) rejectTable('UNCLEAR_COLUMNS', ambiguity, suggestColumns(sample, candidates, options));
  if (!best.rating && options.kind === 'ratings')
    rejectTable('UNCLEAR_COLUMNS', 'no column holds ratings, although "kind" is "ratings"');

  const kind = options.kind ?? inferKind(best, roles);
  const schema = createTableSchema(frame, {
    layout: 'rows',
    roles,
    kind,
    fillsOrderDown: detectFillDown(best, roles),
  });
  const hasNamedKeys = best.guessedRoles.every((role) => role === 'rating');
  const notes = [createRolesNote(frame, schema, hasNamedKeys)];
  if (kind === 'events' && !options.kind)
    notes.push(createNote('EVENTS', 'No column holds ratings, so each row is an event.'));
  const hasExplicitKeys = columns.item && (columns.user || columns.order);
  const suggestAlternatives = hasExplicitKeys
    ? undefined
    : () => suggestColumns(sample, candidates, options, 1);
  return { frame, schema, hasNamedKeys, notes, suggestAlternatives };
}
