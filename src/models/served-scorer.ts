/** The one scoring function of a trained model, which is validated, audited, evaluated and served. */
import { getAllItems, getContentColumns } from '../data/catalog/columns.ts';
import type { Catalog, Dataset } from '../data/dataset.ts';
import type { Scope } from '../runtime/scope.ts';
import { getLearnedModel, replaceLearnedModel } from './content-mix.ts';
import type { OpenedScorer, ServedItems } from './contract.ts';
import type { Fitted } from './fitted.ts';
import { openScorer } from './open-scorer.ts';

/** What the scores of a trained model depend on. */
export interface ScoringModel extends Pick<Dataset, 'items' | 'catalog'> {
  /** The cold items, of which nothing was learned. Present, if only empty, in a model that serves its full catalog. */
  newItems?: Dataset['newItems'];
  /** Always a `ContentMixModel`. */
  fitted: Fitted;
  /** For each of `items`, the number of users with a positive interaction. */
  raterCounts: Uint32Array;
}

/** Text features are cached by the identity of a catalog, so validation and serving must get the same object. */
const joinedCatalogs = new WeakMap<object, Pick<Dataset, 'items' | 'catalog'> & { source: Catalog }>();

/** The trained items, followed by the new ones. */
export function getServedItems(scope: Scope, model: ScoringModel): ServedItems {
  const { newItems, catalog: source } = model;
  if (newItems && joinedCatalogs.get(newItems)?.source !== source)
    joinedCatalogs.set(newItems, { ...getAllItems(model), source });
  const { items, catalog } = newItems ? joinedCatalogs.get(newItems)! : model;
  const raterCounts =
    items.length > model.items.length ? scope.array(Uint32Array, items.length) : model.raterCounts;
  raterCounts.set(model.raterCounts);
  return { scope, items, catalog, raterCounts };
}

/**
 * The scorer has a column for each of `model.items`, and then for each of `model.newItems`. Where there is no content
 * to mix in, it is the learned model's own scorer.
 *
 * @param learned - What to serve under the model's content mix: by default its own member, or else its cart model.
 * @param servedItems - Scorers that get the same object share their content index, which lives in its scope.
 */
export function openServedScorer(
  scope: Scope,
  model: ScoringModel,
  learned = getLearnedModel(model.fitted),
  servedItems = getServedItems(scope, model),
): OpenedScorer {
  const { items, catalog, raterCounts } = servedItems;
  if (scope.engine.formats[learned.format].coversCatalog)
    return openScorer(scope, learned, raterCounts, catalog);
  const usesContent =
    items.length > model.items.length || (model.newItems && getContentColumns(catalog).length > 0);
  const fitted = usesContent ? replaceLearnedModel(model.fitted, learned) : learned;
  return openScorer(scope, fitted, model.raterCounts, model.catalog, servedItems);
}
