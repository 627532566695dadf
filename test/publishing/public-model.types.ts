/** Checked by the compiler: a model that may hold users is never accepted as a public one. */
import type { TrainedModel } from '../../src/pipeline/served-model.ts';
import type { PublicModel } from '../../src/publishing/public-model.ts';
import type { PrivateModel } from '../../src/publishing/source.ts';

// @ts-expect-error It has users and histories.
export const fromPrivateModel = (model: PrivateModel): PublicModel => model;
// @ts-expect-error It may have users and histories.
export const fromTrainedModel = (model: TrainedModel): PublicModel => model;
// @ts-expect-error It has no histories.
export const fromPublicModel = (model: PublicModel): PrivateModel => model;
