import { isNumber } from '../cells/values.ts';
import { isKnownName } from '../column-names/match.ts';
import { RowSplitter, WHITESPACE } from './row-splitter.ts';
import { collectSample, type Row } from './table.ts';

/** On a tie the earlier one wins: commas and spaces are the most likely to occur inside a cell. */
const DELIMITERS = ['\t', '::', ';', '|', ',', WHITESPACE];
const TRIAL_ROWS = 60;
/** Fewer rows of unequal widths may be a small table below a preamble, rather than lists. */
const MIN_LIST_ROWS = 10;

/** A quoted cell that spans lines, with any delimiter. */
const MULTILINE_CELL =
  /(?<=^|[\t;|,:] *)"(?=[^"\r\n]*(?:""[^"\r\n]*)*[\r\n])[^"]*(?:""[^"]*)*"(?= *(?:[\t;|,:]|$))/gm;

/** The first `maxRows` rows of `text`, which may end inside a row unless `isComplete`. */
export function splitSample(text: string, isComplete: boolean, delimiter: string, maxRows: number): Row[] {
  return collectSample((sink, isFull) => {
    const splitter = new RowSplitter('', delimiter, sink);
    for (let start = 0, length = 16 * maxRows; start < text.length && !isFull(); start += length, length *= 2)
      splitter.push(text.slice(start, start + length));
    // A quote that stays open for more than half of the text is a stray quote.
    if (isComplete ? !isFull() : splitter.pendingText.length > text.length / 2) splitter.end();
  }, maxRows);
}

/** The most frequent cell count. Wider rows have more weight, because preamble lines are short. */
export function findModalWidth(rows: Row[]): number {
  const votes = new Map<number, number>();
  let modalWidth = 1;
  for (const { cells } of rows) {
    const width = cells.length;
    votes.set(width, (votes.get(width) ?? 0) + Math.min(width - 1, 2));
    if (votes.get(width)! >= (votes.get(modalWidth) ?? 0)) modalWidth = width;
  }
  return modalWidth;
}

const hasKnownHeader = (rows: Row[]): boolean =>
  rows.slice(0, 20).some(({ cells }) => cells.slice(0, 20).filter(isKnownName).length > 1);

/** Higher for more rows of the modal width, and for cells that parse as numbers or as known column names. */
function scoreAsTable(rows: Row[]): number {
  const width = findModalWidth(rows);
  if (width < 2) return 0;
  let score = 0;
  for (const { cells } of rows)
    if (cells.length === width) score += 1 + Math.min(cells.slice(0, 20).filter(isNumber).length, 4) / 4;
  return hasKnownHeader(rows) ? score * 1.5 : score;
}

/** Whether `rows` are lists, such as baskets: they have no header and no dominant width. */
function isRagged(rows: Row[]): boolean {
  const width = findModalWidth(rows);
  const modalCount = rows.filter(({ cells }) => cells.length === width).length;
  return !hasKnownHeader(rows) && modalCount < rows.length * 0.8;
}

/** Higher for more rows whose cells recur, as list items do. A cell with another delimiter is likely several items. */
function scoreAsLists(rows: Row[]): number {
  const lists = rows.map(({ cells }) => cells.slice(0, 100)).filter((cells) => cells.length > 1);
  const counts = new Map<string, number>();
  for (const cell of lists.flat()) counts.set(cell, (counts.get(cell) ?? 0) + 1);
  const scoreCell = (cell: string): number =>
    /[\t;|]|,(?! )/.test(cell) ? 0 : isNumber(cell) || counts.get(cell)! > 1 ? 1 : 0.5;
  return lists.reduce(
    (total, cells) => total + cells.reduce((sum, cell) => sum + scoreCell(cell), 0) / cells.length,
    0,
  );
}

/** The delimiter that gives the most consistent table, or else the best lists. `preferred` wins if it splits rows. */
export function detectDelimiter(head: string, isComplete: boolean, preferred?: string): string {
  const text = head.replace(MULTILINE_CELL, '"note"');
  const splitWith = (delimiter: string): Row[] =>
    text.includes(delimiter) ? splitSample(text, isComplete, delimiter, TRIAL_ROWS) : [];
  if (preferred && scoreAsTable(splitWith(preferred)) > 0) return preferred;
  const declaration = /^"?sep=([^"\r\n])"?[,;\t]*[\r\n]/i.exec(text);
  if (declaration) return declaration[1];
  const trials = DELIMITERS.map(splitWith);
  /** Spaces also occur inside names, so their score is scaled by `spaceWeight`. */
  const findBestIndex = (score: (rows: Row[]) => number, spaceWeight: number): number => {
    const scores = trials.map(
      (rows, index) => score(rows) * (DELIMITERS[index] === WHITESPACE ? spaceWeight : 1),
    );
    return scores.some(Boolean) ? scores.indexOf(Math.max(...scores)) : DELIMITERS.indexOf(',');
  };
  const bestIndex = findBestIndex(scoreAsTable, 0.6);
  const words = trials[DELIMITERS.indexOf(WHITESPACE)].flatMap(({ cells }) => cells.slice(0, 100));
  const numberCount = words.filter(isNumber).length;
  const splitsNames = DELIMITERS[bestIndex] === WHITESPACE && numberCount === 0;
  const hasLists = isRagged(trials[bestIndex]) && trials[bestIndex].length >= MIN_LIST_ROWS;
  if (!hasLists && !splitsNames) return DELIMITERS[bestIndex];
  return DELIMITERS[findBestIndex(scoreAsLists, numberCount > words.length / 4 ? 0.6 : 0.1)];
}
