import { dsvFormat, type DSV } from 'd3-dsv';
import { isNumber } from '../cells/values.ts';
import { createLineLengthError, LIMITS } from '../limits.ts';
import type { RowSink, Splitter } from './table.ts';

/** The delimiter that stands for any run of spaces and tabs. */
export const WHITESPACE = ' ';
/** d3-dsv takes a one-character delimiter, so a longer one is first replaced with this. */
const UNIT_SEPARATOR = '\x1f';
/** A quoted cell without its closing quote. */
const OPEN_QUOTE = '"[^"]*(?:""[^"]*)*';
const LINE_BREAK = /\r\n?|\n/g;

const escapeRegExp = (text: string): string =>
  text.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/**
 * Splits streamed delimited text and tracks line numbers. d3-dsv parses the rows with quotes, and only once those are
 * balanced, because it would read everything after an unclosed quote as one cell.
 */
export class RowSplitter implements Splitter {
  private readonly parser: DSV;
  private readonly parserDelimiter: string;
  private readonly delimiterPattern: RegExp;
  /** A run of one-line rows that have quotes and need no normalization. */
  private readonly strictRowsPattern?: RegExp;
  /** One row, which may have line breaks inside its quotes and spaces around them. */
  private readonly lenientRowPattern: RegExp;
  /** A row with a quote that is still open at the end of the text. */
  private readonly openRowPattern: RegExp;
  private readonly quotedCellOrDelimiter: RegExp;
  /** The number of the next line. */
  line = 1;
  /** The start of a row that has not ended yet. */
  pendingText = '';

  constructor(
    private readonly name: string,
    private readonly delimiter: string,
    private readonly sink: RowSink,
  ) {
    const isWhitespace = delimiter === WHITESPACE;
    const isOneCharacter = delimiter.length === 1 && !isWhitespace;
    const separator = isWhitespace ? '[ \\t]+(?![ \\t])' : escapeRegExp(delimiter);
    const padding = isWhitespace ? '' : ' *';
    const unquoted = `(?!${padding}")${isOneCharacter ? `[^${separator}\\r\\n]*` : `(?:(?!${separator})[^\\r\\n])*`}`;
    const lenientCell = `(?:${padding}${OPEN_QUOTE}"${padding}|${unquoted})`;
    const strictCell = `(?:"[^"\\r\\n]*(?:""[^"\\r\\n]*)*"|${unquoted})`;
    const strictRow = `${strictCell}(?:${separator}${strictCell})*(?:\\r\\n?|\\n)`;
    this.parserDelimiter = delimiter.length === 1 ? delimiter : UNIT_SEPARATOR;
    this.parser = dsvFormat(this.parserDelimiter);
    this.delimiterPattern = new RegExp(separator, 'g');
    if (isOneCharacter)
      this.strictRowsPattern = new RegExp(`${strictRow}(?:(?=[^"\\r\\n]*")${strictRow}){0,1000}`, 'y');
    this.lenientRowPattern = new RegExp(`${lenientCell}(?:${separator}${lenientCell})*(?:\\r\\n?|\\n)`, 'y');
    this.openRowPattern = new RegExp(`(?:${lenientCell}${separator})*${padding}${OPEN_QUOTE}$`, 'y');
    this.quotedCellOrDelimiter = new RegExp(
      `(?<=^|${separator})${padding}(${OPEN_QUOTE}")${padding}|${separator}`,
      'g',
    );
  }

  push(chunk: string): void {
    const text = this.pendingText + chunk;
    // A trailing CR may be the first half of CRLF, so it stays pending.
    const end = text.endsWith('\n')
      ? text.length
      : Math.max(text.lastIndexOf('\n'), text.slice(0, -1).lastIndexOf('\r')) + 1;
    this.pendingText = text.slice(this.splitLines(text.slice(0, end), false));
    if (this.pendingText.length > LIMITS.lineLength) throw createLineLengthError(this.name, this.line);
  }

  end(): void {
    if (this.pendingText) this.splitLines(`${this.pendingText}\n`, true);
  }

