/** The items that any of several scorers puts near the top of a user's list, with every scorer's score for each. */
import { getIdealDcg, getListIndices, RankingMetrics } from '../../evaluation/metrics.ts';
import { getRowIndices, getRowLength, sliceSparse, type Dense } from '../../linalg/matrix.ts';
import { getBatchSize, selectTopKExcluding, type Scores, type TopK } from '../../linalg/scores/scores.ts';
import { addColumns, createWideDense } from '../../linalg/wide.ts';
import type { Job } from '../../runtime/job.ts';
import type { ValidationBatch } from './holdouts.ts';

/** The length of the lists that are judged. */
export const VALIDATION_CUTOFF = 20;

export interface Shortlist {
  items: Uint32Array;
  /** Item by item, each scorer's score. */
  cells: Float32Array;
  /** The places of the hidden items. There is at least one, since the others say nothing about order. */
  hits: number[];
  /** NDCG counts a hit for less where more is hidden. */
  weight: number;
  /** Which holdout it is from. */
  source: number;
}

export const createValidationMetrics = (items: number): RankingMetrics =>
  new RankingMetrics(VALIDATION_CUTOFF, new Uint8Array(items));

export interface ShortlistOptions {
  source: number;
  /** How many items each scorer proposes. */
  count: number;
  /** Each scorer's own lists are added to its metrics. */
  metrics?: RankingMetrics[];
  /** Given these, each scorer also proposes by its scaled scores. */
  scales?: Float32Array;
  /** Whether repeats are hits too, so that each user's own items are on their list. */
  repeats?: boolean;
}

export async function buildShortlists(
  job: Job,
  { queries: { history }, ...hidden }: ValidationBatch,
  all: Scores[],
  { source, count, metrics, scales, repeats }: ShortlistOptions,
): Promise<Shortlist[]> {
  const { rows, columns } = history;
  const test = repeats ? hidden.withRepeats : hidden.test;
  const size = getBatchSize(job, columns);
  const [places, listedIn] = [new Uint32Array(columns), new Int32Array(columns).fill(-1)];
  const [found, listed] = [[] as Shortlist[], new Uint32Array(columns)];

  function addList(person: number, row: number, batches: Dense[], tops: TopK[]): void {
    let length = 0;
    const add = (items: ArrayLike<number>): void => {
      for (let at = 0; at < items.length && items[at] >= 0; at++) {
        if (listedIn[items[at]] === person) continue;
        listedIn[items[at]] = person;
        listed[(places[items[at]] = length++)] = items[at];
      }
    };
    if (repeats) add(getRowIndices(history, person));
    for (const top of tops) add(getListIndices(top, row));
    const hits = [];
    for (const item of getRowIndices(test, person)) if (listedIn[item] === person) hits.push(places[item]);
    if (hits.length === 0) return;
    const cells = new Float32Array(length * batches.length);
    batches.forEach(({ data, stride }, k) => {
      for (let place = 0; place < length; place++)
        cells[place * batches.length + k] = data[row * stride + listed[place]];
    });
    const weight = 1 / getIdealDcg(Math.min(VALIDATION_CUTOFF, getRowLength(test, person)));
    found.push({ items: listed.slice(0, length), cells, hits, weight, source });
  }

  async function addBatch(job: Job, first: number): Promise<void> {
    const batchHistory = sliceSparse(history, first, Math.min(rows, first + size));
    const [batches, tops]: [Dense[], TopK[]] = [[], []];
    for (const [k, scores] of all.entries()) {
      const batch = (batches[k] = await createWideDense(job, batchHistory.rows, columns));
      await scores.addTo(job, batch, first, 1);
      const top = await selectTopKExcluding(job, batch, batchHistory, count);
      tops.push(top);
      for (let row = 0; metrics && row < batchHistory.rows; row++)
        metrics[k].addList(getListIndices(top, row), getRowIndices(test, first + row));
      if (!scales) continue;
      const scaled = await createWideDense(job, batchHistory.rows, columns);
      await addColumns(job, scaled, batch, 1, { scales });
      tops.push(await selectTopKExcluding(job, scaled, batchHistory, count));
      job.release(scaled);
    }
    for (let row = 0; row < batchHistory.rows; row++) addList(first + row, row, batches, tops);
  }
  for (let first = 0; first < rows; first += size) await job.withChildScope((job) => addBatch(job, first));
  return found;
}
