/** Applies the options `minUserRatings` and `minItemRatings` to the result of a read. */
import { selectPairs } from '../data/events/select.ts';
import { maskKCore } from '../data/k-core.ts';
import type { CovarecError } from '../errors.ts';
import { createNote, createOptionError, type Note } from '../notes.ts';
import type { Job } from '../runtime/job.ts';
import type { ReadOptions } from '../types/ratings.ts';
import { deriveResult } from './derive-result.ts';
import { formatCount } from './limits.ts';
import { formatList, formatQuantity } from './problems.ts';
import type { ReadResult } from './read-result.ts';

function createEmptyCoreError({ summary }: ReadResult, options: ReadOptions): CovarecError {
  const limits = (['minUserRatings', 'minItemRatings'] as const)
    .filter((option) => options[option])
    .flatMap((option, index) => [index > 0 ? ' and ' : '', { option }, ` of ${options[option]}`]);
  return createOptionError('UNSUITABLE_DATA', [
    'No rating is left under the ',
    ...limits,
    `. The data has ${formatQuantity(summary.ratings, 'rating')} of ${formatQuantity(summary.items, 'item')} by ${formatQuantity(summary.users, 'user')}, and each removal lowers the counts of the rest. Set a lower minimum.`,
  ]);
}

function createKCoreNote(source: ReadResult, core: ReadResult, options: ReadOptions): Note {
  const countRemoved = (count: (result: ReadResult) => number): number => count(source) - count(core);
  const removed = {
    ratings: countRemoved(({ summary }) => summary.ratings),
    users: countRemoved(({ summary }) => summary.users),
    items: countRemoved(({ summary }) => summary.items),
    guestOrders: countRemoved(({ summary }) => summary.guestOrders),
    // A rated item that becomes a cold-start item is counted in `items`.
    newItems: Math.max(
      0,
      countRemoved(({ dataset }) => dataset.newItems?.items.length ?? 0),
    ),
  };
  const quantities = [
    formatQuantity(removed.users, 'user'),
    formatQuantity(removed.items, 'item'),
    formatQuantity(removed.ratings, 'rating'),
    ...(removed.guestOrders > 0 ? [formatQuantity(removed.guestOrders, 'guest order')] : []),
    ...(removed.newItems > 0 ? [formatQuantity(removed.newItems, 'unrated catalog item')] : []),
  ];
  const limits = [
    ...(options.minUserRatings ? [`each user has at least ${formatCount(options.minUserRatings)}`] : []),
    ...(options.minItemRatings ? [`each item has at least ${formatCount(options.minItemRatings)}`] : []),
  ];
  const message = `Removed ${formatList(quantities, quantities.length)}. Of the ${formatQuantity(core.summary.ratings, 'rating')} left, ${limits.join(' and ')}.`;
  return createNote('K_CORE', message, removed);
}

/** Repeated events of a pair are one rating, and a guest order counts as a user. */
export async function filterKCore(job: Job, source: ReadResult, options: ReadOptions): Promise<ReadResult> {
  const { minUserRatings = 0, minItemRatings = 0 } = options;
  const { dataset } = source;
  const mask = await maskKCore(job, dataset.matrix, minUserRatings, minItemRatings);
  if (!mask.subarray(0, source.summary.ratings).includes(1)) throw createEmptyCoreError(source, options);
  // A cold-start item has no ratings, which is below any minimum.
  const settings = { notes: [], keepsColdItems: minItemRatings === 0 };
  const core = await deriveResult(job, source, await selectPairs(job, dataset, mask), settings);
  const { skipped, duplicates } = source.summary;
  const codedNotes = [...source.summary.codedNotes, createKCoreNote(source, core, options)];
  const notes = codedNotes.map(({ message }) => message);
  return { ...core, summary: { ...core.summary, skipped, duplicates, notes, codedNotes } };
}
