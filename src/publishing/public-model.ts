/** Assembles a public model around its fitted parameters. Nothing of the private model is copied unless it is named here. */
import { findIdIndex } from '../data/dataset.ts';
import { MIN_RATERS } from '../min-raters.ts';
import { createNote, type Note } from '../notes.ts';
import { computeMainstreamness } from '../pipeline/mainstreamness.ts';
import { getDefaultPopularCount } from '../pipeline/popular-items.ts';
import type { TrainedModel } from '../pipeline/served-model.ts';
import type { Job } from '../runtime/job.ts';
import type { ModelInfo } from '../types/model.ts';
import { createOmissionNotes } from './item-support.ts';
import type { Refit } from './refit.ts';
import type { Source } from './source.ts';

const MAX_QUANTILES = 100;

/** A model that holds no user. Neither a `PrivateModel` nor a plain `TrainedModel` is assignable to it. */
export type PublicModel = TrainedModel & { users: never[]; histories?: undefined };

export interface Publication {
  model: PublicModel;
  /** What was left out, and what that cost. `model.info.notes` has the same messages. */
  report: { notes: Note[] };
}

/** `changes` replaces fields of `model.info`. */
export const createPublication = (
  model: PublicModel,
  notes: Note[],
  changes?: Partial<ModelInfo>,
): Publication => ({
  model: { ...model, info: { ...model.info, ...changes, notes: notes.map(({ message }) => message) } },
  report: { notes },
});

/**
 * Quantiles of the users' mainstreamness ν, each a rounded mean over at least `minGroupSize` users. One user's exact ν is
 * a sum of rater counts, from which a short history can be recovered.
 */
async function computeQuantiles(job: Job, model: TrainedModel, minGroupSize: number): Promise<Float64Array> {
  const { sortedValues } = await computeMainstreamness(job, model);
  const count = Math.min(MAX_QUANTILES, Math.floor(sortedValues.length / minGroupSize));
  return Float64Array.from({ length: count }, (_, index) => {
    const [start, end] = [index, index + 1].map((edge) => Math.round((edge * sortedValues.length) / count));
    const group = sortedValues.subarray(start, end);
    return Number((group.reduce((sum, value) => sum + value) / group.length).toPrecision(3));
  });
}

export async function assemblePublication(
  job: Job,
  { model, policy, trend }: Source,
  { chosenOptions, ...refit }: Refit,
  info: Omit<ModelInfo, 'users' | 'items' | 'notes'>,
  notes: Note[],
): Promise<Publication> {
  const { seed, minRating, unrated } = model;
  const itemCount = refit.items.length + (refit.newItems?.items.length ?? 0);
  // A lower `minRaters` asks for more items, not for weaker protection of the users.
  const minGroupSize = Math.max(policy.minRaters ?? 0, MIN_RATERS);
  const publicModel: PublicModel = {
    ...refit,
    users: [],
    seed,
    minRating,
    unrated,
    trend:
      trend &&
      Float32Array.from(refit.items, (id) => Number(trend[findIdIndex(model.items, id)].toPrecision(2))),
    popularCount: getDefaultPopularCount(model.items.length),
    mainstreamnessQuantiles: await computeQuantiles(job, model, minGroupSize),
    info: {
      ...info,
      options: { ...info.options, ...chosenOptions },
      request: model.info.request,
      interactions: model.info.interactions,
      notes: [],
      users: 0,
      items: itemCount,
      itemsLeftOut: model.info.items - itemCount,
    },
  };
  return createPublication(publicModel, notes);
}

export function describeRefit(
  job: Job,
  source: Source,
  refit: Refit,
  minSupport: number,
): Promise<Publication> {
  const { items, newItems, info } = source.model;
  // The private model's notes and other reports describe the private data.
  const { method, options, kind, predictsRatings, members, validation, tuning, blend } = info;
  const publicInfo = { method, options, kind, predictsRatings, members, validation, tuning, blend };
  const message = `To reveal nobody, it was fitted again on the pairs of items that at least ${minSupport} users share.`;
  return assemblePublication(job, source, refit, { ...publicInfo, protection: { crowd: minSupport } }, [
    ...createOmissionNotes(items.length, refit.items.length, source.policy.minRaters, Boolean(newItems)),
    createNote('REFITTED', message),
  ]);
}
