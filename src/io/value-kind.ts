/** Determines whether the values of all sources are ratings, counts or events. */
import { CovarecError } from '../errors.ts';
import { createNote } from '../notes.ts';
import type { Kind } from '../types/common.ts';
import type { ReadOptions } from '../types/ratings.ts';
import { createAmbiguityError } from './schema/report.ts';
import type { InferredTable } from './schema/table-schema.ts';

/** The kind that the sources declare, if any. Events mix with counts, as a count of 1, but never with ratings. */
export function resolveDeclaredKind(
  tables: InferredTable[],
  earlierKinds: Kind[],
  options: ReadOptions,
): Kind | undefined {
  if (options.kind) return options.kind;
  // The `rating` field of records takes the kind of the other sources.
  const isFlexible = ({ frame, schema }: InferredTable): boolean =>
    schema.kind === 'ratings' && Boolean(frame.table.hasDeclaredRoles);
  const kinds = new Set([
    ...earlierKinds,
    ...tables.flatMap((table) => (isFlexible(table) ? [] : table.schema.kind)),
  ]);
  const hasEventWeights = tables.some(({ schema }) => !schema.kind && schema.roles.event !== undefined);
  if (kinds.has('counts') || (hasEventWeights && kinds.has('events'))) kinds.add('counts').delete('events');
  else if (tables.some(isFlexible)) kinds.add('ratings');
  if (hasEventWeights && kinds.has('ratings')) kinds.add('counts');
  const [kind, otherKind] = [...kinds].filter(Boolean);
  if (!otherKind) return kind;
  const remedies = [{ when: 'the values do not matter', options: { kind: 'events' } }];
  const table = tables.find(({ schema }) => schema.kind === otherKind) ?? tables.at(0);
  const cause = `the values are ${otherKind}, while another source holds ${kind}`;
  if (table) throw createAmbiguityError(table.frame, table.schema.roles, 'MIXED_KINDS', cause, remedies);
  const conflict = createNote('MIXED_KINDS', `The earlier ratings hold both ${kind} and ${otherKind}.`, {
    remedies,
  });
  throw new CovarecError('UNSUITABLE_DATA', conflict.message, undefined, conflict);
}

/**
 * For tables that declare no kind. Non-negative integers that exceed 100 are counts. A constant value, or a constant
 * event weight, carries no information, so the rows are events.
 */
export function inferKindFromValues(
  tables: InferredTable[],
  distinctValues: number[],
  rowCount: number,
): Kind {
  const hasEventWeights = tables.some(({ schema }) => schema.roles.event !== undefined);
  if (distinctValues.length === 1 && (hasEventWeights ? distinctValues[0] > 0 : rowCount > 3))
    return 'events';
  const areIntegers = distinctValues.every((value) => Number.isInteger(value) && value >= 0);
  return hasEventWeights || (areIntegers && distinctValues.some((value) => value > 100))
    ? 'counts'
    : 'ratings';
}
