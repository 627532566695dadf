import type { Lists, UserLists } from './types/model.ts';

type Cell = string | number | undefined;

/** Also behind apostrophes, so that escaping is reversible. */
const FORMULA_START = /^'*(?:[\t\r]|\s*[=+\-@])/;
const NEGATIVE_NUMBER = /^-\d+(?:\.\d+)?$/;
/** Semicolons and tabs too: spreadsheets split on them in many locales. */
const NEEDS_QUOTES = /[",;\t\r\n]/;
const CHUNK_LENGTH = 1 << 16;
const THREE_DIGITS = Array.from({ length: 1000 }, (_, n) => String(n).padStart(3, '0'));

/** Text that a spreadsheet would run as a formula gets a leading apostrophe. */
export function formatCell(cell: Cell): string {
  if (typeof cell !== 'string') return String(cell ?? '');
  const escaped = FORMULA_START.test(cell) && !NEGATIVE_NUMBER.test(cell) ? `'${cell}` : cell;
  return NEEDS_QUOTES.test(escaped) ? `"${escaped.replaceAll('"', '""')}"` : escaped;
}

/** Removes the apostrophe that `formatCell` adds. */
export const unescapeFormula = (cell: string): string =>
  cell[0] === "'" && FORMULA_START.test(cell) ? cell.slice(1) : cell;

/** At least five significant digits. The usual range avoids the slow conversion of a float to text. */
function formatScore(score: number): string {
  const magnitude = Math.abs(score);
  if (Number.isInteger(score)) return String(score);
  if (!(magnitude >= 0.01 && magnitude < 2000)) return score.toPrecision(6);
  const millionths = (magnitude * 1e6 + 0.5) | 0;
  const thousandths = (millionths / 1000) | 0;
  const decimals = THREE_DIGITS[thousandths % 1000] + THREE_DIGITS[millionths % 1000];
  return `${score < 0 ? '-' : ''}${(thousandths / 1000) | 0}.${decimals}`;
}

/**
 * Formats rows as CSV, escaping text that a spreadsheet would run as a formula.
 * @param rows Arrays of cells. An undefined cell is empty.
 */
export function toCsv(rows: Iterable<readonly Cell[]>): string {
  let text = '';
  for (const row of rows) text += `${row.map(formatCell).join(',')}\n`;
  return text;
}

/**
 * Yields chunks of a CSV of `user,rank,item,score[,title]`, or of `item,rank,similar,score[,title]`.
 * @param lists The result of `recommendAll` or `similarItemsAll`.
 */
export function* listsToCsv(lists: Lists | UserLists): Iterable<string> {
  const { count, lengths, indices, scores, items, titles } = lists;
  const [keys, header] =
    'users' in lists ? [lists.users, 'user,rank,item,score'] : [items, 'item,rank,similar,score'];
  const rankCells = Array.from({ length: Math.min(count, items.length) }, (_, rank) => `,${rank + 1},`);
  const itemCells = new Array<string | undefined>(items.length);
  const lineEnds = new Array<string | undefined>(items.length);

  let chunk = titles ? `${header},title\n` : `${header}\n`;
  for (let list = 0; list < keys.length; list++) {
    const key = formatCell(keys[list]);
    for (let rank = 0; rank < lengths[list]; rank++) {
      const offset = list * count + rank;
      const item = indices[offset];
      const itemCell = (itemCells[item] ??= `${formatCell(items[item])},`);
      const lineEnd = (lineEnds[item] ??= titles ? `,${formatCell(titles[item])}\n` : '\n');
      chunk += key + rankCells[rank] + itemCell + formatScore(scores[offset]) + lineEnd;
    }
    if (chunk.length >= CHUNK_LENGTH) {
      yield chunk;
      chunk = '';
    }
  }
  if (chunk) yield chunk;
}
