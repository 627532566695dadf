/** Line-oriented formats of research data sets: the Netflix Prize's files and Matrix Market. */
import { createLineLengthError, LIMITS } from '../limits.ts';
import { collectSample, createNotRatingsError, createUnreadableError, scanText } from './table.ts';
import type { RowSink, Splitter, Table } from './table.ts';
import type { TextFile } from './text.ts';

/** Calls `onLine` with each non-blank line, trimmed, and its line number. */
function createLineSplitter(name: string, onLine: (text: string, line: number) => void): Splitter {
  let line = 1;
  let pendingText = '';
  function push(chunk: string): void {
    const text = pendingText + chunk;
    // A trailing CR may be the first half of CRLF.
    const lines = text.includes('\r') ? text.split(/\r\n|\n|\r(?!$)/) : text.split('\n');
    pendingText = lines.pop()!;
    if (pendingText.length > LIMITS.lineLength) throw createLineLengthError(name, line);
    for (const untrimmed of lines) {
      const trimmed = untrimmed.trim();
      if (trimmed) onLine(trimmed, line);
      line++;
    }
  }
  return { push, end: () => void (pendingText && push('\n')) };
}

function createLineTable(
  file: TextFile,
  names: string[],
  createSplitter: (sink: RowSink) => Splitter,
): Table {
  const { name, head, isHeadComplete } = file;
  const sample = collectSample((sink) => createSplitter(sink).push(isHeadComplete ? `${head}\n` : head));
  return {
    name,
    names,
    sample,
    scan: (sink, onProgress) => scanText(file, createSplitter(sink), onProgress),
  };
}

/** A line such as `12:` gives the item of the `user,rating,date` lines below it. */
export function openNetflixRatings(firstFile: TextFile, laterFiles: (() => Promise<TextFile>)[]): Table {
  const { name } = firstFile;
  const [, firstRow] = firstFile.head.split(/[\r\n]+/, 20).filter((line) => line.trim());
  if (!/^\s*\w+,[\d.]+\s*(,|$)/.test(firstRow ?? ''))
    throw createNotRatingsError(name, 'lists users under items, with no ratings');
  const names = ['item', 'user', 'rating', 'date'].slice(0, firstRow.split(',').length + 1);
  let item = '';
  const createSplitter = (sink: RowSink): Splitter =>
    createLineSplitter(name, (text, line) => {
      if (text.endsWith(':')) item = text.slice(0, -1);
      else if (text.includes(',')) sink.addRow([item, ...text.split(',')], line);
      else sink.rejectRow(line, 'too few cells');
    });
  return {
    ...createLineTable(firstFile, names, createSplitter),
    // The files form one table and are opened one at a time: the data set has one for each of its 17,770 items.
    async scan(sink, onProgress) {
      const splitter = createSplitter(sink);
      const files = [async () => firstFile, ...laterFiles];
      for (const [index, openFile] of files.entries()) {
        item = '';
        await scanText(await openFile(), splitter, (fraction) =>
          onProgress((index + fraction) / files.length),
        );
      }
    },
  };
}

/** Lines of `id,year,title`, in which a title with commas is not quoted. */
export function openNetflixTitles(file: TextFile): Table {
  return createLineTable(file, ['movieId', 'year', 'title'], (sink) =>
    createLineSplitter(file.name, (text, line) => {
      const [item, year = '', ...cells] = text.split(',');
      // A spreadsheet that saves the file again pads its rows, or quotes its titles.
      while (cells.at(-1) === '') cells.pop();
      const title = cells.join(',').replace(/^"(.*)"$/, (_, inner: string) => inner.replaceAll('""', '"'));
      sink.addRow([item, year === 'NULL' ? '' : year, title], line);
    }),
  );
}

const MATRIX_MARKET_HEADER =
  /^\s*%+MatrixMarket\s+matrix\s+coordinate\s+(real|double|integer|pattern)\s+(general|symmetric)/i;

/** Coordinate format. The one-based row and column indices are the user and item ids. */
export function openMatrixMarket(file: TextFile): Table {
  const { name } = file;
  const [, field, symmetry] = MATRIX_MARKET_HEADER.exec(file.head) ?? [];
  if (!field) throw createNotRatingsError(name, 'is a dense, complex or skew-symmetric Matrix Market file');
  const isSymmetric = /symmetric/i.test(symmetry);
  const names = /pattern/i.test(field) ? ['user', 'item'] : ['user', 'item', 'value'];
  let declaredCount: number | undefined;
  let entryCount = 0;
  const table = createLineTable(file, names, (sink) => {
    [declaredCount, entryCount] = [undefined, 0];
    return createLineSplitter(name, (text, line) => {
      if (text.startsWith('%')) return;
      const cells = text.split(/\s+/);
      // The first line holds the counts of rows, columns and entries.
      if (declaredCount === undefined) return void (declaredCount = Number(cells[2]));
      entryCount++;
      if (cells.length < names.length) return sink.rejectRow(line, 'too few cells');
      sink.addRow(cells, line);
      if (isSymmetric && cells[0] !== cells[1]) sink.addRow([cells[1], cells[0], ...cells.slice(2)], line);
    });
  });
  return {
    ...table,
    async scan(sink, onProgress) {
      await table.scan(sink, onProgress);
      if (entryCount !== declaredCount)
        throw createUnreadableError(
          name,
          `has ${entryCount} entries, but declares ${declaredCount || 'none'}`,
        );
    },
  };
}
