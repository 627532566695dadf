/**
 * Step 4, a membership-inference audit. Given three of a user's items, it compares recall@10 on their other items with that
 * of a reference model trained without them. The difference is the membership advantage.
 */
import { randomLcg } from 'd3-random';
import { selectPairs, type TrainingSet } from '../data/events/select.ts';
import { getRowIndices, getRowLength } from '../linalg/matrix.ts';
import type { Job } from '../runtime/job.ts';
import { getSampleFraction, MAX_HELD_OUT_USERS, planFolds, type Fold } from './folds.ts';
import type { PublicModel } from './public-model.ts';
import type { Refit } from './refit.ts';
import type { Source } from './source.ts';
import { createListRanker, type ListRanker } from './visitor-lists.ts';

const [QUERY_LENGTH, CUTOFF] = [3, 10];
const MAX_MEMBERSHIP_ADVANTAGE = 0.045;
/** With fewer users, an advantage cannot be told from chance. */
export const MIN_HELD_OUT_USERS = 30;
/** A small fold is queried in several draws, each with other items. */
const [TARGET_QUERY_COUNT, MAX_DRAWS] = [1000, 8];

/** `referenceModel` is absent where no pair of items has enough support without the held-out users. */
export type AuditedFold = Fold & { referenceModel?: Refit };

/** Fits a model to `data`, which is `sampleFraction` of the rows. */
export type FitSample = (job: Job, data: TrainingSet, sampleFraction: number) => Promise<Refit | undefined>;

export interface AuditResult {
  /** The upper confidence bound of the membership advantage, as a multiple of the allowed one. */
  advantageRatio: number;
  /** Present only if the model passed. */
  firstFold?: AuditedFold;
}

/** Samples up to `QUERY_LENGTH` items of each row, but never all of them. */
function sampleQueries(job: Job, data: TrainingSet, random: () => number): Promise<TrainingSet> {
  const { rows, rowOffsets, indices } = data.matrix.byUser;
  const mask = job.array(Uint8Array, indices.length);
  for (let row = 0; row < rows; row++) {
    let remaining = Math.min(QUERY_LENGTH, rowOffsets[row + 1] - rowOffsets[row] - 1);
    for (let entry = rowOffsets[row]; entry < rowOffsets[row + 1]; entry++)
      remaining -= mask[entry] = Number(random() * (rowOffsets[row + 1] - entry) < remaining);
  }
  return selectPairs(job, data, mask);
}

/** Returns each held-out user's membership advantage, for each probe: a way of querying the model. */
async function measureAdvantages(
  job: Job,
  { model: privateModel }: Source,
  model: PublicModel,
  { heldOutUsers, referenceModel }: AuditedFold,
): Promise<Float64Array[]> {
  const { byUser } = heldOutUsers.matrix;
  const refits = referenceModel ? [model, referenceModel] : [model];
  const createRankers = (overrides: Partial<Refit>): ListRanker[] =>
    refits.map((refit) => createListRanker(job, privateModel, { ...refit, ...overrides }));
  // Cold items take slots of the served list, and so dilute an advantage that a reader of the weights would still see.
  const rankerSets = [createRankers({}), ...(model.newItems ? [createRankers({ newItems: undefined })] : [])];
  const queryKinds = [{ forCarts: false, withRatings: true }];
  // A rating model may take low ratings for dislikes, and leak more when it gets the items alone.
  if (model.info.predictsRatings) queryKinds.push({ forCarts: false, withRatings: false });
  if (model.carts) queryKinds.push({ forCarts: true, withRatings: false });
  const probes = rankerSets.flatMap((rankers) => queryKinds.map((kind) => ({ ...kind, rankers })));

  const advantages = probes.map(() => new Float64Array(byUser.rows));
  const drawCount = Math.min(MAX_DRAWS, Math.ceil(TARGET_QUERY_COUNT / byUser.rows));
  const random = randomLcg(model.seed);
  for (let draw = 0; draw < drawCount; draw++)
    await job.withChildScope(async (job) => {
      const queries = await sampleQueries(job, heldOutUsers, random);
      const itemsOnly = { matrix: { ...queries.matrix, values: undefined, times: undefined } };
      const computeRecall = (list: Int32Array, row: number): number =>
        getRowIndices(byUser, row).filter((item) => list.includes(item)).length /
        (getRowLength(byUser, row) - getRowLength(queries.matrix.byUser, row));
      for (const [probe, { forCarts, withRatings, rankers }] of probes.entries())
        for (const [index, rankItems] of rankers.entries()) {
          const weight = (index === 0 ? 1 : -1) / drawCount;
          const lists = await rankItems(job, withRatings ? queries : itemsOnly, CUTOFF, forCarts);
          lists.forEach((list, row) => (advantages[probe][row] += weight * computeRecall(list, row)));
        }
    });
  return advantages;
}

/** The mean, minus and plus two standard errors. */
function computeConfidenceInterval(values: number[]): [number, number] {
  const mean = values.reduce((sum, value) => sum + value) / values.length;
  const squares = values.reduce((sum, value) => sum + (value - mean) ** 2, 0);
  const standardError = Math.sqrt(squares / values.length / (values.length - 1));
  return [mean - 2 * standardError, mean + 2 * standardError];
}

/** @param fitReference - Repeats the steps that made `model`. */
export async function auditModel(
  job: Job,
  source: Source,
  model: PublicModel,
  fitReference: FitSample,
): Promise<AuditResult> {
  /** Adds folds until the result is clear. Each costs a fit, so a model that has not passed on the most users fails. */
  async function runFolds(job: Job, sampleFraction: number): Promise<AuditResult> {
    const advantagesByProbe: number[][] = [];
    let firstFold: AuditedFold | undefined;
    let advantageRatio = Infinity;
    for (const buildFold of planFolds(source.data, sampleFraction)) {
      const retainedFold = await job.withChildScope(async (job) => {
        const fold: AuditedFold = await buildFold(job);
        fold.referenceModel = await job.withChildScope((job) =>
          fitReference(job, fold.train, sampleFraction),
        );
        for (const [probe, advantages] of (await measureAdvantages(job, source, model, fold)).entries())
          (advantagesByProbe[probe] ??= []).push(...advantages);
        return firstFold ? undefined : fold;
      });
      firstFold ??= retainedFold;
      const userCount = advantagesByProbe[0].length;
      if (userCount < MIN_HELD_OUT_USERS) continue;
      const intervals = advantagesByProbe.map(computeConfidenceInterval);
      advantageRatio = Math.max(...intervals.map(([, high]) => high)) / MAX_MEMBERSHIP_ADVANTAGE;
      if (advantageRatio <= 1) return { advantageRatio, firstFold };
      if (intervals.some(([low]) => low > MAX_MEMBERSHIP_ADVANTAGE) || userCount >= MAX_HELD_OUT_USERS) break;
    }
    return { advantageRatio };
  }
  // A reference that is fitted to a sample is weaker, which overstates the advantage, so only a pass is conclusive. It
  // also loses less to `maxBytes`, so with that option it would overstate `accuracyKept`.
  const fraction = source.policy.maxBytes
    ? 1
    : getSampleFraction(model.raterCounts, model.info.protection!.crowd!);
  const sampled =
    fraction < 1 ? await job.withChildScope((job) => runFolds(job, fraction), 0.35, 0.5) : undefined;
  return sampled?.firstFold ? sampled : job.withChildScope((job) => runFolds(job, 1), 0.5, 0.7);
}
