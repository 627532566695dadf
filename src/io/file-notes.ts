/** Aggregates the notes of many files: each is stated once, with its counts summed. */
import { UNKNOWN_EVENT_WEIGHT } from '../data/events/weights.ts';
import { quoteText } from '../errors.ts';
import { createNote, type Note, type Remedy } from '../notes.ts';
import type { FileReport } from '../types/ratings.ts';
import type { Table } from './formats/table.ts';
import type { IngestedTable } from './ingest/ingest-table.ts';
import { formatCount } from './limits.ts';
import { formatList, formatQuantity, type Problem } from './problems.ts';

export const sumNumbers = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0);

export const quoteList = (texts: string[], maxCount?: number): string =>
  formatList(texts.map(quoteText), maxCount);

function groupBy<T>(elements: T[], getKey: (element: T) => string): T[][] {
  const groups = new Map(elements.map((element) => [getKey(element), [] as T[]]));
  for (const element of elements) groups.get(getKey(element))!.push(element);
  return [...groups.values()];
}

export const countProblemRows = (action: Problem['action'], files: FileReport[]): number =>
  sumNumbers(
    files.flatMap((file) => file.problems).map((problem) => (problem.action === action ? problem.count : 0)),
  );

/** One note for each reason, with its first lines, and the total of skipped rows if they have several reasons. */
export function createProblemNotes(files: FileReport[]): Note[] {
  const problems = files.flatMap((file) => file.problems.map((problem) => ({ ...problem, file })));
  const notes = groupBy(problems, ({ reason }) => reason).map((group) => {
    const [{ action, reason, lines, file, count }] = group;
    const rows = sumNumbers(group.map((problem) => problem.count));
    const location = [
      `line${lines.length > 1 ? 's' : ''} ${lines.join(', ')}${count > lines.length ? ', …' : ''}`,
      files.length > 1 ? ` of ${quoteText(file.name)}` : '',
      group.length > 1 ? `, and in ${formatQuantity(group.length - 1, 'other file')}` : '',
    ].join('');
    const [code, verb] = action === 'merged' ? ['MERGED', 'Merged'] : ['SKIPPED', 'Skipped'];
    const quantity = formatQuantity(rows, file.layout === 'rows' ? 'row' : 'cell');
    return createNote(code, `${verb} ${quantity} with ${reason} (${location}).`, { reason, rows });
  });
  const rows = countProblemRows('skipped', files);
  if (notes.filter(({ code }) => code === 'SKIPPED').length > 1)
    notes.push(createNote('SKIPPED_IN_ALL', `Skipped ${formatCount(rows)} in all.`, { rows }));
  return notes;
}

export function createEncodingNotes(tables: Table[]): Note[] {
  const files = tables.filter((table) => table.guessedEncoding).map(({ name }) => name);
  const message = `Read ${quoteList(files, 3)} as Windows-1252, because the text is not UTF-8.`;
  const remedies: Remedy[] = [{ when: 'names look wrong', ask: 'encoding' }];
  return files.length > 0 ? [createNote('GUESSED_ENCODING', message, { files, remedies })] : [];
}

function* generateEventNotes(tables: IngestedTable[]): Iterable<Note> {
  const weights = new Map(tables.flatMap(({ ingester }) => [...ingester.eventWeights]));
  const names = [...weights.keys()].sort();
  const recognized = names.flatMap((name) =>
    weights.get(name) === undefined ? [] : [[name, weights.get(name)]],
  );
  const list = formatList(
    recognized.map(([name, weight]) => `${quoteText(name)} ${weight}`),
    10,
  );
  if (list)
    yield createNote('EVENT_WEIGHTS', `Weighted the events: ${list}.`, {
      weights: Object.fromEntries(recognized),
    });
  const types = names.filter((name) => weights.get(name) === undefined);
  const message = `Gave the weight of a view, ${UNKNOWN_EVENT_WEIGHT}, to ${quoteList(types)}.`;
  const remedies: Remedy[] = [{ when: 'they mean more or less', ask: 'eventWeights' }];
  if (types.length > 0) yield createNote('UNKNOWN_EVENTS', message, { types, remedies });
}

/** The notes from inferring and ingesting `tables`. A note that applies to only some of them names those. */
export function* createTableNotes(tables: IngestedTable[]): Iterable<Note> {
  const fileNotes = tables.flatMap(({ notes, inferred }) =>
    notes.map((note) => ({ note, file: inferred.frame.table.name })),
  );
  for (const group of groupBy(fileNotes, ({ note }) => note.message)) {
    const [{ note }, files] = [group[0], group.map(({ file }) => file)];
    const message = `${quoteList(files, 3)}: ${note.params.finding ?? note.message}`;
    yield group.length === tables.length ? note : createNote(note.code, message, { ...note.params, files });
  }
  const lines = sumNumbers(tables.map(({ inferred }) => inferred.frame.preambleLineCount));
  if (lines > 0)
    yield createNote('PASSED_OVER', `Ignored ${formatQuantity(lines, 'line')} above the table.`, { lines });
  const rows = sumNumbers(tables.map(({ ingester }) => ingester.undatedRowCount));
  if (rows > 0)
    yield createNote('NO_TIME', `Kept ${formatQuantity(rows, 'row')} with no readable time.`, { rows });
  yield* generateEventNotes(tables);
}
