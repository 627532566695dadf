import * as v from 'valibot';
import { MIN_RATERS } from '../min-raters.ts';
import { createOptionError, type Note } from '../notes.ts';
import { defineBoolean, defineInteger, defineStructured, resolveOptions } from '../options.ts';
import { requireUsers } from '../pipeline/ids.ts';
import type { ServedModel } from '../pipeline/served-model.ts';
import type { Job } from '../runtime/job.ts';
import { validateModel } from '../storage/validate.ts';
import type { PublicModel } from './public-model.ts';
import type { PrivateModel, PublishingPolicy } from './source.ts';

export const saveOptions = {
  includeUsers: defineBoolean({ default: false, help: 'Keep the users and every item, for private use' }),
  minRaters: defineInteger({ min: 0, help: `Leave out items with fewer raters (${MIN_RATERS})` }),
  maxBytes: defineInteger({ min: 1, help: 'The most bytes that a published file may take' }),
  attributes: defineStructured(
    v.array(v.string()),
    'a list of names',
    "The catalog's other columns that a published file holds",
  ),
};

function requirePrivateModel(
  model: ServedModel,
  { maxBytes, minRaters = 0 }: PublishingPolicy,
): PrivateModel {
  requireUsers(model);
  if (maxBytes || model.trained.raterCounts.some((count) => count < minRaters))
    throw createOptionError('BAD_OPTION', [
      { option: 'includeUsers' },
      ' keeps everything. Leave out either it or ',
      { option: maxBytes ? 'maxBytes' : 'minRaters' },
      '.',
    ]);
  return model.trained as PrivateModel;
}

/** Encodes the private model with `includeUsers`, and otherwise the public one. `notes` say what publishing left out. */
export async function saveModel(
  job: Job,
  servedModel: ServedModel,
  rawOptions: object,
): Promise<{ bytes: Uint8Array; notes: Note[] }> {
  const { includeUsers, ...policy } = resolveOptions(saveOptions, rawOptions);
  const trained = servedModel.trained as PrivateModel | PublicModel;
  const { model, report } = includeUsers
    ? { model: requirePrivateModel(servedModel, policy), report: { notes: [] } }
    : await (await import('./publish-model.ts')).publishModel(job, trained, policy);
  validateModel(job, model);
  const { encodeModel } = await import('../storage/encode.ts');
  // Without its timings, a model always gives the same file.
  return {
    bytes: await encodeModel(job, { ...model, info: { ...model.info, timings: undefined } }),
    ...report,
  };
}
