/** The ratings or the model that a command works on. */
import { loadModel, type Model, type OptionCatalog, type Ratings, readRatings, train } from '../index.ts';
import { type Flags, getModelOptions, pickFlags, toFlag } from './flags.ts';
import { getCallOptions, READ_OPTIONS, THREADS } from './input-flags.ts';
import { formatNote } from './notes.ts';
import { openSources, type Source, toSource } from './sources.ts';
import { printNotes } from './terminal.ts';

async function readSources(sources: Source[], flags: Flags): Promise<Ratings> {
  const ratings = await readRatings(sources, { ...pickFlags(flags, READ_OPTIONS), ...getCallOptions(flags) });
  printNotes(...ratings.summary.codedNotes.map(formatNote));
  return ratings;
}

export async function openRatings(files: string[], flags: Flags): Promise<Ratings> {
  const { sources, hasModel } = await openSources(files);
  if (hasModel) throw new Error('This command needs ratings, and was given a saved model.');
  return readSources(sources, flags);
}

export async function trainModel(ratings: Ratings, settings: Flags, flags: Flags): Promise<Model> {
  const from = typeof flags.from === 'string' ? await loadModel(flags.from) : undefined;
  const model = await train(ratings, { ...settings, from, ...getCallOptions(flags) });
  printNotes(...model.info.notes);
  return model;
}

/** The saved model, or one trained on the ratings. */
async function loadOrTrainModel(
  files: string[],
  flags: Flags,
  catalog: OptionCatalog,
  defaults: Flags = {},
): Promise<Model> {
  const { sources, hasModel } = await openSources(files);
  const settings = pickFlags(flags, getModelOptions(catalog));
  if (!hasModel)
    return trainModel(
      await readSources(sources, flags),
      { ...(flags.from === undefined && defaults), ...settings },
      flags,
    );

  if (sources.length > 1) throw new Error('A saved model is complete: give it alone, with no other file.');
  const unusable = Object.keys({ ...settings, ...pickFlags(flags, READ_OPTIONS, { from: true }) }).find(
    (name) => !(name in THREADS),
  );
  if (unusable)
    throw new Error(`${toFlag(unusable)} cannot change a saved model. Leave it out, or give ratings.`);
  return loadModel(sources[0]);
}

/** That model, with the catalog that `--catalog` names. */
export async function openModel(...args: Parameters<typeof loadOrTrainModel>): Promise<Model> {
  const [model, [, flags]] = [await loadOrTrainModel(...args), args];
  if (typeof flags.catalog !== 'string') return model;
  const updated = await model.withCatalog(await toSource(flags.catalog), getCallOptions(flags));
  printNotes(...updated.info.notes.slice(model.info.notes.length));
  return updated;
}
