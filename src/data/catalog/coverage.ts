/** Decides whether the items that a catalog lacks are discontinued, or the catalog is partial. */
import { createNote, type Note } from '../../notes.ts';

/** A catalog that lists at most this fraction of the expected items is partial. */
const MIN_COVERAGE = 0.5;
/** It is complete all the same if its items have this fraction of the recent sales. */
const MIN_SALES_COVERAGE = 0.9;

export interface CoverageRule {
  /** Names the expected items in the note, after "the N items". */
  description: string;
  minCoverage?: number;
  /** An item's recent sales, in any unit. Called only for a catalog under `minCoverage`. */
  getRecentSales?: (id: string) => number;
}

/** The `expectedItems` that no list may hold because a complete catalog lacks them, and a note if it lacks any. */
export function findAbsentItems(
  expectedItems: string[],
  listedItems: Set<string>,
  { description, minCoverage = MIN_COVERAGE, getRecentSales }: CoverageRule,
): { absentItems: Set<string>; notes: Note[] } {
  const items = expectedItems.filter((id) => !listedItems.has(id));
  if (items.length === 0) return { absentItems: new Set(), notes: [] };
  const sumSales = (ids: string[]): number => ids.reduce((sum, id) => sum + (getRecentSales?.(id) ?? 0), 0);
  const isComplete =
    1 - items.length / expectedItems.length > minCoverage ||
    1 - sumSales(items) / sumSales(expectedItems) >= MIN_SALES_COVERAGE;
  // The message has no ids, because a model's notes can be published.
  const [count, total] = [items, expectedItems].map(({ length }) => length.toLocaleString('en-US'));
  const finding = `The catalog lacks ${count} of the ${total} items ${description}`;
  const params = { count: items.length, items };
  return isComplete
    ? {
        absentItems: new Set(items),
        notes: [
          createNote('CATALOG_ABSENT', `${finding}. Those count in histories, and are in no list.`, params),
        ],
      }
    : {
        absentItems: new Set(),
        notes: [
          createNote(
            'CATALOG_PARTIAL',
            `${finding}, so it is read as partial, and those can still be recommended. Check that the file is not truncated.`,
            params,
          ),
        ],
      };
}
