import type { Fitted } from '../../models/contract.ts';
import { selectHalfLife } from '../../models/shared/trend.ts';
import { recommendForCart } from '../../pipeline/recommend-visitor.ts';
import type { ServedModel } from '../../pipeline/served-model.ts';
import type { Job } from '../../runtime/job.ts';
import { lazy, type Lazy } from '../../runtime/lazy.ts';
import { fitCartModel } from '../../training/carts.ts';
import { restoreTrainingSet } from '../../training/training-data.ts';
import { bindHandle } from './bind-handle.ts';

const cartModels = new WeakMap<ServedModel, Lazy<{ carts?: Fitted }>>();

async function fitCarts(job: Job, model: ServedModel): Promise<{ carts?: Fitted }> {
  const data = await restoreTrainingSet(job, model);
  const result = await fitCartModel(job, data, { seed: model.seed }, selectHalfLife(data.matrix));
  return { carts: result?.fitted };
}

/** A model that has its users' histories fits its cart model on first use. */
export const boughtTogether = bindHandle(
  async (job, model: ServedModel, items: unknown, reportsUnknown: boolean, options: object) => {
    if (model.histories && !cartModels.has(model)) {
      const getCarts = lazy(model.scope, (job) => fitCarts(job, model));
      cartModels.set(model, getCarts);
    }
    const modelWithCarts = { ...model, ...(await cartModels.get(model)?.(job)) };
    return recommendForCart(job, modelWithCarts, items, reportsUnknown, options);
  },
);
