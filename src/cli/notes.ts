import { type Note, wordNote, type Wording } from '../index.ts';
import { toFlag } from './flags.ts';

const PLACEHOLDERS: Record<string, string> = {
  columns: 'user=COLUMN,item=COLUMN,rating=COLUMN',
  missing: 'VALUE (the one that means "not rated", if any)',
  encoding: 'NAME',
  eventWeights: 'TYPE=WEIGHT',
  minRaters: 'with a lower number',
};

/** A value may be text from a file, so it is quoted for a shell. */
const quoteShellWord = (text: string): string =>
  /^[\w.,=-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;

function toFlagValues(value: unknown): string[] {
  if (Array.isArray(value)) return value.map(String);
  if (typeof value !== 'object' || !value) return [value === false ? 'none' : String(value)];
  const pairs = Object.entries(value).map(([key, entry]) => `${key}=${entry ?? 'none'}`);
  return [pairs.join()];
}

const formatFlagRemedy: Wording = (option, value) => {
  if (value === true) return `pass ${toFlag(option)}`;
  const values = value === undefined ? [PLACEHOLDERS[option]] : toFlagValues(value).map(quoteShellWord);
  return `pass ${values.map((text) => `${toFlag(option)} ${text}`).join(' ')}`;
};

/** Formats a note with flags instead of the library's options. */
export const formatNote = (note: Note): string => wordNote(note, formatFlagRemedy, toFlag);
