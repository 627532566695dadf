/**
 * Turns a private model into a public one, whatever its method: filterBySupport → refit → compress → audit. After a failed
 * audit the sequence runs again with a larger `minSupport`, and if none passes, a fallback is published.
 */
import { createRuleError, getContentColumns } from '../data/catalog/columns.ts';
import { MIN_RATERS } from '../min-raters.ts';
import type { PrivacyConstraints } from '../models/contract.ts';
import { blendsContent } from '../models/content-mix.ts';
import { CATALOG_METHOD } from '../models/models.ts';
import { countNonEmptyRows } from '../models/shared/data-shape.ts';
import { createOptionError, createNote } from '../notes.ts';
import type { Job } from '../runtime/job.ts';
import { addAccuracyReport } from './accuracy.ts';
import { auditModel, MIN_HELD_OUT_USERS, type FitSample } from './audit.ts';
import { enforceMaxBytes, planCompression, pruneWeights, quantizeModel } from './compress.ts';
import { publishFallback } from './fallback.ts';
import { filterBySupport, LOWEST_MIN_SUPPORT } from './filter-by-support.ts';
import { buildPublicCatalog } from './public-catalog.ts';
import { createPublication, describeRefit, type Publication, type PublicModel } from './public-model.ts';
import { refitModel } from './refit.ts';
import { prepareSource, type PrivateModel, type PublishingPolicy, type Source } from './source.ts';

/** After each failed audit, `minSupport` grows to at most the next of these. In a small catalog most pairs have ten users. */
const MIN_SUPPORT_LIMITS = [10, 15, 22, 33];
/** Histories lie in the span of the item vectors once the rank nears the number of users. */
const USERS_PER_RANK = 4;

/** Runs the sequence once. `publication` is absent if the audit failed. */
async function tryPublishing(
  job: Job,
  source: Source,
  privacy: PrivacyConstraints,
): Promise<{ advantageRatio: number; publication?: Publication }> {
  const { minRaters = MIN_RATERS, maxBytes } = source.policy;
  const fitQuantized: FitSample = async (job, data, sampleFraction) => {
    const supported = await filterBySupport(job, data, sampleFraction * minRaters, privacy.minSupport);
    return supported && quantizeModel(job, await refitModel(job, source, data, supported, privacy));
  };
  const refitted = await job.withChildScope((job) => fitQuantized(job, source.data, 1), 0, 0.35);
  if (!refitted) return { advantageRatio: Infinity };

  const { model, report } = await describeRefit(job, source, refitted, privacy.minSupport);
  const { maxWeights, maxRank } = await planCompression(job, model, privacy.maxRank, maxBytes);
  if (maxRank < privacy.maxRank) return tryPublishing(job, source, { ...privacy, maxRank });
  const compressed = await pruneWeights(job, model, maxWeights);

  const fitReference: FitSample = async (job, data, sampleFraction) => {
    const referenceModel = await fitQuantized(job, data, sampleFraction);
    return referenceModel && pruneWeights(job, referenceModel, maxWeights);
  };
  const { advantageRatio, firstFold } = await auditModel(job, source, compressed, fitReference);
  if (!firstFold) return { advantageRatio };
  const addReport = (job: Job): Promise<Publication> =>
    addAccuracyReport(job, source.model, { model: compressed, report }, firstFold);
  return { advantageRatio, publication: await job.withChildScope(addReport, 0.7, 1) };
}

/** Returns the first publication that passes its audit, if any does. */
async function searchMinSupport(job: Job, source: Source): Promise<Publication | undefined> {
  const userCount = countNonEmptyRows(source.data.matrix.byUser);
  if (userCount < MIN_HELD_OUT_USERS) return undefined;
  for (let attempt = 0, minSupport = LOWEST_MIN_SUPPORT; attempt <= MIN_SUPPORT_LIMITS.length; attempt++) {
    const privacy = { minSupport, maxRank: Math.ceil(userCount / USERS_PER_RANK / 2 ** attempt) };
    const result = await job.withChildScope((job) => tryPublishing(job, source, privacy));
    if (result.publication) return result.publication;
    // The membership advantage falls a little faster than `minSupport` grows.
    const growth = attempt === 0 ? result.advantageRatio ** 0.85 : 2;
    minSupport = Math.min(MIN_SUPPORT_LIMITS[attempt], Math.ceil(minSupport * growth));
  }
  return undefined;
}

/** A model that is already public cannot be refitted, so it can only lose attributes and weights. */
export async function publishModel(
  job: Job,
  model: PrivateModel | PublicModel,
  policy: PublishingPolicy,
): Promise<Publication> {
  const { minRaters = 0, maxBytes, attributes } = policy;
  const publicItems = buildPublicCatalog(model, [...model.items.keys()], attributes);
  const hasPublicContent = blendsContent(model.fitted) && getContentColumns(publicItems.catalog).length > 0;
  const isContentOnly = model.info.method === CATALOG_METHOD && getContentColumns(model.catalog).length > 0;
  if (isContentOnly && !hasPublicContent)
    throw createRuleError(
      model.catalog,
      'This model goes by columns that a published file holds only if attributes names them',
    );
  if (!model.histories) {
    if (model.raterCounts.some((count) => count < minRaters))
      throw createOptionError('UNSUPPORTED', [
        'This model has no users, so no more items can be left out of it. Make it again with ',
        { option: 'minRaters' },
        ` ${minRaters}, or save it with the value that it was made with.`,
      ]);
    const notes = model.info.notes.map((message) => createNote('STORED_NOTE', message));
    return enforceMaxBytes(job, createPublication({ ...model, ...publicItems }, notes), maxBytes);
  }
  const source = await prepareSource(job, model, policy, publicItems.catalog);
  const learned = isContentOnly ? undefined : await searchMinSupport(job, source);
  return enforceMaxBytes(job, learned ?? (await publishFallback(job, source, hasPublicContent)), maxBytes);
}
