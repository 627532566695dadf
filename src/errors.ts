import type { Note } from './types/note.ts';

export type ErrorCode =
  | 'BAD_OPTION'
  | 'UNREADABLE_FILE'
  | 'AMBIGUOUS_FILE'
  | 'NOT_RATINGS'
  | 'ONE_PERSON'
  | 'FETCH_FAILED'
  | 'LIMIT_EXCEEDED'
  | 'OUT_OF_MEMORY'
  | 'UNKNOWN_USER'
  | 'UNKNOWN_ITEM'
  | 'UNSUITABLE_DATA'
  | 'UNSUPPORTED'
  | 'DIVERGED'
  | 'BAD_MODEL_FILE'
  | 'CANCELED'
  | 'DISPOSED'
  | 'WORKER_LOST'
  | 'INTERNAL';

/** Every failure of the library. `code` is stable; the message names the cause and the remedy. */
export class CovarecError extends Error {
  override readonly name = 'CovarecError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    /** Plain data that helps a program to recover, such as the preview of an ambiguous file. */
    readonly details?: unknown,
    /** The cause as a code, with its remedies and the options that it names as data. */
    readonly note?: Note,
  ) {
    super(message);
  }
}

/** Quotes, escapes and truncates a user's text for a message. */
export function quoteText(text: unknown): string {
  const fullText = String(text);
  return JSON.stringify(fullText.length > 60 ? `${fullText.slice(0, 60)}…` : fullText);
}

export const createCanceledError = (): CovarecError => new CovarecError('CANCELED', 'The call was canceled.');
