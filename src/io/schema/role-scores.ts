/**
 * Scores a column for each role. Its name contributes up to 10, and values that contradict the name remove most of
 * that. A column with an uninformative name scores 1 to 3, and `undefined` excludes a column.
 */
import { isChargeType } from '../cells/charges.ts';
import { isGuestPlaceholder } from '../cells/values.ts';
import type { Sample, SampleColumn } from './sample.ts';

type Score = number | undefined;

/** Scales a name's score when the values contradict it. The result still exceeds that of an unnamed column. */
const CONTRADICTION_FACTOR = 0.45;
/** The score for leaving a role unassigned. With no user column, the orders are the users. */
export const UNASSIGNED_SCORE = { user: 3.5, order: 2, rating: 2 };

const scaleByFill = (score: number, fillRate: number): number => (score * (1 + fillRate)) / 2;

/** Whether the column's name marks it as an attribute rather than a user or item key. */
export const isAttribute = (column: SampleColumn): boolean =>
  column.scoreName('attribute', 'category', 'image', 'year', 'total', 'imdb') > 0;

/** A column of email addresses counts as named. */
export function scoreUserName(column: SampleColumn): number {
  const isEmail = (value: string): boolean => /^\S+@\S+\.\w+$/.test(value);
  if (column.scoreName('user')) return column.scoreName('user');
  return column.scoreName('item', 'title') < 7 && column.getMatchRate(isEmail) > 0.8 ? 7 : 0;
}

/** Any id that corresponds to a title column, such as a lesson's, counts as named, and scores above that title. */
export function scoreItemName(sample: Sample, column: SampleColumn): number {
  if (column.scoreName('item') || !column.scoreName('key') || column.isConstant || !mayHoldIds(column))
    return column.scoreName('item');
  const title = sample.columns.find(
    (other) =>
      other.scoreName('title') > 7 && sample.determines(column, other) && sample.mayDetermine(other, column),
  );
  return title ? title.scoreName('item') + 2 : 0;
}

/** Whether `column` could hold ids, although its name does not say so. */
export const mayHoldIds = (column: SampleColumn): boolean =>
  column.filledCount > 0 &&
  !column.hasDates &&
  !column.hasFractions &&
  column.scoreName('user', 'item', 'order', 'rating', 'count', 'time') < 6 &&
  !(column.scoreName('event') && column.eventTypeRate > 0.5);

const scoreUnnamedKey = (column: SampleColumn): Score =>
  mayHoldIds(column) ? (isAttribute(column) ? 0.2 : 1) : undefined;

/** The values contradict `nameScore` if they are constant, dates, or unique per row while one of `rivals` repeats. */
function scoreNamedKey(
  sample: Sample,
  column: SampleColumn,
  nameScore: number,
  rivals: SampleColumn[],
): number {
  const hasRepeats = ({ values, filledCount }: SampleColumn): boolean =>
    values.length > 1 && values.length < filledCount * (sample.frame.table.isSampleComplete ? 1 : 0.9);
  const isRowKey = column.values.length === sample.rowCount && rivals.some(hasRepeats);
  return column.isConstant || column.hasDates || isRowKey ? nameScore * CONTRADICTION_FACTOR : nameScore;
}

/** The fraction of rows whose customer the column identifies, on the row itself or on another line of its `order`. */
function computeCustomerRate({ codes, values, fillRate }: SampleColumn, order?: SampleColumn): number {
  if (!order) return fillRate;
  const isCustomer = values.map((value) => !isGuestPlaceholder(value));
  const customerOrders = new Set(order.codes.filter((code, row) => code >= 0 && isCustomer[codes[row]]));
  return (
    codes.filter((code, row) => isCustomer[code] || customerOrders.has(order.codes[row])).length /
    codes.length
  );
}

