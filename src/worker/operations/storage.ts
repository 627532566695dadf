import { readCatalogUpdate } from '../../io/catalog/read-update.ts';
import { updateCatalog } from '../../data/catalog/update.ts';
import { CovarecError } from '../../errors.ts';
import type { ServedModel } from '../../pipeline/served-model.ts';
import { saveModel, saveOptions } from '../../publishing/save.ts';
import { publishImportedModel } from '../../publishing/import-model.ts';
import { decodeModel } from '../../storage/decode.ts';
import { resolveOptions } from '../../options.ts';
import { readSparkModel } from '../../models/spark/import.ts';
import { getCatalog, layCatalog } from './catalog.ts';
import type { Context } from '../context.ts';
import { openInputs, type Input } from '../inputs.ts';
import { openModel, type OpenedModel } from './open-model.ts';
import { createByteSource, type FileLocation } from '../sources.ts';
import type { Handle } from '../store.ts';

export async function loadModel(context: Context, file: FileLocation): Promise<OpenedModel> {
  return openModel(context, await decodeModel(context.job, createByteSource(context, file)));
}

export async function withCatalog(
  context: Context,
  model: Handle<ServedModel>,
  inputs: Input[],
  options: object,
): Promise<OpenedModel> {
  resolveOptions({}, options);
  const sources = (await openInputs(context, inputs)).flatMap((source) =>
    'dataset' in source ? [] : source,
  );
  if (sources.length === 0 || inputs.some((input) => typeof input === 'number'))
    throw new CovarecError('BAD_OPTION', "withCatalog takes a catalog's files, or its records.");
  const update = await readCatalogUpdate(context.job, sources, context.resolveHandle(model).items);
  return layCatalog(context, model, updateCatalog(await getCatalog(context, model), update));
}

export async function importSpark(
  context: Context,
  files: FileLocation[],
  options: object,
): Promise<OpenedModel> {
  const sources = files.map((file) => createByteSource(context, file));
  const { minRaters } = resolveOptions({ minRaters: saveOptions.minRaters }, options);
  return openModel(
    context,
    await publishImportedModel(context.job, await readSparkModel(context.job, sources), minRaters),
  );
}

export async function save(
  context: Context,
  model: Handle<ServedModel>,
  options: object,
): ReturnType<typeof saveModel> {
  const saved = await saveModel(context.job, context.resolveHandle(model), options);
  context.environment.transfer!(saved.bytes);
  return saved;
}
