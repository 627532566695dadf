/** One configuration, trained on one split and ready to be tested. */
import { CATALOG_FIELDS, type Dataset, type RatingMatrix } from '../data/dataset.ts';
import { findLikeThreshold } from '../data/feedback.ts';
import type { Split } from '../data/events/split.ts';
import { getValidationSplit, includesColdItems, type SplitSettings } from '../evaluation/splits.ts';
import { createTestSet, type TestSet } from '../evaluation/test-set.ts';
import { countEntries, getRowLength, type Sparse } from '../linalg/matrix.ts';
import { extractOptions } from '../options.ts';
import { getListOptions, parseListRequest, type ListRequest } from '../pipeline/request.ts';
import { openServedModel, type ServedModel, type TrainedModel } from '../pipeline/served-model.ts';
import type { Job } from '../runtime/job.ts';
import { parseTrainConfig, type TrainConfig } from './config.ts';
import { trainModel } from './train.ts';

/** What is evaluated: the training config, and the list options, which are validated but keep their raw values. */
export interface EvaluationConfig {
  config: TrainConfig;
  lists: { includeSeen?: boolean };
  /** Returns the contents of a model's published file. If set, that is evaluated instead of the model. */
  publish?(job: Job, model: ServedModel): Promise<TrainedModel>;
}

export function parseEvaluationConfig(job: Job, rawOptions: object): EvaluationConfig {
  const listOptions = getListOptions(job.engine.rerankers);
  const [, rest] = extractOptions(listOptions, rawOptions);
  const lists = Object.entries(rawOptions).filter(([name]) => Object.hasOwn(listOptions, name));
  return { config: parseTrainConfig(job, rest), lists: Object.fromEntries(lists) };
}

export interface TrainedFold extends FoldModel, TestSet {
  request: ListRequest;
  /** The held-out ratings of the cold items that the model can rank, if there are any. */
  coldItemTest?: Sparse;
}

/**
 * A byte for each of the model's items: whether it has no training rating, and whether such a cold item may be ranked.
 * That needs a catalog entry: an item that is known only from held-out rows would leak the test set.
 */
function findColdItems(
  { items, catalog: { listed, userTexts }, newItems }: ServedModel,
  { byItem }: RatingMatrix,
): { isCold: Uint8Array; isRankable: Uint8Array } {
  const isCold = new Uint8Array(items.length).map((_, item) =>
    Number(item >= byItem.rows || getRowLength(byItem, item) === 0),
  );
  const isListed = (item: number): boolean =>
    item >= byItem.rows ||
    Boolean(listed?.[item] && CATALOG_FIELDS.every((field) => userTexts?.[item]?.[field] === undefined));
  return { isCold, isRankable: isCold.map((flag, item) => (newItems && isListed(item) ? flag : 0)) };
}

/** A model that was trained on a split. */
export interface FoldModel extends ReturnType<typeof findColdItems> {
  model: ServedModel;
  /** Lower held-out ratings are not relevant. */
  minRating?: number;
  /** The training time. */
  seconds: number;
}

/** Training takes `progressFraction` of the job's progress. */
export async function trainFoldModel(
  job: Job,
  dataset: Dataset,
  { train }: Split,
  config: TrainConfig,
  settings: SplitSettings,
  progressFraction: number,
): Promise<FoldModel> {
  const evaluationSplit = getValidationSplit(settings);
  const startTime = performance.now();
  const trained = await job.withChildScope(
    (job) => trainModel(job, { ...dataset, ...train }, config, { evaluationSplit }),
    0,
    progressFraction,
  );
  const seconds = (performance.now() - startTime) / 1000;
  // A rating model is also fitted to low ratings, but those are not relevant items for it either.
  const minRating = trained.minRating ?? findLikeThreshold(train.matrix);
  const model = openServedModel(job, trained);
  return { model, minRating, seconds, ...findColdItems(model, train.matrix) };
}

/** Whether the model has `item` only because it occurs in the held-out rows. */
export const isLeakedItem = ({ isCold, isRankable }: FoldModel, item: number): boolean =>
  isCold[item] > isRankable[item];

/** Undefined if the test set is empty. Training takes `progressFraction` of the job's progress. */
export async function trainFold(
  job: Job,
  dataset: Dataset,
  split: Split,
  { config, lists }: EvaluationConfig,
  settings: SplitSettings,
  progressFraction: number,
): Promise<TrainedFold | undefined> {
  const { includeSeen } = lists;
  const includeNew = includesColdItems(settings);
  const buildTestSet = (minRating?: number): Promise<TestSet> =>
    createTestSet(job, split, { minRating, includeSeen, includeNew });
  const plannedTestSet = await buildTestSet(config.minRating);
  if (countEntries(plannedTestSet.test) === 0) return undefined;

  const fold = await trainFoldModel(job, dataset, split, config, settings, progressFraction);
  const { model, minRating, isRankable } = fold;
  const testSet = minRating === config.minRating ? plannedTestSet : await buildTestSet(minRating);
  if (countEntries(testSet.test) === 0) return undefined;

  const request = parseListRequest(job, model, { ...lists, count: settings.count });
  if (includeNew) {
    const blocked = (request.blockedItems ??= job.array(Uint8Array, model.items.length));
    for (const item of blocked.keys()) if (isLeakedItem(fold, item)) blocked[item] = 1;
  }
  const rules = { minRating, includeNew: true, only: isRankable };
  const coldItemTest = isRankable.includes(1) ? (await createTestSet(job, split, rules)).test : undefined;
  return { ...fold, ...testSet, coldItemTest, request };
}