  /** Parses `text`, which ends with a line break, and returns the number of characters consumed. */
  private splitLines(text: string, isFinal: boolean): number {
    let offset = 0;
    const matchNext = (pattern?: RegExp): string | undefined => {
      if (pattern) pattern.lastIndex = offset;
      return pattern?.exec(text)?.[0];
    };
    while (offset < text.length) {
      const quoteOffset = text.indexOf('"', offset);
      const prefix = text.slice(offset, quoteOffset < 0 ? text.length : quoteOffset);
      const unquotedLength =
        quoteOffset < 0 ? prefix.length : prefix.lastIndexOf('\n') + 1 || prefix.lastIndexOf('\r') + 1;
      if (unquotedLength > 0) this.splitUnquotedLines(prefix.slice(0, unquotedLength));
      if ((offset += unquotedLength) === text.length) break;
      let rows = matchNext(this.strictRowsPattern);
      if (rows) this.parseRows(rows);
      else if ((rows = matchNext(this.lenientRowPattern)) && !this.hasStrayQuotes(rows))
        this.parseLenientRow(rows);
      else if (!isFinal && text.length - offset < LIMITS.quotedRowLength && matchNext(this.openRowPattern))
        break;
      else {
        this.sink.rejectRow(this.line++, 'a stray or unclosed quote');
        rows = matchNext(/[^\r\n]*(?:\r\n?|\n)/y)!;
      }
      offset += rows.length;
    }
    return offset;
  }

  private parseRows(text: string): void {
    const { sink } = this;
    let { line } = this;
    this.parser.parseRows(text, (cells) => void sink.addRow(cells, line++));
    this.line = line;
  }

  /** `String.split` for lines without quotes, but with one reused array. d3-dsv makes reading these 12 to 20% slower. */
  private splitUnquotedLines(lines: string): void {
    const { sink, delimiter } = this;
    let text = lines.includes('\r') ? lines.replace(/\r(?!\n)/g, '\n') : lines;
    // Leading and trailing whitespace of a line is not a delimiter.
    if (delimiter === WHITESPACE) text = text.replace(/[ \t]{2,}|\t/g, ' ').replace(/^ (?!$)|(?<!^) $/gm, '');
    const cells: string[] = [];
    for (let start = 0, next = text.indexOf(delimiter); start < text.length;) {
      const lineEnd = text.indexOf('\n', start);
      let count = 0;
      for (; next >= 0 && next < lineEnd; next = text.indexOf(delimiter, (start = next + delimiter.length)))
        cells[count++] = text.slice(start, next);
      cells[count++] = text.slice(start, text[lineEnd - 1] === '\r' ? lineEnd - 1 : lineEnd);
      if (cells.length > count) cells.length = count;
      sink.addRow(cells, this.line++);
      start = lineEnd + 1;
    }
  }

  private parseLenientRow(row: string): void {
    const nextLine = this.line + row.match(LINE_BREAK)!.length;
    const text = row
      .replace(this.quotedCellOrDelimiter, (_, quotedCell?: string) => quotedCell ?? this.parserDelimiter)
      .replace(LINE_BREAK, '\n');
    this.parseRows(this.delimiter === WHITESPACE ? text.replace(/^ (?!\n$)|(?<!^) (?=\n$)/g, '') : text);
    this.line = nextLine;
  }

  /** Whether two stray quotes enclose separate rows: most lines have numbers in the same columns as the first. */
  private hasStrayQuotes(row: string): boolean {
    const lines = row.split(LINE_BREAK).filter(Boolean);
    if (lines.length < 2) return false;
    const shapes = lines.map((line) => {
      const cells = line.replaceAll('"', '').split(this.delimiterPattern);
      return cells.map((cell) => Number(isNumber(cell))).join('');
    });
    const matchCount = shapes.filter((shape) => shape === shapes[0]).length;
    // Two lines without numbers match by chance too often, unless each is only a user and an item.
    const isConclusive = lines.length > 2 || shapes[0].includes('1') || shapes[0].length === 2;
    return isConclusive && shapes[0].length > 1 && matchCount > lines.length / 2;
  }
}
