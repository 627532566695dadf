/** The options of the list calls. */
import { defineBoolean, defineInteger, resolveOptions } from '../options.ts';
import type { Job } from '../runtime/job.ts';
import type { CandidateFilter } from './candidates/contract.ts';
import { computeBlockedItems, filterOptions } from './candidates/filters.ts';
import type { Reranker } from './rerankers/contract.ts';
import type { ServedModel } from './served-model.ts';

/** Validated options, including those of the re-rankers. */
export interface ListRequest extends CandidateFilter, Record<string, unknown> {
  count: number;
  /** Set for lists of similar items, whose queries are not users. */
  isItemQuery?: boolean;
}

export const countOptions = { count: defineInteger({ min: 1, default: 10, help: 'The length of a list' }) };

const itemListOptions = { ...countOptions, ...filterOptions };

export const userListOptions = {
  ...itemListOptions,
  includeSeen: defineBoolean({
    default: false,
    help: 'Also list what the user already has, as for their next order',
  }),
};

const addRerankerOptions = <Options>(options: Options, rerankers: Reranker[]): Options =>
  Object.assign({}, options, ...rerankers.map((reranker) => reranker.options));

export const getListOptions = (rerankers: Reranker[]): typeof userListOptions =>
  addRerankerOptions(userListOptions, rerankers);

export function getSimilarOptions(rerankers: Reranker[]): typeof itemListOptions {
  const itemRerankers = rerankers.filter(({ requiresUser }) => !requiresUser);
  return addRerankerOptions(itemListOptions, itemRerankers);
}

export function parseListRequest(job: Job, model: ServedModel, rawOptions: object): ListRequest {
  const options = resolveOptions(getListOptions(job.engine.rerankers), rawOptions);
  return { ...options, blockedItems: computeBlockedItems(job, model, options) };
}

export function parseSimilarRequest(job: Job, model: ServedModel, rawOptions: object): ListRequest {
  const options = resolveOptions(getSimilarOptions(job.engine.rerankers), rawOptions);
  const blockedItems = computeBlockedItems(job, model, options);
  return { ...options, blockedItems, isItemQuery: true, endsAtZero: true };
}
