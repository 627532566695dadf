/** Reduces popularity bias. Each user has an unsteered and a steered list, and the fraction nᵤ of users gets the second. */
import { countBelow } from '../../data/binary-search.ts';
import { CovarecError } from '../../errors.ts';
import { getRowIndices, getRowLength } from '../../linalg/matrix.ts';
import { computeRowMeans } from '../../linalg/rows.ts';
import { defineChoice, defineNumber } from '../../options.ts';
import type { Job } from '../../runtime/job.ts';
import { createPopularMask, popularOptions } from '../popular-items.ts';
import type { ListQueries } from '../queries.ts';
import type { ServedModel } from '../served-model.ts';
import { defineReranker } from './contract.ts';
import { applyQuota, computePhase } from './quota.ts';

const DEFAULT_STRENGTH = 0.5;

/** Returns the smallest nᵤ that steers each query. A visitor is ranked among the users by ν. */
export async function computeSteeringThresholds(
  job: Job,
  model: ServedModel,
  queries: ListQueries,
): Promise<Float64Array> {
  const { sortedValues, userRanks } = await model.mainstreamness(job);
  const { firstUser, positiveItems } = queries;
  const ranks =
    firstUser === undefined
      ? (await computeRowMeans(job, positiveItems, model.raterCounts)).map((mean) =>
          countBelow(sortedValues, mean),
        )
      : new Float64Array(userRanks.subarray(firstUser, firstUser + positiveItems.rows));
  return ranks.map((rank) => Math.min(1, (rank + 1) / sortedValues.length));
}

/** Returns whether `fraction` steers each query. The tolerance absorbs rounding error in a computed `fraction`. */
async function findSteeredRows(
  job: Job,
  model: ServedModel,
  queries: ListQueries,
  fraction: number,
): Promise<boolean[]> {
  if (fraction === 1) return new Array(queries.history.rows).fill(true);
  return Array.from(
    await computeSteeringThresholds(job, model, queries),
    (threshold) => threshold <= fraction + 1e-12,
  );
}

export const steering = defineReranker({
  options: {
    penalizedShare: defineNumber({
      min: 0,
      max: 1,
      default: 0,
      help: 'The share of users who are steered away from popular items (nᵤ)',
    }),
    penalty: defineChoice(['quota', 'paper'], {
      default: 'quota',
      help: "How they are steered: by a quota, or by the paper's Eq. 18",
    }),
    strength: defineNumber({
      min: 0,
      max: 1,
      default: DEFAULT_STRENGTH,
      help: 'The share of popular slots that the quota gives to other items',
    }),
    ...popularOptions,
  },
  requiresUser: true,
  resolveConfig({ penalizedShare, penalty, strength, popularCount }, model) {
    if (penalty === 'paper' && !model.scorer.computePenalizedScores)
      throw new CovarecError(
        'BAD_OPTION',
        "The penalty 'paper' needs the paper's model with formulation 'user'. The penalty 'quota' works with every model.",
      );
    if (penalty === 'paper' && strength !== DEFAULT_STRENGTH)
      throw new CovarecError(
        'BAD_OPTION',
        "strength sets the quota, and the penalty 'paper' has none. Leave it out.",
      );
    if (penalizedShare === 0) return undefined;
    const popularMask = createPopularMask(model, popularCount);
    return {
      model,
      penalizedShare,
      penalty,
      strength,
      popularMask,
      steeredRows: new WeakMap<ListQueries, boolean[]>(),
    };
  },
  getCandidateCount: (count) => count,
  /** Eq. 18, which needs a nonempty history to solve for. */
  async overrideScores(job, queries, { model, penalizedShare, penalty }) {
    if (penalty !== 'paper') return undefined;
    const isSteered = await findSteeredRows(job, model, queries, penalizedShare);
    const rows = [...isSteered.keys()].filter(
      (row) => isSteered[row] && getRowLength(queries.history, row) > 0,
    );
    if (rows.length > 0) return { scores: await model.scorer.computePenalizedScores!(job, queries), rows };
  },
  async rerankItems(job, candidates, { model, config, queries, row, isRefill, retrieveExcept }) {
    const { penalizedShare, penalty, strength, popularMask, steeredRows } = config;
    if (penalty !== 'quota' || isRefill) return candidates;
    if (!steeredRows.has(queries))
      steeredRows.set(queries, await findSteeredRows(job, model, queries, penalizedShare));
    if (!steeredRows.get(queries)![row]) return candidates;
    // A visitor's key is their items' rater counts, which publishing preserves, unlike item indices.
    const key =
      queries.firstUser === undefined
        ? getRowIndices(queries.history, row).map((item) => model.raterCounts[item])
        : [queries.firstUser + row];
    const tailItems = await retrieveExcept(popularMask);
    return applyQuota(candidates, tailItems, popularMask, strength, computePhase(model.seed, key));
  },
});
