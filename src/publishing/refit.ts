/** Step 2: fits a model again to the supported data, with the hyperparameters that it chose. */
import type { TrainingSet } from '../data/events/select.ts';
import { createRange } from '../data/ranges.ts';
import { getRowLength } from '../linalg/matrix.ts';
import { replaceLearnedModel } from '../models/content-mix.ts';
import type { FitContext, FitResult, Fitted, PrivacyConstraints } from '../models/contract.ts';
import type { ScoringModel } from '../models/served-scorer.ts';
import type { TrainedModel } from '../pipeline/served-model.ts';
import type { Job } from '../runtime/job.ts';
import { fitCartModel } from '../training/carts.ts';
import { restoreTrainConfig } from '../training/config.ts';
import { fitMethod } from '../training/fit.ts';
import type { MethodName } from '../training/methods.ts';
import type { ModelInfo } from '../types/model.ts';
import type { SupportedData } from './filter-by-support.ts';
import { createSupportTest } from './pair-support.ts';
import { buildPublicCatalog } from './public-catalog.ts';
import type { Source } from './source.ts';
import { filterEntries, getMaxRank, mapPublicTensors } from './tensors.ts';

export type Refit = ScoringModel & {
  carts?: Fitted;
  /** The options whose value the fit chose or changed. */
  chosenOptions?: FitResult['chosen'];
};

/** Fits `info`'s method to `data`, and repeats none of its searches. */
export function fitFromInfo(
  job: Job,
  info: ModelInfo,
  data: TrainingSet,
  privacy?: FitContext['privacy'],
): Promise<FitResult> {
  const { method, options, seed } = restoreTrainConfig(job, info);
  return fitMethod(job, method, data, options, { seed, previousReport: info, privacy });
}

/** Gives `maxRank` to each member that left its rank to the data, if the private model's rank is above that. */
function limitMemberRanks(job: Job, { info, fitted }: TrainedModel, maxRank: number): ModelInfo {
  if (getMaxRank(job, fitted) <= maxRank) return info;
  const members = info.members?.map((member) =>
    'rank' in (job.engine.methods![member.method as MethodName]?.options ?? {})
      ? { ...member, options: { rank: maxRank, ...member.options } }
      : member,
  );
  return { ...info, members };
}

const dropUnsupportedWeights = (
  job: Job,
  fitted: Fitted,
  isSupported: (first: number, second: number) => boolean,
): Promise<Fitted> =>
  mapPublicTensors(job, fitted, {
    pairs: (weights) => filterEntries(job, weights, (row, entry) => isSupported(row, weights.indices[entry])),
  });

/** A cart weight is published only if `minSupport` distinct users had both of its items in one order. */
async function refitCarts(
  job: Job,
  { model, halfLife }: Source,
  data: TrainingSet,
  privacy: PrivacyConstraints,
): Promise<Fitted | undefined> {
  const carts = await fitCartModel(job, data, { seed: model.seed, privacy }, halfLife);
  if (!carts) return undefined;
  const {
    matrix: { byItem },
    userByOrder,
  } = carts.orders;
  const isSupported = createSupportTest(byItem, createRange(0, byItem.rows), privacy.minSupport, userByOrder);
  return dropUnsupportedWeights(job, carts.fitted, isSupported);
}

/** Rater counts and the support of each weight are those of `unfiltered`, the training set that was filtered. */
export async function refitModel(
  job: Job,
  source: Source,
  unfiltered: TrainingSet,
  { data, retainedItems, minPartnerCount }: SupportedData,
  privacy: PrivacyConstraints,
): Promise<Refit> {
  const [{ model, policy }, { byItem }] = [source, unfiltered.matrix];
  const info = limitMemberRanks(job, model, privacy.maxRank);
  const { fitted, chosen } = await job.withChildScope(
    (job) => fitFromInfo(job, info, data, { ...privacy, minPartnerCount }),
    0.1,
    0.8,
  );
  const isSupported = createSupportTest(byItem, retainedItems, privacy.minSupport);
  const raterCounts = retainedItems.map((item) => getRowLength(byItem, item));
  return {
    ...buildPublicCatalog(model, retainedItems, policy.attributes),
    raterCounts: job.copy(Uint32Array, raterCounts),
    fitted: await dropUnsupportedWeights(job, replaceLearnedModel(model.fitted, fitted), isSupported),
    carts: await job.withChildScope((job) => refitCarts(job, source, data, privacy), 0.8, 1),
    chosenOptions: chosen,
  };
}