export function scoreUser(sample: Sample, column: SampleColumn, order?: SampleColumn): Score {
  const nameScore = scoreUserName(column);
  if (!nameScore) {
    const score = scoreUnnamedKey(column);
    if (!order || score !== 1) return score;
    // An order determines its customer. There are many customers, and some have several orders.
    const [userCount, orderCount] = [column.values.length, order.values.length];
    const isPlausible = userCount < orderCount && userCount >= Math.max(3, orderCount / 5);
    return isPlausible && sample.mayDetermine(order, column) ? UNASSIGNED_SCORE.user - 0.3 : 0.5;
  }
  const customerRate = computeCustomerRate(column, order);
  // The column may be filled below the sample. Orders with no customer are guest orders.
  if (customerRate === 0) return order ? UNASSIGNED_SCORE.user + 0.1 : 1.5;
  const rivals = sample.columns.filter((other) => other !== column && other.scoreName('user') > 7.5);
  const tolerance = order ? 0 : Math.max(0.1, 1.5 / sample.rowCount);
  // Some shops give a customer a new id with each order.
  const spansOrders = (key: SampleColumn): boolean => sample.getDependency(key, order!).agreement < 1;
  const hasBetterRival = rivals.some((rival) => {
    const gain = rival.isConstant ? -1 : computeCustomerRate(rival, order) - customerRate;
    return gain > tolerance || (order && gain === 0 && spansOrders(rival) && !spansOrders(column));
  });
  const score = scaleByFill(scoreNamedKey(sample, column, nameScore, rivals), customerRate);
  return Math.max(UNASSIGNED_SCORE.user + 0.1, score - (hasBetterRival ? 3 : 0));
}

export function scoreItem(sample: Sample, column: SampleColumn, order?: SampleColumn): Score {
  const nameScore = scoreItemName(sample, column);
  if (!nameScore) {
    // A column called "name" that varies within an order holds product names.
    const isTitle = order && column.scoreName('title') && !sample.mayDetermine(order, column);
    return isTitle && mayHoldIds(column) ? 5 : scoreUnnamedKey(column);
  }
  if (column.filledCount === 0) return 1.5;
  const rivals = sample.columns.filter(
    (other) =>
      other !== column &&
      (other.scoreName('item') > 7 || (order && other.scoreName('title') && other !== order)),
  );
  const score = scoreNamedKey(sample, column, nameScore, rivals);
  const titles = rivals.filter((other) => other.scoreName('title') > 8.5 && other.values.length > 1);
  const isUnrelated = titles.length > 0 && !titles.some((title) => sample.areEquivalent(column, title));
  if (isUnrelated && (column.isRatingScale || order)) return score * CONTRADICTION_FACTOR;
  if (order && column.hasLineNumbers && rivals.length > 0) return score * CONTRADICTION_FACTOR;
  // A product with a code on only some of its lines would become two items.
  const splitsProduct = ({ codes }: SampleColumn): boolean => {
    const titlesWithCode = new Set(codes.filter((code, row) => code >= 0 && column.codes[row] >= 0));
    return codes.some((code, row) => column.codes[row] < 0 && titlesWithCode.has(code));
  };
  return scaleByFill(score, column.fillRate) - (order && titles.some(splitsProduct) ? 3 : 0);
}

