import { quoteText } from '../../errors.ts';
import { createNote, type Note } from '../../notes.ts';
import type { CatalogFile } from '../ingest/catalog.ts';
import { formatCount } from '../limits.ts';

const EXAMPLE_COUNT = 3;

/** A note, with examples from both sides, for each file that matches under half of the `knownItems` that it could. */
export function createMismatchNotes(files: CatalogFile[], knownItems: string[]): Note[] {
  return files.flatMap(({ report: { name, use }, ids }) => {
    const missingItems = knownItems.filter((id) => !ids.has(id));
    const matched = knownItems.length - missingItems.length;
    if (use === 'links' || 2 * matched >= Math.min(knownItems.length, ids.size)) return [];
    const knownSet = new Set(knownItems);
    const [inCatalog, inRatings] = [[...ids].filter((id) => !knownSet.has(id)).sort(), missingItems].map(
      (items) => items.slice(0, EXAMPLE_COUNT),
    );
    return createNote(
      'CATALOG_MISMATCH',
      `${quoteText(name)} has ${matched ? `only ${formatCount(matched)}` : 'none'} of the ${formatCount(knownItems.length)} items. Its ids look like ${inCatalog.map(quoteText).join(', ')}, and those that it lacks like ${inRatings.map(quoteText).join(', ')}. Use the same ids on both sides.`,
      { file: name, matched, inCatalog, inRatings },
    );
  });
}
