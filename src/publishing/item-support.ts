/** The items that have enough raters to be published. */
import { CovarecError } from '../errors.ts';
import { MIN_RATERS } from '../min-raters.ts';
import { createNote, type Note } from '../notes.ts';

export const findSupportedItems = (raterCounts: Uint32Array, minRaters: number): Uint32Array =>
  Uint32Array.from(raterCounts.keys()).filter((item) => raterCounts[item] >= minRaters);

export function requireSupportedItems(raterCounts: Uint32Array, minRaters: number): Uint32Array {
  const items = findSupportedItems(raterCounts, minRaters);
  if (items.length > 0) return items;
  const note = createNote(
    'NO_SUPPORTED_ITEMS',
    `No item has ${minRaters} raters, so a file that reveals no user would be empty.`,
    {
      remedies: [
        { when: 'the file is for private use', ask: 'minRaters' },
        { when: 'it should also keep the users', options: { includeUsers: true } },
      ],
    },
  );
  throw new CovarecError('UNSUITABLE_DATA', note.message, undefined, note);
}

/**
 * @param totalCount - The number of trained items, without the catalog's new ones.
 * @param hasColdStart - Whether omitted items that the catalog lists are still recommended by their content.
 */
export function createOmissionNotes(
  totalCount: number,
  retainedCount: number,
  minRaters = MIN_RATERS,
  hasColdStart = false,
): Note[] {
  const omittedCount = totalCount - retainedCount;
  if (omittedCount <= 0) return [];
  const items = `${omittedCount} of the ${totalCount} items that people have had`;
  const reason = `for having fewer than ${minRaters} raters`;
  const message = hasColdStart
    ? `The file holds nothing that was learned of ${items}, ${reason}. Those that the catalog lists are placed by their content.`
    : `${items} ${omittedCount === 1 ? 'was' : 'were'} left out ${reason}.`;
  return [createNote('ITEMS_LEFT_OUT', message)];
}
