import type { Dataset } from '../../data/dataset.ts';
import { evaluateExternalLists } from '../../evaluation/external-lists.ts';
import { parseLists, groupListRows, type ListsByUser } from '../../evaluation/parse-lists.ts';
import { computePairedDifferences, describeTestSetMismatch } from '../../evaluation/paired-test.ts';
import { checkCuts, extractEvaluationPlan, type EvaluationPlan } from '../../evaluation/plan.ts';
import { reportOptions } from '../../evaluation/report-options.ts';
import { splitOptions } from '../../evaluation/split-options.ts';
import { findSplitWarnings, rejectUntestableSplit } from '../../evaluation/split-warnings.ts';
import { extractSplitSettings } from '../../evaluation/splits.ts';
import { readPairColumns } from '../../io/pair-columns.ts';
import type { Method } from '../../models/contract.ts';
import { createOptionError, type Note } from '../../notes.ts';
import { extractOptions, resolveOptions, type OptionDeclarations } from '../../options.ts';
import { getListOptions, userListOptions } from '../../pipeline/request.ts';
import { parseCandidate, publishedOptions } from '../../publishing/published-evaluation.ts';
import type { Job } from '../../runtime/job.ts';
import { defineMethodOption, omitUndefined, trainOptions } from '../../training/config.ts';
import { crossValidate } from '../../training/cross-validate.ts';
import { parseEvaluationConfig, type EvaluationConfig } from '../../training/fold.ts';
import { measureSteeringCost } from '../../training/steering-cost.ts';
import type { Evaluation, ListsEvaluation, SteeringCost } from '../../types/evaluation.ts';
import type { Comparison } from '../../types/training.ts';
import type { Context } from '../context.ts';
import { createByteSource, type FileLocation } from '../sources.ts';
import type { Handle } from '../store.ts';

type RatingsHandle = Handle<{ dataset: Dataset }>;
/** With `test`, all of `ratings` are the training data, and nothing is split. */
type SplitArguments = [ratings: RatingsHandle, test: RatingsHandle | undefined, options: object];

const getDataset = (context: Context, ratings?: RatingsHandle): Dataset | undefined =>
  ratings === undefined ? undefined : context.resolveHandle(ratings).dataset;

/** The options of `evaluate` that do not depend on the method. */
const getEvaluationOptions = ({ engine }: Job): OptionDeclarations & typeof trainOptions => ({
  ...splitOptions,
  ...reportOptions,
  ...trainOptions,
  ...getListOptions(engine.rerankers),
  ...publishedOptions,
});

/** Rejects a name that no method declares. Each later parser would list only its own options in the error. */
function rejectUnknownOptions(job: Job, rawOptions: Record<string, unknown>): void {
  const methods = job.engine.methods as Record<string, Method>;
  const method = defineMethodOption(job);
  const declarations = { method, ...getEvaluationOptions(job) };
  const unknownOptions = Object.entries(rawOptions).filter(
    ([name]) =>
      !Object.hasOwn(declarations, name) &&
      !Object.values(methods).some(({ options }) => Object.hasOwn(options, name)),
  );
  const [{ method: methodName }] = extractOptions({ method }, rawOptions);
  resolveOptions({ ...declarations, ...methods[methodName].options }, Object.fromEntries(unknownOptions));
}

/** Checks the plan before any training, and emits its warnings. Returns their messages. */
async function checkPlan(
  { job, environment }: Context,
  dataset: Dataset,
  plan: EvaluationPlan,
  candidate: EvaluationConfig,
  seed = candidate.config.seed,
): Promise<string[]> {
  await checkCuts(job, dataset, plan);
  const warnings = await findSplitWarnings(job, dataset, plan.periods[0], {
    ...candidate.config,
    ...candidate.lists,
    seed,
  });
  if (!plan.isBacktest) rejectUntestableSplit(warnings);
  for (const note of warnings) environment.emit!(note);
  return warnings.map(({ message }) => message);
}

