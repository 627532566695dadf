import { openServedModel, type ServedModel, type TrainedModel } from '../../pipeline/served-model.ts';
import type { ModelInfo } from '../../types/model.ts';
import type { Context } from '../context.ts';
import type { Handle } from '../store.ts';

export interface OpenedModel {
  handle: Handle<ServedModel>;
  info: ModelInfo;
}

/** Returns a handle of `model`. `parent` is the handle of the ratings or the model whose arrays it shares. */
export const openModel = (context: Context, model: TrainedModel, parent?: number): OpenedModel => ({
  handle: context.createHandle(model, (scope) => openServedModel(scope, model), parent),
  info: model.info,
});
