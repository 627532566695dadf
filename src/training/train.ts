import { getContentColumns } from '../data/catalog/columns.ts';
import type { Dataset, RatingMatrix } from '../data/dataset.ts';
import { selectPositivePairs } from '../data/events/select.ts';
import { computeEntryStrengths, findLikeThreshold } from '../data/feedback.ts';
import { selectRatedEntries } from '../data/matrix-entries.ts';
import { CovarecError } from '../errors.ts';
import { countEntries } from '../linalg/matrix.ts';
import { getRowLengths } from '../linalg/sparse-rows.ts';
import { createContentMix } from '../models/content-mix.ts';
import type { FitContext, Fitted } from '../models/contract.ts';
import { CATALOG_METHOD } from '../models/models.ts';
import { openServedScorer, type ScoringModel } from '../models/served-scorer.ts';
import { createOptionError } from '../notes.ts';
import type { Histories, TrainedModel } from '../pipeline/served-model.ts';
import type { Job } from '../runtime/job.ts';
import type { ModelInfo } from '../types/model.ts';
import { omitUndefined, parseTrainConfig, type TrainConfig } from './config.ts';
import { fitMethod } from './fit.ts';

const toHistories = ({ byUser, values }: RatingMatrix): Histories => ({ byUser, values });

/** The cold items that a method with `usesCatalog` also serves. Undefined if the data has no content. */
const getNewItems = ({ catalog, newItems }: Dataset): Dataset['newItems'] =>
  newItems ?? (getContentColumns(catalog).length > 0 ? { items: [], catalog: {} } : undefined);

/** @param from - An earlier model's report, whose tuned hyperparameters are reused. */
export async function trainModel(
  job: Job,
  dataset: Dataset,
  requestedConfig: TrainConfig,
  { from, evaluationSplit }: Pick<FitContext, 'evaluationSplit'> & { from?: ModelInfo } = {},
): Promise<TrainedModel> {
  const { users, items, catalog, matrix } = dataset;
  const hasUsers = matrix.byUser.rows > 0;
  if (!hasUsers && !requestedConfig.method.usesCatalog)
    throw new CovarecError(
      'UNSUITABLE_DATA',
      `The method ${requestedConfig.name} needs ratings, and this is a catalog alone. Add the ratings, or use the method ${CATALOG_METHOD}.`,
    );
  const { seed } = requestedConfig;
  const config = hasUsers ? requestedConfig : parseTrainConfig(job, { method: CATALOG_METHOD, seed });
  const { method, options } = config;
  const { predictsRatings = false } = method;
  const newItems = method.usesCatalog ? getNewItems(dataset) : undefined;
  const toScoringModel = (learned: Fitted, raterCounts: Uint32Array): ScoringModel => {
    return { items, catalog, newItems, raterCounts, fitted: createContentMix(learned, Boolean(newItems)) };
  };
  const interactions = countEntries(matrix.byUser);
  const tunedInteractions = hasUsers ? (from?.request?.tunedInteractions ?? interactions) : 0;
  const info = {
    method: config.name,
    options: { seed },
    request: { method: requestedConfig.name, options: requestedConfig.requestedOptions, tunedInteractions },
    interactions,
    kind: matrix.kind,
    users: users.length,
    items: items.length + (newItems?.items.length ?? 0),
    predictsRatings,
    notes: [],
  };
  if (!hasUsers) {
    const { fitted } = await fitMethod(job, method, dataset, {}, { seed });
    return { ...toScoringModel(fitted, job.array(Uint32Array, items.length)), users, seed, info };
  }

  const minRating = config.minRating ?? (predictsRatings ? undefined : findLikeThreshold(matrix));
  const context: FitContext = { seed, evaluationSplit, previousReport: from };
  if (newItems)
    context.openServedScorer = (scope, learned, raterCounts) =>
      openServedScorer(scope, toScoringModel(learned, raterCounts));
  return job.withChildScope(async (job) => {
    const positives = await selectPositivePairs(job, dataset, minRating);
    if (countEntries(positives.matrix.byUser) === 0)
      throw createOptionError('UNSUITABLE_DATA', [
        'No rating reaches the ',
        { option: 'minRating' },
        ` of ${minRating}. Lower it, or leave it out.`,
      ]);
    const data = predictsRatings ? { ...dataset, matrix: await selectRatedEntries(job, matrix) } : positives;
    const { fitted, chosen, report, notes = [] } = await fitMethod(job, method, data, options, context);
    const raterCounts = job.copy(Uint32Array, getRowLengths(positives.matrix.byItem));
    if (!newItems && raterCounts.every((count) => count <= 1))
      notes.push('No two users have an item in common, so the lists cannot be personal.');
    return {
      ...toScoringModel(fitted, raterCounts),
      users,
      seed,
      minRating,
      unrated: matrix.unrated,
      histories: {
        allRatings: toHistories(matrix),
        positives: toHistories(positives.matrix),
        explicit: predictsRatings && data.matrix !== matrix ? toHistories(data.matrix) : undefined,
        times: positives.matrix.times,
        events: positives.events,
        strengths: await computeEntryStrengths(job, positives.matrix),
        anonymous: matrix.anonymous,
      },
      info: { ...info, options: omitUndefined({ ...options, ...chosen, seed, minRating }), notes, ...report },
    };
  });
}
