/** Converts the caller's ids to indices, and indices back to results. */
import { describeItem, findIdIndex } from '../data/dataset.ts';
import { CovarecError, quoteText } from '../errors.ts';
import { createOptionError } from '../notes.ts';
import type { TopK } from '../linalg/scores/scores.ts';
import { validateId } from '../options.ts';
import type { Job } from '../runtime/job.ts';
import type { Recommendation } from '../types/common.ts';
import { parseHistory } from './history.ts';
import { createUserQuery, createVisitorQuery, type Interaction, type ListQueries } from './queries.ts';
import { findItemIndex, type ServedModel } from './served-model.ts';
import { readList } from './top-k.ts';

export function requireUserIndex({ users }: ServedModel, id: unknown): number {
  const index = findIdIndex(users, validateId('user', id));
  if (index >= 0) return index;
  requireUsers({ users });
  throw new CovarecError(
    'UNKNOWN_USER',
    `There is no user ${quoteText(id)} in the ratings. A new visitor gets a list from their history.`,
  );
}

export function requireUsers({ users }: Pick<ServedModel, 'users'>): void {
  if (users.length > 0) return;
  throw createOptionError('UNKNOWN_USER', [
    'This model was saved without its users. Recommend from a history, or save it with ',
    { option: 'includeUsers' },
    '.',
  ]);
}

export function requireItemIndex(model: ServedModel, id: unknown): number {
  const index = findItemIndex(model, validateId('item', id));
  if (index < 0) throw new CovarecError('UNKNOWN_ITEM', `The model knows no item ${quoteText(id)}.`);
  return index;
}

/** Skips unknown items and returns their ids. A history of only unknown items is an error, unless `allowAllUnknown`. */
export function parseVisitorQuery(
  job: Job,
  model: ServedModel,
  history: unknown,
  allowAllUnknown = false,
): { queries: ListQueries; unknownItems: string[] } {
  const interactions: Interaction[] = [];
  const unknownIds = new Set<string>();
  for (const { id, ...fields } of parseHistory(history)) {
    const item = findItemIndex(model, id);
    if (item < 0) unknownIds.add(id);
    else interactions.push({ item, ...fields });
  }
  const unknownItems = [...unknownIds];
  if (!allowAllUnknown && unknownItems.length > 0 && interactions.length === 0)
    throw new CovarecError(
      'UNKNOWN_ITEM',
      `The model knows no item of this history, such as ${quoteText(unknownItems[0])}. Give item ids as they are in the ratings.`,
    );
  return { queries: createVisitorQuery(job, model, interactions), unknownItems };
}

export const resolveQuery = (job: Job, model: ServedModel, userOrHistory: unknown): ListQueries =>
  Array.isArray(userOrHistory)
    ? parseVisitorQuery(job, model, userOrHistory).queries
    : createUserQuery(job, model, requireUserIndex(model, userOrHistory));

/** Returns the first row of `lists`, with each item's id and catalog fields. */
export const describeList = (model: ServedModel, lists: TopK): Recommendation[] =>
  readList(lists, 0).map(({ item, score }) => ({ ...describeItem(model, item), score }));
