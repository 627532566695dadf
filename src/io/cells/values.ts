const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const GROUPED_DIGITS = /^[+-]?[1-9]\d{0,2}([,.' \xa0\u202f])\d{3}(\1\d{3})*([.,]\d+)?$/;
const MISSING_VALUE = /^(|na|n\/a|nan|null|none|nil|\?|-+|#n\/a|\\n|<na>|\(not set\)|undefined)$/i;
/** Case-sensitive, because Nan and Na are personal names. */
const MISSING_IDS = new Set([
  ...'NULL null NA N/A n/a NaN nan None \\N #N/A <NA> undefined (none) -'.split(' '),
  '(not set)',
  '',
]);
const POWERS_OF_TEN = Float64Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));

/** The slow path of `parseNumber`: signs, exponents, digit groups and decimal commas. */
function parseFormattedNumber(cell: string, thousandsSeparators: string): number {
  let text = cell.trim();
  if (text.length > 40) return NaN;
  // U+2212 MINUS SIGN, and full-width digits.
  text = text.replace(/[−－-９]/g, (character) => (character === '−' ? '-' : character.normalize('NFKC')));
  const [, separator, laterGroup, decimals] = GROUPED_DIGITS.exec(text) ?? [];
  // Only a single comma or point before three digits can be a decimal separator.
  if (
    separator &&
    (laterGroup || decimals || thousandsSeparators.includes(separator) || !/[,.]/.test(separator))
  )
    text = text.replaceAll(separator, '');
  text = text.replace(',', '.');
  return DECIMAL.test(text) ? Number(text) : NaN;
}

/** The integer in `text` from `start` to `end`, at most 9 characters, or -1 if any is not a digit. */
export function parseDigits(text: string, start: number, end: number): number {
  let value = 0;
  for (let index = start; index < end; index++) {
    const digit = text.charCodeAt(index) - 48;
    if (digit >>> 0 > 9) return -1;
    value = (value * 10 + digit) | 0;
  }
  return value;
}

/** NaN if `cell` is no number. A comma is a decimal separator, unless it is in `thousandsSeparators` and groups digits. */
export function parseNumber(cell: string, thousandsSeparators = ''): number {
  const { length } = cell;
  if (length === 0 || length > 15) return parseFormattedNumber(cell, thousandsSeparators);
  let mantissa = 0;
  let pointIndex = 0;
  for (let index = 0; index < length; index++) {
    const digit = cell.charCodeAt(index) - 48;
    if (digit >>> 0 <= 9) mantissa = mantissa * 10 + digit;
    else if (digit === -2 && pointIndex === 0 && index > 0 && thousandsSeparators === '') pointIndex = index;
    else return parseFormattedNumber(cell, thousandsSeparators);
  }
  // Both operands are exact, so the quotient equals `Number(cell)`.
  return pointIndex === 0 ? mantissa : mantissa / POWERS_OF_TEN[length - 1 - pointIndex];
}

export const isNumber = (cell: string): boolean => !Number.isNaN(parseNumber(cell));

/** 1 for a like, 0 for a dislike, otherwise NaN. */
export function parseBinaryRating(cell: string): number {
  const match = /^(?:(true|yes|liked?)|false|no|disliked?)$/i.exec(cell.trim());
  return match ? Number(Boolean(match[1])) : NaN;
}

export const isMissingValue = (cell: string): boolean => MISSING_VALUE.test(cell.trim());

/** `cell` must be trimmed. */
export const isMissingId = (cell: string): boolean => MISSING_IDS.has(cell);

/** Whether shops use `id` for customers with no account. */
export const isGuestPlaceholder = (id: string): boolean =>
  /^(0|-1|guest|anonymous|unknown|walk-?in( customer)?|gast|invit[ée]|invitado)$/i.test(id);

/** Whether `cell` labels a row or column of totals in a spreadsheet or report. */
export const isTotalLabel = (cell: string): boolean =>
  /^\s*((grand |sub)?totals?|sum|average|mean|summe|gesamt(summe|ergebnis)?|total g[eé]n[eé]ral|totale|totaal|итого|всего|合計|合计|总计):?\s*$/i.test(
    cell,
  );

/** Whether a row starts with a comment marker. In a row of at least `width` cells, `#1001` is an id. */
export const isComment = (cells: string[], width: number): boolean =>
  width > 0 && (cells.length < width ? /^\s*(#|%|\/\/|```)/ : /^\s*(#+|%|\/\/)(\s|$)/).test(cells[0] ?? '');

/** Ties go to the longer text and then to the lexicographically smaller, so that row order does not matter. */
export const findMostFrequent = (counts: [text: string, count: number][]): string =>
  counts.sort(([a, m], [b, n]) => n - m || b.length - a.length || (a < b ? -1 : 1))[0][0];

/** Copies `text`, because a substring of 13 or more characters retains its entire parent string. */
export const detachString = (text: string): string => (text.length < 13 ? text : ` ${text}`.slice(1));

/** Caches `parse`, for a column with far fewer distinct cells than rows. */
export function memoize(parse: (text: string) => number): (text: string) => number {
  const cache = new Map<string, number>();
  return (text) => {
    let value = cache.get(text);
    if (value === undefined) {
      if (cache.size > 200_000) cache.clear();
      cache.set(detachString(text), (value = parse(text)));
    }
    return value;
  };
}
