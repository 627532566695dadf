/** One split of an evaluation, as two data sets of their own. */
import type { Dataset } from '../data/dataset.ts';
import { forEachRow, selectPairs, type TrainingSet } from '../data/events/select.ts';
import { deriveResult } from '../io/derive-result.ts';
import { formatQuantity } from '../io/problems.ts';
import type { ReadResult } from '../io/read-result.ts';
import { countEntries, getRowLength } from '../linalg/matrix.ts';
import { createNote, createOptionError, type Note } from '../notes.ts';
import type { Job } from '../runtime/job.ts';
import {
  createInsufficientDataError,
  includesColdItems,
  planSplits,
  type EvaluationSplit,
  type SplitSettings,
} from './splits.ts';

/** The held-out pairs with their events. A split without `testEvents` holds out all the events of its pairs. */
async function getHeldOut(job: Job, dataset: Dataset, split: EvaluationSplit): Promise<TrainingSet> {
  const { test, testEvents = split.sessions?.events } = split;
  if (testEvents || !dataset.events) return { matrix: test, events: testEvents };
  const [{ rows, rowOffsets, indices }, heldOut] = [dataset.matrix.byUser, test.byUser];
  const mask = job.array(Uint8Array, indices.length);
  await forEachRow(job, rows, (row) => {
    for (
      let entry = rowOffsets[row], next = heldOut.rowOffsets[row];
      next < heldOut.rowOffsets[row + 1];
      entry++
    )
      next += mask[entry] = Number(indices[entry] === heldOut.indices[next]);
  });
  return selectPairs(job, dataset, mask);
}

function createColdItemsNote(ratings: number): Note {
  const message = `Left out ${formatQuantity(ratings, 'held-out rating')} of items with no training rating, which this split does not test.`;
  return createNote('COLD_ITEMS_LEFT_OUT', message, { ratings });
}

/** The index among the planned splits of `fold`, which counts from 1. */
function resolveFold({ split, folds }: SplitSettings, fold?: number): number {
  if (fold === undefined) return 0;
  if (split === 'folds' && fold <= folds) return fold - 1;
  const cause =
    split === 'folds'
      ? ` is ${fold}, but there are ${folds} folds. They count from 1.`
      : ` has no meaning with the split '${split}'. Leave it out, or change the split.`;
  throw createOptionError('BAD_OPTION', [{ option: 'fold' }, cause]);
}

/** The test set lacks the cold items that `evaluate` leaves out, so that every tool is scored on the same ratings. */
export async function splitResult(
  job: Job,
  source: ReadResult,
  settings: SplitSettings,
  { seed, fold }: { seed: number; fold?: number },
): Promise<Record<'train' | 'test', ReadResult>> {
  const { dataset } = source;
  const splits = planSplits(dataset, settings, seed);
  const split = await splits[resolveFold(settings, fold)](job);
  const heldOut = await getHeldOut(job, dataset, split);
  const { indices } = heldOut.matrix.byUser;
  const mask = job.array(Uint8Array, indices.length).fill(1);
  if (!includesColdItems(settings))
    for (let entry = 0; entry < mask.length; entry++)
      mask[entry] = Math.sign(getRowLength(split.train.matrix.byItem, indices[entry]));
  const tested = await selectPairs(job, heldOut, mask);
  const testedCount = countEntries(tested.matrix.byUser);
  if (testedCount === 0 || split.train.matrix.byUser.rowOffsets[dataset.users.length] === 0)
    throw createInsufficientDataError(dataset, settings);

  // A later read that extends either set needs this note.
  const notes = source.summary.codedNotes.filter(({ code }) => code === 'ORDERS_AS_USERS');
  const testNotes =
    testedCount < mask.length ? [...notes, createColdItemsNote(mask.length - testedCount)] : notes;
  const train = await deriveResult(job, source, split.train, { notes, keepsColdItems: true });
  const test = await deriveResult(job, source, tested, { notes: testNotes, keepsColdItems: false });
  const { events, matrix } = train.dataset;
  const orderOffset = (source.orderOffset ?? 0) + (events?.items.length ?? matrix.byUser.rows);
  return { train, test: { ...test, orderOffset } };
}
