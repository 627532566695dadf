import type { Note } from '../../index.ts';
import { isAboutCharges, isDoubt } from '../reader-notes.ts';
import type { Data } from './data.ts';
import type { Host } from './host.ts';

/** The reader's notes that call for a look, until the user dismisses them. */
export class Warnings {
  private readonly dismissed = new WeakSet<Note>();

  constructor(
    private readonly host: Host,
    private readonly data: Data,
  ) {}

  /** Those that say it may have guessed wrong. */
  get doubts(): Note[] {
    return this.standing.filter(isDoubt);
  }

  /** The one on items that sound like postage or fees. */
  get charges(): Note | undefined {
    return this.standing.find(isAboutCharges);
  }

  private get standing(): Note[] {
    return this.data.loaded?.ratings.summary.codedNotes.filter((note) => !this.dismissed.has(note)) ?? [];
  }

  dismiss(notes: readonly Note[]): void {
    for (const note of notes) this.dismissed.add(note);
    this.host.changed();
  }
}