export function checkSplit(context: Context, ...[ratings, test, options]: SplitArguments): Promise<Note[]> {
  const [plan, rest] = extractEvaluationPlan(options, getDataset(context, test));
  rejectUnknownOptions(context.job, rest);
  const { config, lists } = parseCandidate(context.job, rest);
  return findSplitWarnings(context.job, getDataset(context, ratings)!, plan.periods[0], {
    ...config,
    ...lists,
  });
}

export async function evaluate(context: Context, ...args: SplitArguments): Promise<Evaluation> {
  const [{ job }, [ratings, test, options]] = [context, args];
  const [plan, rest] = extractEvaluationPlan(options, getDataset(context, test));
  rejectUnknownOptions(job, rest);
  const candidate = parseCandidate(job, rest);
  const { dataset } = context.resolveHandle(ratings);
  const warnings = await checkPlan(context, dataset, plan, candidate);
  const { evaluation } = await crossValidate(job, dataset, candidate, plan, candidate.config.seed);
  return { ...evaluation, notes: [...warnings, ...evaluation.notes] };
}

export async function compare(
  context: Context,
  ratings: RatingsHandle,
  test: RatingsHandle | undefined,
  allSettings: Comparison['settings'][],
  options: object,
): Promise<Comparison[]> {
  const { job, environment } = context;
  const { dataset } = context.resolveHandle(ratings);
  const [plan, common] = extractEvaluationPlan(options, getDataset(context, test));
  const { seed } = resolveOptions(getEvaluationOptions(job), common);
  const candidates = allSettings.map((settings) =>
    parseCandidate(job, { ...common, ...omitUndefined(settings) }),
  );
  const warnings = candidates.length > 0 ? await checkPlan(context, dataset, plan, candidates[0], seed) : [];
  const pairedPlan = { ...plan, perUser: true };
  let baseline: Evaluation | undefined;
  return job.mapSeries(candidates, async (job, candidate, index) => {
    const { evaluation, seconds } = await crossValidate(job, dataset, candidate, pairedPlan, seed);
    baseline ??= evaluation;
    const result = {
      settings: allSettings[index],
      ...evaluation,
      notes: [...warnings, ...evaluation.notes, ...describeTestSetMismatch(evaluation, baseline)],
      seconds,
      difference: computePairedDifferences(evaluation, baseline),
    };
    if (!plan.perUser) delete result.perUser;
    environment.emit!(result);
    return result;
  });
}

export function steeringCost(context: Context, ...args: SplitArguments): Promise<SteeringCost> {
  const [{ job }, [ratings, test, options]] = [context, args];
  const [split, rest] = extractSplitSettings(options, getDataset(context, test), 'holdout');
  if (split.split === 'sessions')
    throw createOptionError('BAD_OPTION', [
      { option: 'split' },
      " must not be 'sessions': steeringCost measures the model's own users.",
    ]);
  const { dataset } = context.resolveHandle(ratings);
  return measureSteeringCost(job, dataset, parseEvaluationConfig(job, rest), split);
}

async function readLists(context: Context, file: FileLocation): Promise<ListsByUser> {
  const { users, items, sortKeys } = await readPairColumns(
    context.job,
    createByteSource(context, file),
    true,
  );
  return groupListRows(users.map((user, row) => ({ user, item: items[row], rank: sortKeys[row] ?? 0 })));
}

export async function evaluateLists(
  context: Context,
  source: { file: FileLocation } | { lists: unknown },
  test: RatingsHandle,
  train: RatingsHandle | undefined,
  rawOptions: object,
): Promise<ListsEvaluation> {
  const [{ count }, { minRating }, { includeSeen }] = [splitOptions, trainOptions, userListOptions];
  const options = resolveOptions({ count, minRating, includeSeen, ...reportOptions }, rawOptions);
  const lists = 'file' in source ? await readLists(context, source.file) : parseLists(source.lists);
  const { dataset } = context.resolveHandle(test);
  return evaluateExternalLists(context.job, lists, dataset, getDataset(context, train), options);
}
