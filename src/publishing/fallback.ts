/** What is published where no learned model passes: the best sellers, or content-based lists. */
import { getRowLengths } from '../linalg/sparse-rows.ts';
import { MIN_RATERS } from '../min-raters.ts';
import { replaceLearnedModel } from '../models/content-mix.ts';
import type { Method } from '../models/contract.ts';
import { BASELINE_METHOD, CATALOG_METHOD, models } from '../models/models.ts';
import { countNonEmptyRows } from '../models/shared/data-shape.ts';
import { createNote } from '../notes.ts';
import type { Job } from '../runtime/job.ts';
import { fitMethod } from '../training/fit.ts';
import { protectBestSellers } from './best-sellers.ts';
import { LOWEST_MIN_SUPPORT } from './filter-by-support.ts';
import { createOmissionNotes, findSupportedItems, requireSupportedItems } from './item-support.ts';
import { buildPublicCatalog } from './public-catalog.ts';
import { assemblePublication, type Publication } from './public-model.ts';
import type { Source } from './source.ts';

/** With `byContent`, an empty history still gets the best sellers, as far as those are safe. */
export async function publishFallback(job: Job, source: Source, byContent: boolean): Promise<Publication> {
  const { model, policy, data } = source;
  const { seed, minRating } = model;
  const [counts, userCount] = [getRowLengths(data.matrix.byItem), countNonEmptyRows(data.matrix.byUser)];
  const hasListedItems = byContent && model.catalog.listed;
  // The default is lowered where it would leave the file empty.
  const hasItems = hasListedItems || counts.some((count) => count >= MIN_RATERS);
  const minRaters = policy.minRaters ?? (hasItems ? MIN_RATERS : LOWEST_MIN_SUPPORT);
  const supportedItems = (hasListedItems ? findSupportedItems : requireSupportedItems)(counts, minRaters);
  const { items, raterCounts } = protectBestSellers(counts, supportedItems, userCount);
  const method = byContent ? CATALOG_METHOD : BASELINE_METHOD;
  const { fitted } = await fitMethod(job, models[method] as Method, data, {}, { seed });
  const refit = {
    ...buildPublicCatalog(model, items, policy.attributes),
    raterCounts: job.copy(Uint32Array, raterCounts),
    fitted: replaceLearnedModel(model.fitted, fitted),
  };

  const notes = createOmissionNotes(counts.length, supportedItems.length, minRaters, byContent);
  if (!byContent || model.info.method !== method) {
    const truncation = items.length < supportedItems.length ? `the first ${items.length} of ` : '';
    const contents = byContent ? 'goes by content alone' : `holds only ${truncation}the best sellers`;
    const finding = `The file ${contents}. ${userCount} users share too little to hide among each other: anything more would give their histories away.`;
    const remedies = [{ when: 'the file is for private use', options: { includeUsers: true } }];
    notes.push(createNote('FALLBACK', finding, { remedies }));
  }
  const options = { seed, ...(minRating !== undefined && { minRating }) };
  const info = { method, options, kind: model.info.kind, predictsRatings: false, protection: {} };
  return assemblePublication(job, { ...source, trend: undefined }, refit, info, notes);
}
