/** Migrations between file versions. They work in place on stored keys, before validation, so bad input may throw. */
import { CATALOG_FIELDS, splitCategories } from '../data/dataset.ts';
import type { Scope } from '../runtime/scope.ts';
import type { StoredObject } from './stored-keys.ts';

/** Version 1 kept a second weight matrix, `personal`, beside a model's own. Their sum is a blend of two members. */
function splitPersonalWeights(scope: Scope, fitted: StoredObject): StoredObject {
  const { personal, ...shared } = fitted.shared;
  if (!personal)
    return {
      ...fitted,
      members: fitted.members?.map((member: StoredObject) => splitPersonalWeights(scope, member)),
    };
  const members = [fitted.perItem, { weights: personal }].map((perItem) => ({ ...fitted, shared, perItem }));
  return {
    form: 'blend',
    numbers: {},
    shared: { weights: scope.copy(Float32Array, [1, 1]) },
    perItem: {},
    members,
  };
}

function migrateToVersion2(scope: Scope, model: StoredObject): void {
  model.fitted = splitPersonalWeights(scope, model.fitted);
  if (!model.histories)
    model.info.notes.push(
      "This file was published by covarec 0.1, and may give away its users' histories. Make it again from the ratings.",
    );
}

/**
 * Version 2 has `true` for every reason in `removed`, and no `userTexts`. Its `borrowed` names the fields of a listed item
 * that came from the log, joined by `|`. A text from the log has no support count there, so it becomes private.
 *
 * @param hasLog - True for the trained items of a file with users.
 */
function migrateCatalog(catalog: StoredObject, hasLog: boolean): void {
  const { listed, borrowed } = catalog;
  delete catalog.borrowed;
  catalog.removed &&= catalog.removed.map((reason: unknown, item: number) =>
    reason === true ? (hasLog && !listed?.[item] ? 'charge' : 'withdrawn') : reason || undefined,
  );
  if (!hasLog) return;
  for (const field of CATALOG_FIELDS)
    catalog[field]?.forEach((text: unknown, item: number, texts: unknown[]) => {
      if (!text || (listed?.[item] && !splitCategories(borrowed?.[item]).includes(field))) return;
      const userTexts = (catalog.userTexts ??= texts.map(() => undefined));
      userTexts[item] = { ...userTexts[item], [field]: userTexts[item]?.[field] ?? '' };
    });
}

/** Version 2 stores no constants of content scoring. These are the ones that it was served with. */
const CONTENT_NUMBERS = { regularization: 5, denseFeatureCount: 384, maxEntryCount: 150_000 };
const MIX_NUMBERS = { coldItemWeight: 0.7, topCount: 10, squaredCosineWeight: 6, minContentScore: 1e-5 };

function addContentNumbers(fitted: StoredObject): void {
  if (fitted.form === 'content') fitted.numbers = CONTENT_NUMBERS;
  fitted.members?.forEach(addContentNumbers);
}

function migrateToVersion3(model: StoredObject): void {
  const { info, raters, catalog, newItems, histories, fitted, blendsContent } = model;
  addContentNumbers(fitted);
  const numbers = { ...CONTENT_NUMBERS, ...MIX_NUMBERS, halfColdCount: blendsContent ? 2 : 0 };
  model.fitted = { form: 'contentMix', numbers, shared: {}, perItem: {}, members: [fitted] };
  delete model.blendsContent;
  // Version 2 records neither the size of its data nor the requested method. A fallback, which has no
  // `protection.crowd`, stands for the default method.
  info.interactions ??= raters.reduce((sum: number, count: number) => sum + count, 0);
  const method = info.protection && !info.protection.crowd ? 'auto' : info.method;
  info.request ??= { method, options: info.options, tunedInteractions: info.interactions };
  migrateCatalog(catalog, Boolean(histories));
  if (newItems) migrateCatalog(newItems.catalog, false);
}

export function migrateModel(scope: Scope, model: StoredObject, version: number): void {
  if (version < 2) migrateToVersion2(scope, model);
  if (version < 3) migrateToVersion3(model);
}
