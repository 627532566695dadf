/** Step 1: reduces a training set to what enough users support. A public model is fitted to that alone. */
import { gatherItems } from '../data/catalog/columns.ts';
import type { TrainingSet } from '../data/events/select.ts';
import { getRowLengths } from '../linalg/sparse-rows.ts';
import type { Job } from '../runtime/job.ts';
import { findSupportedItems } from './item-support.ts';
import { splitHistories, type SplitHistories } from './pair-support.ts';
import { topCodeUsers } from './top-coding.ts';

/** Nothing that is published by default rests on fewer users. */
export const LOWEST_MIN_SUPPORT = 3;

/** Column k of its `data` is item `retainedItems[k]` of the unfiltered set. */
export type SupportedData = SplitHistories & { retainedItems: Uint32Array };

/** Returns undefined if no pair of items has `minSupport` users. */
export async function filterBySupport(
  job: Job,
  data: TrainingSet,
  minRaters: number,
  minSupport: number,
): Promise<SupportedData | undefined> {
  const retainedItems = findSupportedItems(getRowLengths(data.matrix.byItem), minRaters);
  if (retainedItems.length < 2) return undefined;
  const split = await job.withChildScope(
    (job) => splitHistories(job, data, retainedItems, minSupport),
    0,
    0.1,
  );
  if (!split) return undefined;
  const catalog = data.catalog && gatherItems(data.catalog, retainedItems);
  return { ...split, retainedItems, data: { ...(await topCodeUsers(job, split.data, minSupport)), catalog } };
}
