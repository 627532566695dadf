/** The build of the library and the command. The page loads it on demand. */
import * as carts from '../operations/carts.ts';
import * as catalog from '../operations/catalog.ts';
import * as engine from '../operations/engine.ts';
import * as evaluation from '../operations/evaluation.ts';
import * as exportOperations from '../operations/exports.ts';
import * as model from '../operations/model.ts';
import * as ratings from '../operations/ratings.ts';
import * as storage from '../operations/storage.ts';
import * as training from '../operations/training.ts';
import { fullComponents } from './full-components.ts';

export const fullBuild = {
  ...fullComponents,
  operations: {
    ...engine,
    ...ratings,
    ...training,
    ...evaluation,
    ...exportOperations,
    ...model,
    ...carts,
    ...catalog,
    ...storage,
  },
};

export type Operations = typeof fullBuild.operations;
