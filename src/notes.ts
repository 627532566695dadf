import { CovarecError, type ErrorCode } from './errors.ts';
import type { MessageSegment, Note, Remedy, Wording } from './types/note.ts';

export type { MessageSegment, Note, Remedy };

const joinSegments = (
  segments: MessageSegment[],
  formatOption: (option: string) => string = String,
): string =>
  segments.map((segment) => (typeof segment === 'string' ? segment : formatOption(segment.option))).join('');

/**
 * Formats a note's finding and its remedies in an interface's own terms.
 * @param note An entry of `codedNotes`, or an error's `note`.
 * @param wording Formats the instruction to set one option.
 * @param formatOption Formats the name of an option that the finding mentions. By default it is unchanged.
 */
export function wordNote(note: Note, wording: Wording, formatOption?: (option: string) => string): string {
  const { finding = note.message, remedies = [], segments = [finding] } = note.params;
  const sentences = remedies.map(({ when, options = {}, ask }) => {
    const steps = Object.entries(options).map(([option, value]) => wording(option, value));
    const text = [...steps, ...(ask ? [wording(ask)] : [])].join(' and ');
    return when ? `If ${when}, ${text}.` : `${text[0].toUpperCase()}${text.slice(1)}.`;
  });
  return [joinSegments(segments, formatOption), ...sentences].join(' ');
}

const VALUE_DESCRIPTIONS: Record<string, string> = {
  columns: 'say which column is which',
  missing: 'the value that means "not rated"',
  encoding: 'its name',
  eventWeights: 'a weight for each',
  minRaters: 'a lower number',
};

const formatLibraryRemedy: Wording = (option, value) =>
  `set "${option}" to ${value === undefined ? VALUE_DESCRIPTIONS[option] : JSON.stringify(value)}`;

export function createNote(code: string, finding: string, params: Note['params'] = {}): Note {
  const note = { code, params: params.remedies ? { ...params, finding } : params, message: finding };
  return { ...note, message: wordNote(note, formatLibraryRemedy) };
}

/** An error whose message names options. Its note lets an interface format those names, as flags for example. */
export function createOptionError(code: ErrorCode, segments: MessageSegment[]): CovarecError {
  const message = joinSegments(segments);
  return new CovarecError(code, message, undefined, { code, params: { segments }, message });
}
