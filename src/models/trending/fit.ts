import type { GetSearchSpaces, Fit } from '../contract.ts';
import { createTrendingModel } from '../shared/popularity/scorer.ts';
import { selectHalfLife, computeDecayedCounts } from '../shared/trend.ts';
import type { Options } from './options.ts';

export const fit: Fit<Options> = async (job, { matrix }, options, { previousReport, privacy }) => {
  const halfLife =
    matrix.times && (options.halfLife ?? (previousReport ? undefined : selectHalfLife(matrix)));
  const buyers = await computeDecayedCounts(job, matrix, halfLife, privacy?.minSupport);
  const reason = matrix.times ? 'Recent sales say no more than all-time sales' : 'The data has no times';
  return {
    fitted: createTrendingModel(buyers),
    chosen: { halfLife },
    notes: halfLife ? [] : [`${reason}, so the lists are the best sellers.`],
  };
};

export const getSearchSpaces: GetSearchSpaces = (_, { halfLife }) =>
  halfLife ? [{ settings: [{ halfLife }] }] : [];
