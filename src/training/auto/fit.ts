/** Finds out whether time matters, searches for a blend on events held out of the training data, and fits it to all. */
import { hasSequence } from '../../data/events/split.ts';
import type { TrainingSet } from '../../data/events/select.ts';
import { CovarecError } from '../../errors.ts';
import type { Fit, FitContext, Fitted } from '../../models/contract.ts';
import { BASELINE_METHOD, SPARSE_METHOD } from '../../models/models.ts';
import { selectHalfLife } from '../../models/shared/trend.ts';
import type { Job } from '../../runtime/job.ts';
import type { MemberReport } from '../../types/model.ts';
import { fitMethod } from '../fit.ts';
import { assembleBlend, computeScoreScales } from './assemble.ts';
import { createHoldouts, sampleTrainingSet } from './holdouts.ts';
import type { Options } from './options.ts';
import { hasRepeats, isSequential } from './order.ts';
import { addRepeatModel } from './repeats.ts';
import { parseChoice, describeChoice, type Choice } from './report.ts';
import { computeItemStats } from './scales.ts';
import { searchBlend } from './search.ts';
import { rankingMethods } from './trials.ts';

/** The part of the progress that the search takes. */
const SEARCH = 0.65;

/** Undefined if nothing can be hidden and judged. */
async function choose(
  job: Job,
  whole: TrainingSet,
  options: Options,
  context: FitContext,
): Promise<Choice | undefined> {
  const { seed, evaluationSplit: judgedBy } = context;
  if (options.validation === 'future' && !hasSequence(whole))
    throw new CovarecError(
      'UNSUITABLE_DATA',
      "The validation 'future' needs times, orders or lists, and this data has none. Leave it out.",
    );
  const data = { ...whole, ...(await sampleTrainingSet(job, whole)) };
  const sequential = isSequential(data);
  await job.yieldControl();
  const trendHalfLife = selectHalfLife(data.matrix);
  const ordered = sequential || trendHalfLife !== undefined || hasRepeats(data);
  const future = options.validation ? options.validation === 'future' : ordered && judgedBy !== 'random';
  const wanted = !future ? 'random' : judgedBy === 'last' || !trendHalfLife ? 'last' : 'time';
  const held = await createHoldouts(job, data, wanted, seed);
  if (!held) return undefined;

  const { validation } = held;
  const halfLife = validation === 'random' ? undefined : trendHalfLife;
  const holdouts = [];
  for (const holdout of held.holdouts)
    holdouts.push({ ...holdout, sales: await computeItemStats(job, holdout.train.matrix, halfLife) });
  const circumstances = {
    maxItems: options.maxItems,
    future: validation !== 'random',
    sequential,
    halfLife,
    repeats: validation !== 'random' && hasRepeats(data),
  };
  const outcome = await searchBlend(job, holdouts, circumstances, context);
  return { ...outcome, tuning: { validation, halfLife, ...outcome.tuning } };
}

/**
 * The members of a published blend. A filter of high rank remembers histories, needs most of a file's room, and learns
 * little from histories that are cut small, so the sparse weights that did best take over its share.
 */
function publishedMembers(all: MemberReport[]): MemberReport[] {
  const sparse = all.filter(({ method }) => method === SPARSE_METHOD);
  const best =
    sparse.find(({ weight }) => weight > 0) ??
    sparse.find(({ recency }) => recency) ??
    sparse.toSorted((a, b) => b.validation - a.validation)[0];
  const merged = new Map<string, MemberReport>();
  for (const member of all) {
    const { method, options } = member.unpublished && best ? best : member;
    const key = JSON.stringify([method, options, member.recency]);
    merged.set(key, { ...member, method, options, weight: member.weight + (merged.get(key)?.weight ?? 0) });
  }
  return [...merged.values()];
}

async function fitChoice(
  job: Job,
  data: TrainingSet,
  { members: all, tuning }: Choice,
  { seed, privacy }: FitContext,
): Promise<Fitted> {
  const members = (privacy ? publishedMembers(all) : all)
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight);
  const keys = members.map(({ method, options }) => JSON.stringify([method, options]));
  const distinct = [...new Set(keys)];
  const fits = await job.mapSeries(distinct, (job, key) => {
    const { method, options } = members[keys.indexOf(key)];
    return fitMethod(job, rankingMethods[method], data, options, { seed, privacy });
  });
  const terms = members.map(({ recency }, k) => ({
    fitted: fits[distinct.indexOf(keys[k])].fitted,
    recency,
  }));
  const sales = await computeItemStats(job, data.matrix, tuning.halfLife, privacy);
  const units = await job.withChildScope((job) => computeScoreScales(job, data, terms, sales));
  const weights = members.map(({ weight }, k) => weight / units[k]);
  const blend = assembleBlend(job, terms, weights, sales, tuning);
  return tuning.repeats ? addRepeatModel(job, blend, data, sales, tuning.repeats) : blend;
}

export const fit: Fit<Options> = async (job, data, options, context) => {
  const earlier = parseChoice(context.previousReport);
  const choice =
    earlier ?? (await job.withChildScope((job) => choose(job, data, options, context), 0, SEARCH));
  if (!choice) {
    const notes = ['The data is too thin to compare models on, so the lists are the best sellers.'];
    return {
      ...(await fitMethod(job, rankingMethods[BASELINE_METHOD], data, {}, context)),
      report: { members: [] },
      notes,
    };
  }
  const fitted = await job.withChildScope(
    (job) => fitChoice(job, data, choice, context),
    earlier ? 0 : SEARCH,
    1,
  );
  return {
    fitted,
    report: choice,
    notes: [earlier ? "Kept the earlier model's blend and settings." : describeChoice(choice)],
  };
};
