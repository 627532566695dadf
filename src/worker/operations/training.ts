import type { Dataset } from '../../data/dataset.ts';
import { trainModel } from '../../training/train.ts';
import { countEntries } from '../../linalg/matrix.ts';
import { planRetraining, type TrainingPlan } from '../../training/retrain.ts';
import { defineMethodOption, parseTrainConfig, trainOptions } from '../../training/config.ts';
import { splitOptions } from '../../evaluation/split-options.ts';
import { describeDeclarations } from '../../options.ts';
import { getListOptions, getSimilarOptions } from '../../pipeline/request.ts';
import type { OptionCatalog } from '../../types/common.ts';
import type { ModelInfo } from '../../types/model.ts';
import type { Context } from '../context.ts';
import { openModel, type OpenedModel } from './open-model.ts';
import type { Handle } from '../store.ts';

type Ratings = Handle<{ dataset: Dataset }>;

export async function train(
  context: Context,
  ratings: Ratings,
  options: object,
  from?: ModelInfo,
): Promise<OpenedModel> {
  const { dataset } = context.resolveHandle(ratings);
  const plan: TrainingPlan = from
    ? planRetraining(context.job, from, options, countEntries(dataset.matrix.byUser))
    : { config: parseTrainConfig(context.job, options) };
  const model = await trainModel(context.job, dataset, plan.config, { from: plan.from });
  return openModel(context, model, ratings);
}

export function describeOptions({ job }: Context): OptionCatalog {
  const listOptions = getListOptions(job.engine.rerankers);
  return {
    methods: Object.entries(job.engine.methods!).map(([name, method]) => {
      const { label, help, predictsRatings = false, options, presets = {} } = method;
      return { name, label, help, predictsRatings, options: describeDeclarations(options), presets };
    }),
    train: describeDeclarations({ method: defineMethodOption(job), ...trainOptions }),
    list: describeDeclarations(listOptions),
    similar: describeDeclarations(getSimilarOptions(job.engine.rerankers)),
    evaluate: describeDeclarations({ ...splitOptions, ...listOptions, count: splitOptions.count }),
  };
}
