/** The page's first download: it reads ratings, trains the initial method with its defaults, and makes its lists. */
import { openCovarianceUser } from '../../models/covariance/user-scorer.ts';
import type { Format } from '../../models/format.ts';
import * as lists from '../../pipeline/recommend.ts';
import { getListOptions } from '../../pipeline/request.ts';
import { steering } from '../../pipeline/rerankers/steering.ts';
import { variants } from '../../pipeline/rerankers/variants.ts';
import { methods, type TrainSettings } from '../../training/methods.ts';
import type { EngineDefinition } from '../engine.ts';
import { once } from '../once.ts';
import { bindHandle } from '../operations/bind-handle.ts';
import * as engine from '../operations/engine.ts';
import * as ratings from '../operations/ratings.ts';
import * as training from '../operations/training.ts';
import type { CallRequest } from '../protocol.ts';

const INITIAL_OPTIONS: TrainSettings = { method: 'covariance' };

let fullBuild: EngineDefinition | undefined;
const loadFullBuild = once(async () => (fullBuild = (await import('./full.ts')).fullBuild));

export const pageBuild: EngineDefinition = {
  // What the default hyperparameters fit. This build reads and writes no file, so it lists no schema.
  formats: { covarianceUser: { open: openCovarianceUser } as Format },
  methods,
  rerankers: [variants, steering],
  operations: {
    ...engine,
    ...ratings,
    ...training,
    recommend: bindHandle(lists.recommendForUser),
    steeredFrom: bindHandle(lists.getSteeringThreshold),
    popularItems: bindHandle(lists.listPopularItems),
  },
  // Once it is loaded, the full build answers every call, because a handle may then be of any format.
  loadSuperset: async (request) => (isSupported(request) ? fullBuild : loadFullBuild()),
};

function isSupported({ name, args }: CallRequest): boolean {
  if (name === 'train') return JSON.stringify(args[1]) === JSON.stringify(INITIAL_OPTIONS);
  if (name !== 'recommend') return name in pageBuild.operations;
  return Object.keys(args[2] as object).every((option) => option in getListOptions(pageBuild.rerankers));
}
