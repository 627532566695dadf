/** Finds the products that a shop exports but does not show: drafts, and archived or hidden ones. */
import type { ColumnHints } from './column-hints.ts';
import { findModalCell, parseFlag, type Cells } from './parse-attributes.ts';

const WITHDRAWN = /^(draft|archived|private|hidden|trash|unlisted|unpublished|disabled|inactive)$/i;
const ACTIVE = /^(active|publish(ed)?|public|visible|enabled|live|online|catalog|search|catalog, search)$/i;

/** WooCommerce writes −1 for a draft. */
const parseActiveFlag = (cell: string): boolean | undefined => (cell === '-1' ? false : parseFlag(cell));

const parseStatus = (cell: string): boolean | undefined =>
  WITHDRAWN.test(cell) ? false : ACTIVE.test(cell) || undefined;

/**
 * For each item: false if one of `columns` withdraws it, otherwise true if one marks it active, otherwise undefined.
 * A column that withdraws every item is ignored: it describes another site, as where a shop has its own front end.
 */
export function findActiveFlags(columns: [ColumnHints, Cells[]][]): (boolean | undefined)[] | undefined {
  let active: (boolean | undefined)[] | undefined;
  for (const [{ isActiveFlag: isFlag, isStatus }, column] of columns) {
    if (!isFlag && !isStatus) continue;
    const cells = column.map(findModalCell);
    const flags = cells.map((cell) => (cell ? (isFlag ? parseActiveFlag : parseStatus)(cell) : undefined));
    if (isFlag && cells.some((cell, item) => cell && flags[item] === undefined)) continue;
    if (cells.some((cell, item) => cell && flags[item] !== false))
      active = flags.map((flag, item) => (active?.[item] === false ? false : (flag ?? active?.[item])));
  }
  return active;
}
