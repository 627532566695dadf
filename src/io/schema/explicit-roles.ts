/** Resolves the `columns` option. */
import { normalizeName } from '../../data/names.ts';
import { CovarecError, quoteText } from '../../errors.ts';
import type { ColumnRole, ReadOptions } from '../../types/ratings.ts';
import type { Frame } from './frame.ts';
import { createFileReport, formatColumn } from './report.ts';
import type { Roles } from './table-schema.ts';

/** The index of the column that `reference` selects by exact name, normalized name or position from 1. Otherwise -1. */
export function resolveColumn(names: string[], reference: string | number): number {
  if (typeof reference === 'string') {
    const normalized = normalizeName(reference);
    let column = names.indexOf(reference);
    if (column < 0 && normalized) column = names.findIndex((name) => normalizeName(name) === normalized);
    if (column >= 0 || !/^\d+$/.test(reference)) return column;
  }
  return Number(reference) <= names.length ? Number(reference) - 1 : -1;
}

export function resolveExplicitRoles(frame: Frame, columns: ReadOptions['columns'] = {}): Roles {
  const { names, hasHeader, table } = frame;
  const roles: Roles = {};
  const rejectOption = (message: string): never => {
    throw new CovarecError('BAD_OPTION', message, createFileReport(frame, 'ratings', roles));
  };
  for (const [role, reference] of Object.entries(columns)) {
    if (reference === undefined || reference === null) continue;
    const column = resolveColumn(names, reference);
    if (column < 0) {
      const choices = hasHeader ? names.slice(0, 12).map(quoteText).join(', ') : `1 to ${names.length}`;
      rejectOption(
        `${quoteText(table.name)} has no column ${quoteText(reference)} for the ${role}. Choose from ${choices}.`,
      );
    }
    const [otherRole] = Object.entries(roles).find(([, assigned]) => assigned === column) ?? [];
    if (otherRole)
      rejectOption(
        `The option "columns" assigns ${formatColumn(frame, column)} to both ${otherRole} and ${role}. Use a different column for each role.`,
      );
    roles[role as ColumnRole] = column;
  }
  return roles;
}
