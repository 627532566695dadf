/** The candidate generator of a model's `Scorer`: top-k selection over its scores for the whole catalog. */
import { getRowLength } from '../../linalg/matrix.ts';
import { materializeRow, selectTopK, type Scores, type TopK } from '../../linalg/scores/scores.ts';
import { computePopularityScores } from '../../models/shared/popularity/scores.ts';
import type { Job } from '../../runtime/job.ts';
import type { ListQueries } from '../queries.ts';
import type { ServedModel } from '../served-model.ts';
import { truncateAtZero } from '../top-k.ts';
import type { CandidateGenerator } from './contract.ts';

/** Scores for a batch. The first layer applies to every row, and each later one overrides it in its `rows`. */
export interface ScoreLayer {
  scores: Scores;
  rows?: number[];
}

/** Rows with an empty `history` (cold start) fall back to trending scores, because most scorers would tie on every item. */
export async function computeModelLayers(
  job: Job,
  { scorer, getRecentSales }: ServedModel,
  queries: ListQueries,
): Promise<ScoreLayer[]> {
  const { history, seenItems, firstUser } = queries;
  if (scorer.isNonPersonalized) return [{ scores: await scorer.computeScores(job, queries) }];
  const computeFallback = async (): Promise<Scores> =>
    computePopularityScores(job, await getRecentSales(job), history.rows);
  if (history.rows === 1 && getRowLength(history, 0) === 0) return [{ scores: await computeFallback() }];
  const layer = { scores: await scorer.computeScores(job, queries) };
  // Users without `seenItems` exist only in a training fold, where they get no list.
  const rows = [];
  for (let row = 0; row < history.rows; row++)
    if (getRowLength(history, row) === 0 && (firstUser === undefined || getRowLength(seenItems, row) > 0))
      rows.push(row);
  return rows.length > 0 ? [layer, { scores: await computeFallback(), rows }] : [layer];
}

/** Calls `select` for each layer, and returns each row's list from the last layer that applies to it. */
export async function mergeLayerLists(
  [baseLayer, ...overrides]: ScoreLayer[],
  select: (layer: ScoreLayer) => Promise<TopK>,
): Promise<TopK> {
  const lists = await select(baseLayer);
  for (const layer of overrides) {
    const { indices, scores, count } = await select(layer);
    for (const row of layer.rows!) {
      lists.indices.set(indices.subarray(row * count, (row + 1) * count), row * count);
      lists.scores.set(scores.subarray(row * count, (row + 1) * count), row * count);
    }
  }
  return lists;
}

export const createScoreGenerator = (layers: ScoreLayer[]): CandidateGenerator => ({
  async generateCandidates(job, { seenItems }, count, { blockedItems, includeSeen, endsAtZero }) {
    const exclusions = { excluded: includeSeen ? undefined : seenItems, blocked: blockedItems };
    const lists = await mergeLayerLists(layers, ({ scores }) => selectTopK(job, scores, count, exclusions));
    return endsAtZero ? truncateAtZero(lists) : lists;
  },
  async narrowToQuery(job, row) {
    const { scores } = layers.filter(({ rows }) => rows?.includes(row) ?? true).at(-1)!;
    return createScoreGenerator([{ scores: await materializeRow(job, scores, row) }]);
  },
});