export function scoreOrder(sample: Sample, column: SampleColumn): Score {
  if (column.filledCount === 0 || column.hasDates || column.hasFractions) return undefined;
  let score = column.scoreName('order');
  // The order key is called "Name" in Shopify's export, and "id" in JSON orders.
  if (!score && /^(name|id|number|no|reference)$/i.test(column.name)) {
    const hasLines = sample.columns.some(({ name }) =>
      /^(line.?item|(order.?)?(item|line|product)s\.)/i.test(name),
    );
    const mostlyMatches = (pattern: RegExp): boolean =>
      column.getMatchRate((value) => pattern.test(value)) > 0.9;
    if (mostlyMatches(/^\S*\d\S*$/) && (hasLines || mostlyMatches(/^#\d{3}/))) score = 7;
  }
  if (!score) return undefined;
  const groupsRows = column.values.length < column.filledCount || column.fillRate < 1;
  return scaleByFill(
    column.isConstant || !groupsRows ? score * CONTRADICTION_FACTOR : score,
    column.fillRate,
  );
}

/** Scores `column` as the rating or the count. `keys` are the item, user and order columns. */
export function scoreRating(sample: Sample, column: SampleColumn, keys: (SampleColumn | undefined)[]): Score {
  const { stats, fillRate } = column;
  const { hasHeader, table } = sample.frame;
  const [, , order] = keys;
  const [ratingScore, countScore] = [column.scoreName('rating'), column.scoreName('count')];
  // A price depends only on the item and an age only on the user, whereas a rating depends on both.
  const dependsOnKey = !column.isConstant && keys.some((key) => sample.determines(key, column));
  if (ratingScore || countScore) {
    if (stats.numbers.length === 0 && !column.hasBinaryRatings) {
      const mayHaveValues = column.filledCount > 0 || !table.isSampleComplete;
      return ratingScore > 6 && mayHaveValues ? UNASSIGNED_SCORE.rating + 1 : undefined;
    }
    const isEventColumn = (other: SampleColumn): boolean =>
      other.scoreName('event') > 0 && other.eventTypeRate > 0;
    if (countScore && fillRate < 0.5 && !sample.columns.some(isEventColumn)) return undefined;
    if (countScore === 5 && (dependsOnKey || column.hasFractions) && order) return undefined;
    return scaleByFill(ratingScore || countScore, fillRate) - (dependsOnKey ? 0.5 : 0);
  }
  const hasOtherMeaning =
    column.scoreName('key', 'user', 'item', 'order', 'time', 'event') || isAttribute(column);
  if (hasOtherMeaning || !stats.isNumeric || stats.isTemporal) return undefined;
  if (hasHeader && (fillRate <= 0.5 || dependsOnKey || sample.isRowIndex(column))) return undefined;
  // It may vary below the sample. If it never does, `inferKindFromValues` treats the rows as events.
  if (column.isConstant && column.filledCount > 3) {
    const followsKeys = column.index === Math.max(...keys.map((key) => key?.index ?? 0)) + 1;
    const mayVary = followsKeys && fillRate === 1 && !order && !table.isSampleComplete;
    return mayVary ? UNASSIGNED_SCORE.rating + 0.4 : undefined;
  }
  if (!order) return UNASSIGNED_SCORE.rating + (column.isRatingScale ? 1.2 : 0.8);
  const isQuantity = !column.hasLineNumbers && !column.hasFractions && !stats.numbers.includes(0);
  return isQuantity ? UNASSIGNED_SCORE.rating + 0.2 : undefined;
}

export function scoreTime(column: SampleColumn): Score {
  const { stats, fillRate } = column;
  const nameScore = column.scoreName('time');
  // Of a date and a timestamp, the one with more distinct values wins.
  const resolutionBonus = column.values.length / column.codes.length / 10;
  const valueFactor = stats.isTemporal ? 1 : stats.isNumeric ? 0.3 : 0.1;
  if (nameScore) return scaleByFill(nameScore * valueFactor, fillRate) + resolutionBonus;
  if (column.scoreName('key', 'user', 'item', 'order') || isAttribute(column)) return undefined;
  return stats.isTemporal && !/birth|releas|publi|expir/i.test(column.name) ? 2 * fillRate : undefined;
}

export function scoreEvent(column: SampleColumn): Score {
  if (column.fillRate < 0.9 || column.values.length > 40) return undefined;
  const { eventTypeRate, isMostlyUnique } = column;
  const nameScore = column.scoreName('event');
  const varies = column.values.length > 1;
  if (nameScore > 5) return eventTypeRate > 0 || (varies && !isMostlyUnique) ? nameScore : undefined;
  if (nameScore) return eventTypeRate > 0.5 && varies ? nameScore : undefined;
  if (isAttribute(column) || column.scoreName('title') || /fulfil|payment|financ/i.test(column.name))
    return undefined;
  return eventTypeRate === 1 && varies && !isMostlyUnique ? 3 : undefined;
}

/** A column of line types has both charges and other values. */
export function scoreLineType(column: SampleColumn): Score {
  if (!column.scoreName('lineType') || column.isConstant || column.scoreName('event') >= 9) return undefined;
  const chargeRate = column.getMatchRate(isChargeType);
  return Number(chargeRate > 0 && chargeRate < 1);
}

/** A title must mostly be determined by `item`. */
export function scoreTitle(sample: Sample, column: SampleColumn, item: SampleColumn): Score {
  const nameScore = column.scoreName('title');
  const { repeatCount, agreement } = sample.getDependency(item, column);
  if (!nameScore || (repeatCount >= 5 && agreement < 0.5)) return undefined;
  // Unless the sample shows otherwise, a column called "name" to the left of the item is the user's name.
  const isUserName =
    /^name$/i.test(column.name) && column.index < item.index && !(repeatCount > 1 && agreement > 0.9);
  if (isUserName || nameScore < item.scoreName('title') - 1) return undefined;
  // Of a show's name and an episode's, the one that determines the item wins.
  return scaleByFill(nameScore, column.fillRate) + Number(sample.determines(column, item)) / 100;
}
