/**
 * The two-way mapping between a model's fields in memory and the keys of a model file. A stored key never changes, and a
 * field or key that the mapping lacks is an error. Each format's `storedKeys` maps its own numbers and tensors.
 */
import type { Attribute, Catalog, RatingValues } from '../data/dataset.ts';
import type { EventTable, EventType } from '../data/events/event-table.ts';
import { isDense, type Sparse } from '../linalg/matrix.ts';
import type { Fitted } from '../models/fitted.ts';
import { assertValid } from '../models/schema.ts';
import type { Histories, TrainedModel } from '../pipeline/served-model.ts';
import type { Scope } from '../runtime/scope.ts';

/** An object under its stored keys, which nothing has validated. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type StoredObject = Record<string, any>;

/** The mapping of a nested object or of an array's objects, or a function that selects it by the value. */
type NestedKeys = KeyMap | ((value: StoredObject, scope: Scope) => KeyMap | undefined);

/** For every field of `T`: its stored key, and its `NestedKeys` unless the value is stored unchanged. */
type KeyMap<T = Record<string, unknown>> = { [Field in keyof T]-?: string | [string, NestedKeys] };

const SPARSE_KEYS: KeyMap<Sparse> = {
  rows: 'rows',
  columns: 'columns',
  rowOffsets: 'starts',
  indices: 'indices',
  values: 'values',
};

/** A placeholder stands for a vector or a dense matrix, so only a sparse matrix has keys. */
const getTensorKeys: NestedKeys = (tensor) =>
  ArrayBuffer.isView(tensor) || isDense(tensor) ? undefined : SPARSE_KEYS;

function getFittedKeys(fitted: StoredObject, { engine: { formats } }: Scope): KeyMap<Fitted> {
  const format = fitted.format ?? fitted.form;
  assertValid(Object.hasOwn(formats, format), `the format ${format}`);
  const fields = Object.entries<string>(formats[format].storedKeys);
  const sectionKeys: KeyMap = Object.fromEntries(fields.map(([field, key]) => [field, [key, getTensorKeys]]));
  return {
    format: 'form',
    numbers: ['numbers', sectionKeys],
    shared: ['shared', sectionKeys],
    perItem: ['perItem', sectionKeys],
    perUser: ['perUser', sectionKeys],
    members: ['members', getFittedKeys],
  };
}

const CATALOG_KEYS: KeyMap<Catalog> = {
  title: 'title',
  category: 'category',
  url: 'url',
  image: 'image',
  parent: 'parent',
  listed: 'listed',
  userTexts: 'userTexts',
  removed: 'removed',
  attributes: ['attributes', { name: 'name', type: 'type', values: 'values' } satisfies KeyMap<Attribute>],
};

const RATINGS_KEYS: KeyMap<Histories> = {
  byUser: ['byUser', SPARSE_KEYS],
  values: ['values', { data: 'data', levels: 'levels' } satisfies KeyMap<RatingValues>],
};

const EVENT_KEYS: KeyMap<EventTable> = {
  rowOffsets: 'starts',
  items: 'items',
  values: 'values',
  times: 'times',
  orders: 'orders',
  eventTypes: 'eventTypes',
  typeDictionary: ['typeDictionary', { name: 'name', weight: 'weight' } satisfies KeyMap<EventType>],
};

const HISTORIES_KEYS: KeyMap<NonNullable<TrainedModel['histories']>> = {
  allRatings: ['rated', RATINGS_KEYS],
  positives: ['counted', RATINGS_KEYS],
  explicit: ['explicit', RATINGS_KEYS],
  times: 'times',
  events: ['events', EVENT_KEYS],
  strengths: 'strengths',
  anonymous: 'anonymous',
};

export const MODEL_KEYS: KeyMap<TrainedModel> = {
  // `info` is the public `ModelInfo`, whose names are fixed.
  info: 'info',
  items: 'items',
  catalog: ['catalog', CATALOG_KEYS],
  newItems: ['newItems', { items: 'items', catalog: ['catalog', CATALOG_KEYS] }],
  users: 'users',
  carts: ['carts', getFittedKeys],
  fitted: ['fitted', getFittedKeys],
  histories: ['histories', HISTORIES_KEYS],
  mainstreamnessQuantiles: 'mainstream',
  minRating: 'minRating',
  popularCount: 'popularCount',
  raterCounts: 'raters',
  seed: 'seed',
  trend: 'trend',
  unrated: 'unrated',
};

/** Renames every key of `model`. The keys come out in the mapping's order, so equal models give equal bytes. */
function convertModel(scope: Scope, model: object, toStored: boolean): StoredObject {
  function renameKeys(value: unknown, keys: NestedKeys | undefined, path: string): unknown {
    if (typeof value !== 'object' || !value) return value;
    // JSON has null where an array has undefined.
    if (Array.isArray(value)) return value.map((element) => renameKeys(element, keys, path) ?? undefined);
    const keyMap = typeof keys === 'function' ? keys(value, scope) : keys;
    if (!keyMap) return value;
    const [unmapped, renamed]: StoredObject[] = [{ ...value }, {}];
    for (const [field, entry] of Object.entries(keyMap)) {
      const [key, nestedKeys] = typeof entry === 'string' ? [entry] : entry;
      const [from, to] = toStored ? [field, key] : [key, field];
      if (unmapped[from] !== undefined)
        renamed[to] = renameKeys(unmapped[from], nestedKeys, `${path}${from}.`);
      delete unmapped[from];
    }
    for (const name in unmapped) assertValid(unmapped[name] === undefined, `the unmapped key ${path}${name}`);
    return renamed;
  }
  return renameKeys(model, MODEL_KEYS, '') as StoredObject;
}

export function toStoredModel(scope: Scope, model: TrainedModel): StoredObject {
  const [stored, { histories }] = [convertModel(scope, model, true), model];
  // Where every rating is a positive, the matrix is stored once.
  if (histories && histories.positives.byUser === histories.allRatings.byUser)
    delete stored.histories.counted;
  return stored;
}

/** The result has yet to pass `validateModel`. */
export function fromStoredModel(scope: Scope, stored: StoredObject): TrainedModel {
  const model = convertModel(scope, stored, false) as TrainedModel;
  if (model.histories) model.histories.positives ??= model.histories.allRatings;
  return model;
}
