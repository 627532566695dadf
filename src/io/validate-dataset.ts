/** Checks that an ingested data set is plausible as interactions between users and items. */
import type { Dataset } from '../data/dataset.ts';
import type { CovarecError } from '../errors.ts';
import { getRowLength, type Sparse } from '../linalg/matrix.ts';
import type { Remedy } from '../notes.ts';
import type { ReadOptions } from '../types/ratings.ts';
import { sumNumbers } from './file-notes.ts';
import type { IngestedTable } from './ingest/ingest-table.ts';
import { INTENTIONAL_SKIP_REASONS, NO_ITEM, NO_RATING, NOT_A_NUMBER } from './ingest/ingester.ts';
import { formatCount } from './limits.ts';
import { createAmbiguityError, createSingleUserError, formatColumn } from './schema/report.ts';

/** Below these counts, a check is inconclusive. */
const MIN_COUNT = { singleUserPairs: 3, pairs: 10, skippedRows: 20 };

function hasMultiEntryRow(matrix: Sparse): boolean {
  for (let row = 0; row < matrix.rows; row++) if (getRowLength(matrix, row) > 1) return true;
  return false;
}

/** The most frequent reason and its row count, if most rows were skipped. Intentional skips do not count. */
function findMainSkipReason(tables: IngestedTable[], { missing }: ReadOptions): [string, number] | undefined {
  const rowCounts = new Map<string, number>();
  for (const { problems, inferred } of tables) {
    for (const { action, reason, count } of problems.list) {
      const isExpected =
        INTENTIONAL_SKIP_REASONS.includes(reason) ||
        (reason === NO_RATING && missing !== undefined) ||
        (reason === NO_ITEM && inferred.schema.roles.event !== undefined);
      if (action === 'skipped' && !isExpected) rowCounts.set(reason, (rowCounts.get(reason) ?? 0) + count);
    }
  }
  const skippedCount = sumNumbers([...rowCounts.values()]);
  const stagedCount = sumNumbers(tables.map(({ stagedRowCount }) => stagedRowCount));
  if (skippedCount < MIN_COUNT.skippedRows || skippedCount <= stagedCount) return undefined;
  return [...rowCounts].sort(([, a], [, b]) => b - a)[0];
}

/** The error for an implausible data set. There is none if `options` sets the key columns or another layout. */
export function findDatasetAmbiguity(
  { items, matrix: { byUser, byItem } }: Dataset,
  tables: IngestedTable[],
  options: ReadOptions,
): CovarecError | undefined {
  const isExplicit = ({ inferred }: IngestedTable): boolean =>
    inferred.schema.layout === 'rows' ? !inferred.suggestAlternatives : Boolean(options.layout);
  if (tables.some(isExplicit)) return undefined;
  const { frame, schema, suggestAlternatives } = tables[0].inferred;
  const { roles } = schema;
  const pairCount = byUser.indices.length;
  const skipped = suggestAlternatives && findMainSkipReason(tables, options);
  if (!skipped && byUser.rows === 1 && pairCount >= MIN_COUNT.singleUserPairs)
    return createSingleUserError(frame, 'has only one user', roles);
  if (!suggestAlternatives) return undefined;

  // Explicit columns bypass these checks, so this suggestion always works.
  const columns = {
    ...options.columns,
    user: roles.user === undefined ? null : roles.user + 1,
    item: roles.item! + 1,
    ...(roles.order !== undefined && { order: roles.order + 1 }),
  };
  const override = tables.length === 1 ? [{ when: 'these are the right columns', options: { columns } }] : [];
  const createError = (code: string, cause: string, suggestions = suggestAlternatives()): CovarecError =>
    createAmbiguityError(frame, roles, code, cause, [...suggestions, ...override]);

  if (skipped) {
    const [reason, rowCount] = skipped;
    const cause = `most rows would be skipped, ${formatCount(rowCount)} of them for ${reason}`;
    const asEvents: Remedy[] = [{ when: 'each row counts, rated or not', options: { kind: 'events' } }];
    return createError(
      'MOST_ROWS_SKIPPED',
      cause,
      [NO_RATING, NOT_A_NUMBER].includes(reason) ? asEvents : undefined,
    );
  }
  if (pairCount < MIN_COUNT.pairs) return undefined;
  const [user, item] = [roles.user ?? roles.order!, roles.item!].map((column) => formatColumn(frame, column));
  if (items.length === 1) return createError('ONE_ITEM', `${item} has only one distinct item`);
  if (!hasMultiEntryRow(byItem))
    return createError('NOTHING_SHARED', `no two users in ${user} have the same item in ${item}`);
  if (!hasMultiEntryRow(byUser))
    return createError('NOTHING_SHARED', `no user in ${user} has two items in ${item}`);
  return undefined;
}
