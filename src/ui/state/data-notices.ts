/** What the page says when a reading does not simply end in lists. */
import { inPageWords } from '../reader-notes.ts';
import { withoutFiles } from './corrections.ts';
import type { Notice } from './host.ts';
import { type Change, type DataSet, namesOf } from './kept/data-set.ts';
import type { Loaded } from './reading.ts';
import { hasCode } from './task.ts';

export const REMOVED_NOTICE: Notice = {
  tone: 'info',
  title: 'That data set was removed',
  text: 'The sample is on show.',
};

export const unfinishedNotice = ({ name }: DataSet, read: () => unknown): Notice => ({
  tone: 'info',
  title: `Reading ${name} did not finish last time`,
  text: 'It was not started again, in case it is too much for this device.',
  action: { label: 'Read it again', run: read },
});

export const failureNotice = (name: string, error: Error, set?: DataSet): Notice => ({
  tone: 'error',
  title: `Could not open ${name}`,
  text: inPageWords(error),
  links: hasCode(error, 'FETCH_FAILED') ? set?.urls.map((url) => new URL(url)) : undefined,
});

/** Nothing, unless the reading took in files that the data set did not have `before`. */
export function addedNotice(
  before: DataSet,
  { source }: Loaded,
  correct: (change: Change) => void,
): Notice | undefined {
  const added = source.files.filter(
    ({ key, fetched }) => !fetched && !before.files.some((file) => file.key === key),
  );
  if (added.length === 0) return undefined;
  return {
    tone: 'info',
    title: `Added ${namesOf(added)} to ${before.name}`,
    text: 'It describes the items, and holds no ratings.',
    action: { label: 'Remove it', run: () => correct(withoutFiles(added)) },
  };
}
