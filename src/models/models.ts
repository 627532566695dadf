import { bayesian } from './bayesian/options.ts';
import { bprmf } from './bprmf/options.ts';
import { bprslim } from './bprslim/options.ts';
import { content } from './content/options.ts';
import { createMethod } from './contract.ts';
import { covariance } from './covariance/options.ts';
import { ease } from './ease/options.ts';
import { itemknn } from './itemknn/options.ts';
import { klnmf } from './klnmf/options.ts';
import { mmmf } from './mmmf/options.ts';
import { popular } from './popular/options.ts';
import { rmf } from './rmf/options.ts';
import { sequence } from './sequence/options.ts';
import { slim } from './slim/options.ts';
import { trending } from './trending/options.ts';
import { wrmf } from './wrmf/options.ts';
import * as covarianceFit from './covariance/fit.ts';

/** The registry of methods that fit one model. Those that blend several join in `training/methods.ts`. */
export const models = {
  // The page opens on this one, so it comes with the first download.
  covariance: createMethod(covariance, async () => covarianceFit),
  slim: createMethod(slim, () => import('./slim/fit.ts')),
  sequence: createMethod(sequence, () => import('./sequence/fit.ts')),
  ease: createMethod(ease, () => import('./ease/fit.ts')),
  popular: createMethod(popular, () => import('./popular/fit.ts')),
  trending: createMethod(trending, () => import('./trending/fit.ts')),
  wrmf: createMethod(wrmf, () => import('./wrmf/fit.ts')),
  itemknn: createMethod(itemknn, () => import('./itemknn/fit.ts')),
  content: createMethod(content, () => import('./content/fit.ts')),
  rmf: createMethod(rmf, () => import('./rmf/fit.ts')),
  bprmf: createMethod(bprmf, () => import('./bprmf/fit.ts')),
  bprslim: createMethod(bprslim, () => import('./bprslim/fit.ts')),
  mmmf: createMethod(mmmf, () => import('./mmmf/fit.ts')),
  klnmf: createMethod(klnmf, () => import('./klnmf/fit.ts')),
  bayesian: createMethod(bayesian, () => import('./bayesian/fit.ts')),
};

/** The baseline that any other method must beat. */
export const BASELINE_METHOD = 'popular';

/** Sparse weights on a catalog of any size: for carts, and instead of a published blend's vectors. */
export const SPARSE_METHOD = 'slim';

/** The fallback if there are no ratings to train on, or none that may be published. */
export const CATALOG_METHOD = 'content';
