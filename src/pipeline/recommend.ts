/** The operations for one user. */
import { resolveOptions } from '../options.ts';
import type { Job } from '../runtime/job.ts';
import type { Recommendation } from '../types/common.ts';
import { describeList, requireUserIndex, resolveQuery } from './ids.ts';
import { Pipeline } from './pipeline.ts';
import { findPopularItems, popularOptions } from './popular-items.ts';
import { createUserQueries } from './queries.ts';
import { parseListRequest } from './request.ts';
import { computeSteeringThresholds } from './rerankers/steering.ts';
import type { ServedModel } from './served-model.ts';

export async function recommendForUser(
  job: Job,
  model: ServedModel,
  id: unknown,
  rawOptions: object,
): Promise<Recommendation[]> {
  const user = requireUserIndex(model, id);
  const pipeline = new Pipeline(job, model, parseListRequest(job, model, rawOptions));
  return describeList(model, await pipeline.createLists(job, createUserQueries(model, user, user + 1)));
}

export const getSteeringThreshold = async (
  job: Job,
  model: ServedModel,
  userOrHistory: unknown,
): Promise<number> =>
  (await computeSteeringThresholds(job, model, resolveQuery(job, model, userOrHistory)))[0];

export async function listPopularItems(_job: Job, model: ServedModel, rawOptions: object): Promise<string[]> {
  return findPopularItems(model, resolveOptions(popularOptions, rawOptions).popularCount)
    .filter((item) => !model.catalog.removed?.[item])
    .map((item) => model.items[item]);
}
