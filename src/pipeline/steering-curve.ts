/** The effect of steering at every nᵤ. Each user has only two lists, so the curves are prefix sums. */
import type { TopK } from '../linalg/scores/scores.ts';
import { createOptionError } from '../notes.ts';
import type { Job } from '../runtime/job.ts';
import type { PopularityByRank } from '../types/model.ts';
import { requireUsers } from './ids.ts';
import { Pipeline } from './pipeline.ts';
import { createPopularMask, findPopularItems } from './popular-items.ts';
import { forEachUserBatch } from './queries.ts';
import { parseListRequest, type ListRequest } from './request.ts';
import type { ServedModel } from './served-model.ts';

/** The values of nᵤ at which curves are computed. */
export const STEERING_STEPS = Array.from({ length: 101 }, (_, step) => step / 100);

/** Returns `[step][column]`: the sum of `measure` over all users' lists at that step, for `columnCount` columns. */
export async function sumBySteeringStep(
  job: Job,
  model: ServedModel,
  request: ListRequest,
  columnCount: number,
  measure: (lists: TopK, row: number, column: number, user: number) => number,
): Promise<number[][]> {
  if (request.penalizedShare)
    throw createOptionError('BAD_OPTION', [
      'This call covers every ',
      { option: 'penalizedShare' },
      ' from 0 to 1. Leave it out.',
    ]);
  const steered = new Pipeline(job, model, { ...request, penalizedShare: 1 });
  const unsteered = new Pipeline(job, model, request);
  const { userRanks } = await model.mainstreamness(job);
  // Row s holds the difference between steps s − 1 and s.
  const deltas = new Float64Array(STEERING_STEPS.length * columnCount);
  await forEachUserBatch(job, model, steered.candidateCount, async (job, queries, firstUser) => {
    // The quota starts from the same candidates, while Eq. 18 retrieves by its own scores.
    const retrieval =
      request.penalty === 'quota' ? await unsteered.retrieveCandidates(job, queries) : undefined;
    const unsteeredLists = await unsteered.createLists(job, queries, retrieval);
    const steeredLists = await steered.createLists(job, queries, retrieval);
    for (let row = 0; row < steeredLists.rows; row++) {
      const user = firstUser + row;
      const step = Math.ceil(((userRanks[user] + 1) * (STEERING_STEPS.length - 1)) / userRanks.length);
      for (let column = 0; column < columnCount; column++) {
        const baseline = measure(unsteeredLists, row, column, user);
        deltas[column] += baseline;
        deltas[step * columnCount + column] += measure(steeredLists, row, column, user) - baseline;
      }
    }
  });
  const totals = new Float64Array(columnCount);
  return STEERING_STEPS.map((_, step) =>
    Array.from(totals, (_, column) => (totals[column] += deltas[step * columnCount + column])),
  );
}

export async function computePopularityByRank(
  job: Job,
  model: ServedModel,
  rawOptions: { count?: unknown },
): Promise<PopularityByRank> {
  requireUsers(model);
  const request = parseListRequest(job, model, { ...rawOptions, count: rawOptions.count ?? 20 });
  const popularCount = request.popularCount as number | undefined;
  const popularMask = createPopularMask(model, popularCount);
  const listLength = Math.min(request.count, model.items.length);
  const sums = await sumBySteeringStep(job, model, request, listLength, ({ indices, count }, row, rank) =>
    indices[row * count + rank] < 0 ? 0 : popularMask[indices[row * count + rank]],
  );
  return {
    steps: STEERING_STEPS,
    shares: sums.map((row) => row.map((sum) => sum / model.users.length)),
    popular: findPopularItems(model, popularCount).map((item) => model.items[item]),
  };
}
