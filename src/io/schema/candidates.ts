/** Enumerates and scores joint assignments of the user, item, order and rating roles. */
import type { ColumnRole, ReadOptions } from '../../types/ratings.ts';
import { resolveExplicitRoles } from './explicit-roles.ts';
import { isAttribute, scoreItem, scoreItemName, scoreOrder, scoreRating } from './role-scores.ts';
import { scoreUser, scoreUserName, UNASSIGNED_SCORE } from './role-scores.ts';
import type { Sample, SampleColumn } from './sample.ts';

interface Assignment {
  /** Undefined if the orders are the users. */
  user?: SampleColumn;
  item: SampleColumn;
  order?: SampleColumn;
  rating?: SampleColumn;
}

export interface Candidate extends Assignment {
  score: number;
  /** The roles that neither a column name nor the `columns` option supports. */
  guessedRoles: ('user' | 'item' | 'rating')[];
  /** Whether the columns of `guessedRoles` are in the conventional order: user, item, rating. */
  isConventional: boolean;
  /** The columns with uninformative names, from left to right. */
  unnamedColumns: SampleColumn[];
}

type ScoredColumn = [column: SampleColumn | undefined, score: number];

const MAX_COLUMNS_PER_ROLE = 5;
const EXPLICIT_SCORE = 20;
/** For a column in its conventional position. The rating's bonus is too small to decide between similar columns. */
const POSITION_BONUS = { user: 2, item: 2, rating: 0.4 };
/** For an assignment in which orders have several customers. */
const SHARED_ORDER_PENALTY = 8;

function isUnnamed(sample: Sample, column: SampleColumn): boolean {
  if (column.scoreName('user', 'item', 'order', 'rating', 'count', 'time', 'url') || isAttribute(column))
    return false;
  return (
    !sample.isRowIndex(column) && !column.hasDates && (column.filledCount > 0 || !sample.frame.hasHeader)
  );
}

/** Every assignment that the options allow, by descending score. */
export function rankCandidates(sample: Sample, { columns = {}, kind }: ReadOptions): Candidate[] {
  const explicitRoles = resolveExplicitRoles(sample.frame, columns);
  const freeColumns = sample.columns.filter(({ index }) => !Object.values(explicitRoles).includes(index));
  const allUnnamed = freeColumns.filter((column) => isUnnamed(sample, column));

  function rankColumns(
    role: ColumnRole,
    scoreColumn: (column: SampleColumn) => number | undefined,
    unassignedScore?: number,
  ): ScoredColumn[] {
    if (explicitRoles[role] !== undefined) return [[sample.getColumn(explicitRoles[role]), EXPLICIT_SCORE]];
    const unassigned: ScoredColumn[] = unassignedScore === undefined ? [] : [[undefined, unassignedScore]];
    if (columns[role] === null || (role === 'rating' && kind === 'events')) return unassigned;
    const scored = freeColumns.flatMap((column): ScoredColumn[] => {
      const score = scoreColumn(column);
      return score === undefined ? [] : [[column, score]];
    });
    return [...scored.sort(([, a], [, b]) => b - a).slice(0, MAX_COLUMNS_PER_ROLE), ...unassigned];
  }

  function createCandidate(assignment: Assignment, score: number): Candidate {
    const { user, item, order, rating } = assignment;
    const isNamed = {
      user: !user || scoreUserName(user),
      item: scoreItemName(sample, item) || (order && item.scoreName('title')),
      rating: !rating || rating.scoreName('rating', 'count'),
    };
    const guessedRoles = (['user', 'item', 'rating'] as const).filter(
      (role) => !isNamed[role] && explicitRoles[role] === undefined,
    );
    const namedKeys = [order, !guessedRoles.includes('user') && user, !guessedRoles.includes('item') && item];
    const unnamedColumns = allUnnamed.filter((column) => !namedKeys.includes(column));
    const inPosition = guessedRoles.filter(
      (role, index) => assignment[role] === unnamedColumns[index] && !(order && role === 'user'),
    );
    for (const role of inPosition) score += POSITION_BONUS[role];
    if (order && user && !sample.mayDetermine(order, user) && scoreUserName(user))
      score -= SHARED_ORDER_PENALTY;
    const isConventional = inPosition.length === guessedRoles.length;
    return { ...assignment, score, guessedRoles, isConventional, unnamedColumns };
  }

  const candidates: Candidate[] = [];
  const orders = rankColumns('order', (column) => scoreOrder(sample, column), UNASSIGNED_SCORE.order);
  for (const [order, orderScore] of orders) {
    const users = rankColumns(
      'user',
      (column) => scoreUser(sample, column, order),
      order && UNASSIGNED_SCORE.user,
    );
    const items = rankColumns('item', (column) => scoreItem(sample, column, order));
    for (const [user, userScore] of users) {
      for (const [item, itemScore] of items) {
        if (!item || item === user || item === order || (order && order === user)) continue;
        const keys = [item, user, order];
        const scoreColumn = (column: SampleColumn): number | undefined =>
          keys.includes(column) ? undefined : scoreRating(sample, column, keys);
        for (const [rating, ratingScore] of rankColumns('rating', scoreColumn, UNASSIGNED_SCORE.rating)) {
          const score = orderScore + userScore + itemScore + ratingScore;
          candidates.push(createCandidate({ user, item, order, rating }, score));
        }
      }
    }
  }
  return candidates.sort((a, b) => b.score - a.score);
}
