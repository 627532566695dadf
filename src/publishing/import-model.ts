import { MIN_RATERS } from '../min-raters.ts';
import { createContentMix } from '../models/content-mix.ts';
import type { ImportedModel } from '../models/contract.ts';
import { getDefaultPopularCount } from '../pipeline/popular-items.ts';
import type { Job } from '../runtime/job.ts';
import { validateModel } from '../storage/validate.ts';
import { createOmissionNotes, requireSupportedItems } from './item-support.ts';
import { buildPublicCatalog } from './public-catalog.ts';
import type { PublicModel } from './public-model.ts';
import { mapPublicTensors } from './tensors.ts';

/** Publishes another tool's model. Without its training data it can be neither refitted nor audited. */
export async function publishImportedModel(
  job: Job,
  imported: ImportedModel,
  minRaters = MIN_RATERS,
): Promise<PublicModel> {
  const retainedItems = requireSupportedItems(imported.raterCounts, minRaters);
  const [totalCount, items] = [imported.items.length, retainedItems.length];
  const notes = createOmissionNotes(totalCount, items, minRaters).map(({ message }) => message);
  const raterCounts = retainedItems.map((item) => imported.raterCounts[item]);
  const interactions = raterCounts.reduce((sum, count) => sum + count, 0);
  const { method, options } = imported.info;
  const request = { method, options, tunedInteractions: interactions };
  const model: PublicModel = {
    ...buildPublicCatalog(imported, retainedItems),
    raterCounts: job.copy(Uint32Array, raterCounts),
    users: [],
    fitted: createContentMix(
      await mapPublicTensors(job, await imported.buildModel(retainedItems), {}),
      false,
    ),
    seed: 1,
    popularCount: getDefaultPopularCount(totalCount),
    info: {
      ...imported.info,
      users: 0,
      items,
      itemsLeftOut: totalCount - items,
      notes,
      interactions,
      request,
    },
  };
  validateModel(job, model);
  return model;
}
