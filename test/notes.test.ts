import { expect, test } from 'vitest';
import { formatNote } from '../src/cli/notes.ts';
import { createNote, createOptionError } from '../src/notes.ts';

test("an option's name in an error becomes a flag, and the same word in a user's text does not", () => {
  const { message, note } = createOptionError('BAD_OPTION', [{ option: 'maxPer' }, ' names maxPer.']);
  expect([message, formatNote(note)]).toEqual(['maxPer names maxPer.', '--max-per names maxPer.']);
});

test('the library and the command each format the same remedies', () => {
  const remedies = [{ when: 'it is private', options: { includeUsers: true } }, { ask: 'minRaters' }];
  const note = createNote('EXAMPLE', 'It is empty.', { remedies });
  expect([note.params.finding, note.message, formatNote(note)]).toEqual([
    'It is empty.',
    'It is empty. If it is private, set "includeUsers" to true. Set "minRaters" to a lower number.',
    'It is empty. If it is private, pass --include-users. Pass --min-raters with a lower number.',
  ]);
});
