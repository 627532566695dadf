/** Recognizes tables with one row per item, and their roles. */
import { normalizeName } from '../../data/names.ts';
import { detectExportSite, findColumn, hasMeaning } from '../column-names/match.ts';
import { isAuxiliaryFile, MAX_INFERRED_COLUMNS } from '../column-names/match.ts';
import type { Candidate } from './candidates.ts';
import { computeColumnStats, type Frame } from './frame.ts';
import { isAttribute } from './role-scores.ts';
import type { Sample } from './sample.ts';
import { FIELDS, type Roles } from './table-schema.ts';

/** Whether a table has one row per item and no user key. `best` is its best candidate as a log. */
export function isCatalogSample({ columns, rowCount, frame }: Sample, best?: Candidate): boolean {
  if (best?.order) return false;
  const itemColumns = columns.filter((column) => column.scoreName('item') > 5 && column.filledCount > 0);
  const item = best && itemColumns.includes(best.item) ? best.item : itemColumns[0];
  const title = columns.find(
    (column) => column.scoreName('title') && column !== item && !column.stats.isNumeric,
  );
  const user = best?.user;
  if (user && !best.guessedRoles.includes('user')) {
    // A column such as "members" counts an item's users rather than identifying one.
    const isUserCount = /s$/i.test(user.name) && user.stats.isNumeric;
    return Boolean(isUserCount && title && item?.isMostlyUnique && user.index > item.index);
  }
  if (item && !item.isMostlyUnique) return user !== undefined && /tag|genre|categor/i.test(user.name);
  if (item)
    return (
      !user || user.index >= item.index || isAttribute(user) || user.isMostlyUnique || user.values.length < 2
    );
  const [first, second, third] = columns;
  if (!first.isMostlyUnique || first.hasDates || first.hasFractions) return false;
  if (title) return title.values.length >= rowCount * 0.8;
  const isText = (value: string): boolean =>
    /\p{L}{2}.* ./u.test(value) || (rowCount > 4 && /^\p{L}{3,}$/u.test(value));
  const endsInRating = frame.names.length === 3 && third.isRatingScale && !third.hasFractions;
  return second.isMostlyUnique && second.getMatchRate(isText) > 0.5 && !endsInRating;
}

/** The id in `cell` as the log spells it: a program may have written integers as floats. */
export function normalizeCatalogId(cell: string | undefined, knownIds: Set<string>): string {
  const id = cell?.trim() ?? '';
  return /^\d+\.0$/.test(id) && !knownIds.has(id) ? id.slice(0, -2) : id;
}

/** The column with the most `knownIds`. Integers can match by chance, so they need a fitting name or column 0. */
export function findItemIdColumn({ names, rows }: Frame, knownIds: Set<string>, itemName: string): number {
  const scores = names.slice(0, MAX_INFERRED_COLUMNS).map((name, column) => {
    const isSameName = name !== '' && normalizeName(name) === normalizeName(itemName);
    const isItemName = hasMeaning(name, 'item') || normalizeName(name) === 'id';
    const ids = new Set(rows.map((cells) => normalizeCatalogId(cells[column], knownIds)));
    const matches = [...ids].filter((id) => knownIds.has(id));
    if (!isSameName && !isItemName && column > 0 && matches.every((id) => /^\d+$/.test(id))) return -1;
    return (matches.length + 0.1) * (isSameName ? 1.5 : isItemName ? 1 : 0.3);
  });
  return scores.indexOf(Math.max(...scores));
}

/** Undefined if the table describes no items. `itemName` is the name of the log's item column. */
export function inferCatalogRoles(frame: Frame, knownIds: Set<string>, itemName: string): Roles | undefined {
  const { names, rows, table } = frame;
  if (rows.length === 0 || isAuxiliaryFile(table.name) || detectExportSite(names)) return undefined;
  if (hasMeaning(names[0], 'user') || names.length < 2) return undefined;
  const item = findItemIdColumn(frame, knownIds, itemName);
  const roles: Roles = { item };
  for (const field of FIELDS) {
    const column = findColumn(names, field, (other) => other !== item || field === 'imdb');
    if (column !== undefined) roles[field] = column;
  }
  // If the item ids are names, they are better titles than a description.
  if (hasMeaning(names[item], 'title') && /descr/i.test(names[roles.title!] ?? '')) roles.title = item;
  if (roles.title === undefined && findColumn(names, 'user') === undefined) {
    // With no fitting name, the title is the first unassigned text column whose values rarely repeat.
    const title = names.slice(0, 4).findIndex((_, column) => {
      const { distinctCount, isNumeric, isTemporal } = computeColumnStats(rows, column);
      const isText = !isNumeric && !isTemporal;
      return isText && distinctCount > rows.length * 0.8 && !Object.values(roles).includes(column);
    });
    if (title >= 0 && computeColumnStats(rows, item).distinctCount > rows.length * 0.8) {
      roles.title = title;
      if (rows.some((cells) => cells[title + 1]?.includes('|'))) roles.category ??= title + 1;
    }
  }
  return Object.keys(roles).length > 1 ? roles : undefined;
}
