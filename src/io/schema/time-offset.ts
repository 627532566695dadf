/** Infers the schema of a log whose time is a date plus an offset within the session, as in Diginetica. */
import { SECONDS_PER_DAY } from '../../data/events/timeline.ts';
import { createNote, type Note } from '../../notes.ts';
import type { ReadOptions } from '../../types/ratings.ts';
import { TimeParser } from '../cells/times.ts';
import { findColumn, isListedName } from '../column-names/match.ts';
import { resolveExplicitRoles } from './explicit-roles.ts';
import { computeColumnStats, type Frame } from './frame.ts';
import { formatColumn } from './report.ts';
import { inferRowSchema } from './rows.ts';
import type { InferredTable } from './table-schema.ts';

/** `frame` with `column` blank, so that inference assigns it no role. */
function blankColumn(frame: Frame, column: number): Frame {
  const blankCell = (cells: string[]): string[] => cells.map((cell, index) => (index === column ? '' : cell));
  return { ...frame, names: blankCell(frame.names), rows: frame.rows.map(blankCell) };
}

/** Whether the sampled times are dates with no time of day. */
function hasDatesOnly({ frame, schema }: InferredTable): boolean {
  const parser = new TimeParser(schema.timeEncoding);
  const times = frame.rows.map((cells) => parser.parse(cells[schema.roles.time ?? -1] ?? '')).filter(Boolean);
  return times.length > 0 && times.every((time) => time % SECONDS_PER_DAY === 0);
}

/** The session column, if the table has no other order key and `columns` sets neither the user nor the order. */
function findSessionColumn({ names }: Frame, { columns = {} }: ReadOptions): number | undefined {
  const column = findColumn(names, 'order');
  const isInferred = columns.user === undefined && columns.order === undefined;
  return isInferred && column !== undefined && isListedName(names[column], 'session') ? column : undefined;
}

function createOffsetNote(frame: Frame, { schema }: InferredTable, ignoredUserColumn?: number): Note {
  const [date, offset] = [schema.roles.time!, schema.roles.timeOffset!].map((column) =>
    formatColumn(frame, column),
  );
  const unit = schema.timeOffset!.unitsPerSecond === 1 ? 'seconds' : 'milliseconds';
  const finding = `Added ${offset}, in ${unit}, to the dates in ${date}, so each session keeps its sequence.`;
  if (ignoredUserColumn === undefined) return createNote('TIME_OFFSET', finding);
  const columns = { user: frame.names[ignoredUserColumn] };
  const remedies = [{ when: 'customers matter more than the sequence', options: { columns } }];
  const message = `${finding} Did not use ${formatColumn(frame, ignoredUserColumn)}.`;
  return createNote('TIME_OFFSET', message, { remedies });
}

/**
 * `offsetColumn` is named as a time offset. If its values or the time column contradict that, it is an ordinary column.
 * The sessions become the users, because the lines of a customer's order have no sequence.
 */
export function inferTimeOffsetSchema(
  frame: Frame,
  offsetColumn: number,
  options: ReadOptions,
): InferredTable {
  const hasExplicitRole = Object.values(resolveExplicitRoles(frame, options.columns)).includes(offsetColumn);
  if (hasExplicitRole || !computeColumnStats(frame.rows, offsetColumn).isNumeric)
    return inferRowSchema(frame, options);
  const sessionColumn = findSessionColumn(frame, options);
  const sessionKeys = sessionColumn === undefined ? undefined : { user: null, order: sessionColumn + 1 };
  const columns = { ...options.columns, ...sessionKeys };
  const inferred = inferRowSchema(blankColumn(frame, offsetColumn), { ...options, columns });
  if (!hasDatesOnly(inferred)) return inferRowSchema(frame, options);

  inferred.schema.roles.timeOffset = offsetColumn;
  // Milliseconds have no fraction, so a mark before three digits groups them.
  inferred.schema.timeOffset = isListedName(frame.names[offsetColumn], 'inSeconds')
    ? { unitsPerSecond: 1, thousandsSeparators: '' }
    : { unitsPerSecond: 1000, thousandsSeparators: ',.' };
  const note = createOffsetNote(frame, inferred, sessionKeys && findColumn(frame.names, 'user'));
  return { ...inferred, frame, notes: [...inferred.notes, note] };
}
