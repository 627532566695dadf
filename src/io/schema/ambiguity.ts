/** Reasons to reject the highest-scoring role assignment, and alternatives to suggest. */
import type { Remedy } from '../../notes.ts';
import type { ReadOptions } from '../../types/ratings.ts';
import { rankCandidates, type Candidate } from './candidates.ts';
import { formatColumn } from './report.ts';
import { isAttribute, mayHoldIds } from './role-scores.ts';
import type { Sample, SampleColumn } from './sample.ts';

/** Two candidates whose scores differ by less than this are ambiguous. */
const AMBIGUITY_MARGIN = 0.75;
/** A candidate whose score is further below the best is not suggested. */
const SUGGESTION_MARGIN = 5;

const describeColumn = ({ frame }: Sample, column?: SampleColumn): string =>
  column ? formatColumn(frame, column.index) : 'none';

/** Whether some user has several items and some item has several users. */
function isManyToMany(sample: Sample, { user, order, item }: Candidate): boolean {
  const key = user?.filledCount ? user : order;
  if (!key || key.values.length < 2 || item.values.length < 2) return false;
  return sample.getDependency(key, item).agreement < 1 && sample.getDependency(item, key).agreement < 1;
}

/** The first role in which `a` and `b` give different data. Two named rating columns do not conflict: the first wins. */
function findConflict(sample: Sample, a: Candidate, b: Candidate): 'user' | 'item' | 'rating' | undefined {
  return (['item', 'user', 'rating'] as const).find((role) => {
    const [first, second] = [a[role], b[role]];
    if (first === second) return false;
    if (a.guessedRoles.includes(role) || b.guessedRoles.includes(role)) return true;
    return role !== 'rating' && first && second && !sample.areEquivalent(first, second);
  });
}

/** Why `best` looks like statistics, if it does. Panel data resembles ratings, but has every combination of keys. */
export function detectStatistics(sample: Sample, best: Candidate): string | undefined {
  const { user, item, rating, guessedRoles } = best;
  for (const role of guessedRoles.filter((role) => role !== 'rating')) {
    const column = best[role]!;
    const label = describeColumn(sample, column);
    if (isAttribute(column))
      return `${label} is named as an attribute, and no column is named as the ${role}`;
    if (column.hasYears && !rating?.isRatingScale) return `${label} should hold ${role} ids but holds years`;
  }
  if (!user || !rating || guessedRoles.length < 3 || rating.isRatingScale) return undefined;
  const [userCount, itemCount] = [user.values.length, item.values.length];
  const isDense =
    userCount > 2 && itemCount > 2 && sample.rowCount >= Math.max(12, 0.95 * userCount * itemCount);
  if (!isDense || !rating.isMostlyUnique) return undefined;
  return `every value of ${describeColumn(sample, user)} occurs with every value of ${describeColumn(sample, item)}, as in statistics rather than ratings`;
}

/** Why the best of `candidates` is ambiguous, if it is. `assigned` holds the indices of the columns with a role. */
export function findAmbiguity(
  sample: Sample,
  candidates: Candidate[],
  assigned: number[],
): string | undefined {
  const [best, ...others] = candidates;
  const { rating, guessedRoles, unnamedColumns } = best;
  const describe = (column?: SampleColumn): string => describeColumn(sample, column);
  const guessedKeys = guessedRoles.filter((role) => role !== 'rating');
  for (const role of guessedKeys) {
    const named = sample.columns.find(
      (column) => column.scoreName(role) > 7 && !assigned.includes(column.index),
    );
    if (named) return `the values of ${describe(named)} do not identify ${role}s`;
  }
  const invalid = unnamedColumns.slice(0, guessedKeys.length).find((column) => !mayHoldIds(column));
  if (invalid)
    return `${describe(invalid)} should hold ids but ${invalid.filledCount ? 'holds fractions' : 'is empty'}`;

  for (const rival of others.filter(({ score }) => score > best.score - AMBIGUITY_MARGIN)) {
    const role = findConflict(sample, best, rival);
    if (role) return `the ${role} could be ${describe(best[role])} or ${describe(rival[role])}`;
  }
  const [role] = guessedKeys;
  if (!role) return undefined;
  if (!best.isConventional)
    return `no column is named as the ${role}, and the columns are not in the order user, item, rating`;
  // Ratings in their conventional position confirm the guessed keys. Otherwise any unassigned column could be a key.
  const rival = unnamedColumns.find((column) => {
    if (assigned.includes(column.index) || column.values.length < 2) return false;
    if (rating?.scoreName('rating', 'count'))
      return mayHoldIds(column) && !column.isMostlyUnique && !column.isRatingScale;
    return !rating || (guessedRoles.includes('rating') && !rating.isRatingScale);
  });
  return rival && `no column is named as the ${role}, and ${describe(rival)} has no known role`;
}

/** Up to two `columns` options that were verified on the sample. The first `skipCount` candidates are excluded. */
export function suggestColumns(
  sample: Sample,
  candidates: Candidate[],
  options: ReadOptions,
  skipCount = 0,
): Remedy[] {
  const toReference = ({ name, index }: SampleColumn): string | number =>
    /\D/.test(name) && sample.frame.names.indexOf(name) === index ? name : index + 1;
  const seen = candidates.slice(0, skipCount);
  const suggestions: Remedy[] = [];
  for (const candidate of candidates.slice(skipCount, 40)) {
    const { user, item, order, rating, score } = candidate;
    if (suggestions.length === 2 || score < candidates[0].score - SUGGESTION_MARGIN) break;
    if (!isManyToMany(sample, candidate) || seen.some((other) => !findConflict(sample, other, candidate)))
      continue;
    seen.push(candidate);
    const columns = {
      ...options.columns,
      user: user ? toReference(user) : null,
      item: toReference(item),
      rating: rating ? toReference(rating) : null,
      ...(order && { order: toReference(order) }),
    };
    const [result] = rankCandidates(sample, { ...options, columns });
    if (!result || !isManyToMany(sample, result)) continue;
    if (rating && rating.stats.numbers.length <= sample.rowCount / 2 && !rating.hasBinaryRatings) continue;
    const value = rating ? `${describeColumn(sample, rating)} is the` : 'there is no';
    const when = `${describeColumn(sample, user ?? order)} is the ${user ? 'user' : 'order'}, ${describeColumn(sample, item)} is the item and ${value} rating or count`;
    suggestions.push({ when, options: { columns } });
  }
  return suggestions;
}
