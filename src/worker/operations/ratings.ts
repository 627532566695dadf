import * as v from 'valibot';
import * as search from '../../data/browse/search.ts';
import type { PairColumns } from '../../io/pair-columns.ts';
import { readDataset, type ReadResult } from '../../io/read-dataset.ts';
import { validateValue, validateId, idSchema, defineInteger, resolveOptions } from '../../options.ts';
import type { MatchedExport } from '../../types/ratings.ts';
import type { Context } from '../context.ts';
import { openInputs, type Input } from '../inputs.ts';
import { createByteSource, type FileLocation } from '../sources.ts';
import type { Handle } from '../store.ts';
import { bindHandle } from './bind-handle.ts';
import { openRatings, type OpenedRatings } from './open-ratings.ts';

export async function readRatings(
  context: Context,
  inputs: Input[],
  options: object,
): Promise<OpenedRatings> {
  return openRatings(context, await readDataset(context.job, await openInputs(context, inputs), options));
}

export async function readPairs(context: Context, file: FileLocation): Promise<PairColumns> {
  const { readPairColumns } = await import('../../io/pair-columns.ts');
  return readPairColumns(context.job, createByteSource(context, file));
}

const searchOptions = { count: defineInteger({ min: 1, help: 'The maximum number of results' }) };
const parseCount = (options: object, defaultCount = 20): number =>
  resolveOptions(searchOptions, options).count ?? defaultCount;
const parseQuery = (text: unknown): string =>
  validateValue('The search', { schema: v.optional(idSchema, ''), expects: 'text' }, text);

export const findUsers = bindHandle((job, { dataset }: ReadResult, text: unknown, options: object) =>
  search.findUsers(job, dataset, parseQuery(text), parseCount(options)),
);

export const findItems = bindHandle(async (job, { dataset }: ReadResult, text: unknown, options: object) => {
  const { findItems } = await import('../../data/browse/find-items.ts');
  return findItems(job, dataset, parseQuery(text), parseCount(options));
});

export const history = bindHandle((job, { dataset }: ReadResult, user: unknown, options: object) =>
  search.getUserHistory(job, dataset, validateId('user', user), parseCount(options, Infinity)),
);

export const profile = bindHandle(async (job, { dataset }: ReadResult) =>
  (await import('../../data/browse/profile.ts')).computeProfile(job, dataset),
);

export const nextUser = bindHandle(async (job, { dataset }: ReadResult, user: unknown) =>
  (await import('../../data/browse/next-user.ts')).findNextUser(job, dataset, validateId('user', user)),
);

export async function matchExport(
  context: Context,
  ratings: Handle<ReadResult>,
  files: FileLocation[],
): Promise<MatchedExport> {
  const { matchExport } = await import('../../io/personal-exports/match-export.ts');
  const sources = files.map((file) => createByteSource(context, file));
  return matchExport(context.job, context.resolveHandle(ratings), sources);
}
