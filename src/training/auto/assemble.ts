/** From members, weights and powers to one model. */
import type { TrainingSet } from '../../data/events/select.ts';
import { getRowLength } from '../../linalg/matrix.ts';
import { selectTopK } from '../../linalg/scores/scores.ts';
import type { Fitted, QueryBatch } from '../../models/contract.ts';
import { openScorer } from '../../models/open-scorer.ts';
import { createBlendModel } from '../../models/shared/blend/scorer.ts';
import { createRecencyModel } from '../../models/shared/recency/scorer.ts';
import { createScaledModel } from '../../models/shared/scaled/scorer.ts';
import type { Job } from '../../runtime/job.ts';
import type { MemberReport } from '../../types/model.ts';
import { shuffleUsers, createVisitorQueries } from '../visitor-queries.ts';
import { computeItemScales, type Powers, type ItemStats } from './scales.ts';

const GAUGED_USERS = 192;

/** A fitted model, and how it is asked. Terms may share their model. */
export interface Term {
  fitted: Fitted;
  recency?: MemberReport['recency'];
}

export const buildTermModel = ({ fitted, recency }: Term): Fitted =>
  recency ? createRecencyModel(fitted, { [recency]: 1 }) : fitted;

/**
 * Each term's mean score at the top of a list. Weights are kept as shares of that, so that they still hold for a fit to
 * other data, whose scores are larger or smaller.
 */
export async function computeScoreScales(
  job: Job,
  data: TrainingSet,
  terms: Term[],
  { raterCounts }: ItemStats,
): Promise<number[]> {
  const users = shuffleUsers(data, (row) => getRowLength(data.matrix.byUser, row) > 0).subarray(
    0,
    GAUGED_USERS,
  );
  if (users.length === 0) return terms.map(() => 1);
  const queries: QueryBatch = await createVisitorQueries(job, data, users);
  return job.mapSeries(terms, async (job, term) => {
    const scores = await openScorer(job, buildTermModel(term), raterCounts, data.catalog).computeScores(
      job,
      queries,
    );
    const top = await selectTopK(job, scores, Math.min(10, raterCounts.length), {
      excluded: queries.history,
    });
    const mean =
      top.scores.reduce((sum, score, at) => sum + (top.indices[at] < 0 ? 0 : Math.abs(score)), 0) /
      top.scores.length;
    // A member that found no pair has only its tie-break left.
    return mean > 1e-6 ? mean : 1;
  });
}

/** Σ weight × term, times each item's scale. The terms of one model become one member. */
export function assembleBlend(
  job: Job,
  terms: Term[],
  weights: number[],
  sales: ItemStats,
  powers: Powers,
): Fitted {
  const parts = [...new Set(terms.map(({ fitted }) => fitted))].map((fitted) => {
    const own = terms.flatMap((term, k) =>
      term.fitted === fitted ? [[term.recency ?? 'all', weights[k]] as const] : [],
    );
    const weight = own.reduce((sum, [, part]) => sum + part, 0);
    const recency = Object.fromEntries(own.map(([name, part]) => [name, part / weight]));
    return { model: own.length === 1 && recency.all ? fitted : createRecencyModel(fitted, recency), weight };
  });
  const blend = createBlendModel(
    job,
    parts.map(({ model }) => model),
    parts.map(({ weight }) => weight),
  );
  return powers.trendPower || powers.popularityPower
    ? createScaledModel(blend, job.copy(Float32Array, computeItemScales(sales, powers)))
    : blend;
}
