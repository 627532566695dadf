/**
 * Wu's ensemble. Every member is fitted to most of the ratings, and the weights to its errors on the rest. The members
 * with a positive weight are then refitted to all ratings.
 */
import type { Split } from '../../data/events/split.ts';
import type { TrainingSet } from '../../data/events/select.ts';
import { computeRatingError, computeResiduals } from '../../evaluation/rating-error.ts';
import { computeGram } from '../../linalg/cross-product.ts';
import { combineArrays, type Moments } from '../../linalg/elementwise.ts';
import { createDense, countEntries } from '../../linalg/matrix.ts';
import { setColumn } from '../../linalg/rows.ts';
import { getCell } from '../../linalg/dense64.ts';
import type { Fit, FitResult, Fitted, PrivacyConstraints, Hyperparameters } from '../../models/contract.ts';
import { createBlendModel } from '../../models/shared/blend/scorer.ts';
import { fitBiasedFactors } from '../../models/shared/explicit/als.ts';
import { computeRatingMoments } from '../../models/shared/explicit/scale.ts';
import { resolveOptions } from '../../options.ts';
import type { Job } from '../../runtime/job.ts';
import type { FitReport } from '../../types/model.ts';
import { fitMethod } from '../fit.ts';
import { holdOutRatings } from '../tuning.ts';
import { memberMethods, type Options } from './options.ts';
import { solveBlendWeights } from './weights.ts';

const BIASES_ONLY = { rank: 0, regularization: 4, iterations: 5, biases: true };
const HELD_OUT = { fraction: 0.1, maxCount: 100_000, stream: 0xb1e4d };
const WEIGHTING_PROGRESS = 0.55;

type WeightReport = Required<Pick<FitReport, 'members'>> & Pick<FitReport, 'blend'>;

interface Member {
  method: string;
  options: Hyperparameters;
  /** Distinct for each member, so that members with equal options differ. */
  seed: number;
}

const fitMember = (
  job: Job,
  data: TrainingSet,
  { method, options, seed }: Member,
  privacy?: PrivacyConstraints,
): Promise<FitResult> => fitMethod(job, memberMethods[method], data, options, { seed, privacy });

/** The default search spaces of all rating models. */
async function listDefaultMembers(data: TrainingSet): Promise<NonNullable<Options['members']>> {
  const members = [];
  for (const [method, { load }] of Object.entries(memberMethods))
    for (const { settings } of (await load()).getSearchSpaces?.(data, { maxItems: Infinity }) ?? [])
      members.push(...settings.map((options) => ({ method, ...options })));
  return members;
}

/** Each member's error and weight, with its options as its fit chose them. */
async function fitMemberWeights(
  job: Job,
  { train, test }: Split,
  members: Member[],
  moments: Moments,
): Promise<WeightReport> {
  const errors = createDense(job, countEntries(test.byUser), members.length);
  const reports = await job.mapSeries(members, async (job, member, index) => {
    const { fitted, chosen } = await fitMember(job, train, member);
    const residuals = await computeResiduals(job, fitted, test);
    const { rmse } = await computeRatingError(job, residuals);
    setColumn(errors, index, await combineArrays(job, residuals, { a: 1 / moments.spread }));
    return { method: member.method, options: { ...member.options, ...chosen }, validation: rmse };
  });
  const biases = await fitBiasedFactors(job, train.matrix, moments, BIASES_ONLY, 0);

  const sums = await computeGram(job, errors);
  const products = members.map((_, j) => members.map((_, k) => getCell(sums, j, k) / errors.rows));
  const blends = members.map((_, index) => solveBlendWeights(products, index + 1));
  return {
    members: reports.map((member, index) => ({
      ...member,
      weight: blends[members.length - 1].weights[index],
    })),
    blend: {
      rmse: blends.map(({ meanSquare }) => moments.spread * Math.sqrt(meanSquare)),
      baseline: (await computeRatingError(job, await computeResiduals(job, biases, test))).rmse,
    },
  };
}

export const fit: Fit<Options> = async (job, data, options, { seed, previousReport, privacy }) => {
  const memberOptions = options.members ?? (await listDefaultMembers(data));
  const members = memberOptions.map(({ method, ...options }, index) => ({
    method: method!,
    options: resolveOptions(memberMethods[method!].options, options),
    seed: (seed + index) >>> 0,
  }));
  const moments = await computeRatingMoments(job, data.matrix);
  async function chooseWeights(job: Job): Promise<WeightReport | undefined> {
    if (previousReport)
      return previousReport.members && { members: previousReport.members, blend: previousReport.blend };
    const fraction = Math.min(HELD_OUT.fraction, HELD_OUT.maxCount / countEntries(data.matrix.byUser));
    const split = await holdOutRatings(job, data, seed, { ...HELD_OUT, fraction });
    return split && fitMemberWeights(job, split, members, moments);
  }
  const report = await job.withChildScope(chooseWeights, 0, WEIGHTING_PROGRESS);

  const retained = members
    .map((member, index) => ({ ...member, weight: 1 / members.length, ...report?.members[index] }))
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight);
  const refit = (job: Job): Promise<Fitted[]> =>
    job.mapSeries(retained, async (job, member) => (await fitMember(job, data, member, privacy)).fitted);
  const fitted = createBlendModel(
    job,
    await job.withChildScope(refit, WEIGHTING_PROGRESS, 1),
    retained.map(({ weight }) => weight),
  );
  const notes = report ? [] : ['There are too few ratings to hold any out, so the members weigh the same.'];
  return { fitted, chosen: { members: memberOptions }, report, notes };
};
