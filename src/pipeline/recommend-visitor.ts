/** The lists for one visitor or cart. */
import { getRowLength } from '../linalg/matrix.ts';
import { openScorer } from '../models/open-scorer.ts';
import { createTrendingModel } from '../models/shared/popularity/scorer.ts';
import { defineIdList, validateValue } from '../options.ts';
import type { Job } from '../runtime/job.ts';
import type { Recommendation } from '../types/common.ts';
import { describeList, parseVisitorQuery } from './ids.ts';
import { Pipeline } from './pipeline.ts';
import { parseListRequest } from './request.ts';
import type { ServedModel } from './served-model.ts';

export interface VisitorList {
  list: Recommendation[];
  unknownItems: string[];
  /** Set if the history had no usable item, so that `list` holds the trending items. */
  isFallback: boolean;
}

/** `reportsUnknown` says that the caller reports `unknownItems`, so that a history of only those is no error. */
export async function recommendFor(
  job: Job,
  model: ServedModel,
  history: unknown,
  reportsUnknown: boolean,
  rawOptions: object,
): Promise<VisitorList> {
  const pipeline = new Pipeline(job, model, parseListRequest(job, model, rawOptions));
  const { queries, unknownItems } = parseVisitorQuery(job, model, history, reportsUnknown);
  const list = describeList(model, await pipeline.createLists(job, queries));
  return { list, unknownItems, isFallback: getRowLength(queries.history, 0) === 0 };
}

/** The cart's `items` get one timestamp, so they count as one order. */
export function recommendForCart(
  job: Job,
  model: ServedModel,
  items: unknown,
  reportsUnknown: boolean,
  rawOptions: object,
): Promise<VisitorList> {
  const cart = validateValue('A cart', defineIdList(''), items)!.map((item) => ({ item, time: 1 }));
  const scorer = model.carts ? model.getCartScorer(job, model.carts) : model.scorer;
  return recommendFor(job, { ...model, scorer }, cart, reportsUnknown, rawOptions);
}

export async function recommendTrending(
  job: Job,
  model: ServedModel,
  rawOptions: object,
): Promise<Recommendation[]> {
  const trending = createTrendingModel(new Float32Array(await model.getRecentSales(job)));
  const scorer = openScorer(job, trending, model.raterCounts);
  return (await recommendFor(job, { ...model, scorer }, [], false, rawOptions)).list;
}
