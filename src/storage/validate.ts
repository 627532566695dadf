/** Validates a full model. It runs on loading, and on saving so that every saved file loads. */
import * as v from 'valibot';
import { REMOVAL_REASONS } from '../data/dataset.ts';
import type { EventTable } from '../data/events/event-table.ts';
import { getRowIndices, getRowLength, type Sparse } from '../linalg/matrix.ts';
import type { Fitted } from '../models/fitted.ts';
import type { ModelSizes } from '../models/format.ts';
import { absent, assertValid, integer, real, sparse, vector } from '../models/schema.ts';
import type { Histories, TrainedModel } from '../pipeline/served-model.ts';
import type { Scope } from '../runtime/scope.ts';

const { MAX_VALUE } = Number;
const uint32 = integer(0, 2 ** 32 - 1);

/** Lookups use binary search, so ids must be strictly ascending. */
const sortedIds = v.custom(
  (ids) =>
    Array.isArray(ids) &&
    ids.every((id, index) => typeof id === 'string' && (index === 0 || ids[index - 1] < id)),
);

function createCatalogSchema(itemCount: number): v.GenericSchema {
  // `v.array` allocates for each element, which is slow on a large catalog.
  const createColumn = (isValid: (cell: unknown) => boolean): v.GenericSchema =>
    v.custom(
      (cells) =>
        Array.isArray(cells) &&
        cells.length === itemCount &&
        cells.every((cell) => cell === undefined || isValid(cell)),
    );
  const [text, number, flag] = ['string', 'number', 'boolean'].map((type) =>
    createColumn((cell) => typeof cell === type),
  );
  const attributeSchemas = Object.entries({ text, categories: text, number, flag }).map(([type, values]) =>
    v.strictObject({ name: v.string(), type: v.literal(type), values }),
  );
  const [userTexts, removed] = [
    v.record(v.string(), v.optional(v.string())),
    v.picklist(REMOVAL_REASONS),
  ].map((schema) => createColumn((cell) => v.is(schema, cell)));
  const columns = { title: text, category: text, url: text, image: text, parent: text, listed: flag };
  return v.partial(
    v.strictObject({ ...columns, userTexts, removed, attributes: v.array(v.union(attributeSchemas)) }),
  );
}

const createFittedSchema = (scope: Scope, sizes: ModelSizes, isRoot = false): v.GenericSchema =>
  v.lazy((value) => {
    const { schema, hasMembers } = scope.engine.formats[(value as Fitted).format];
    const { numbers = {}, shared = {}, perItem = {}, perUser } = schema(value as Fitted, sizes);
    return v.strictObject({
      format: v.custom((format) => (format === 'contentMix') === isRoot),
      members: hasMembers ? v.pipe(v.array(createFittedSchema(scope, sizes)), v.minLength(1)) : absent,
      numbers: v.strictObject(numbers),
      shared: v.strictObject(shared),
      perItem: v.strictObject(perItem),
      perUser:
        sizes.users === 0 ? absent : perUser ? v.strictObject(perUser) : v.optional(v.strictObject({})),
    });
  });

/** Whether each row's events have exactly the items of that row of `byUser`. */
function matchesMatrix({ rowOffsets, items }: EventTable, byUser: Sparse): boolean {
  for (let row = 0; row < byUser.rows; row++) {
    const rowItems = new Set(items.subarray(rowOffsets[row], rowOffsets[row + 1]));
    if (rowItems.size !== getRowLength(byUser, row)) return false;
    if (!getRowIndices(byUser, row).every((item) => rowItems.has(item))) return false;
  }
  return rowOffsets[0] === 0;
}

function createHistoriesSchema({ users, items }: ModelSizes, { histories }: TrainedModel): v.GenericSchema {
  const ratings = v.lazy((value) => {
    const { byUser, values } = value as Histories;
    const [entryCount, levelCount] = [byUser.indices.length, values?.levels?.length];
    const valueSchema = v.strictObject({
      data: levelCount
        ? vector(entryCount, Uint8Array, 0, levelCount - 1)
        : vector(entryCount, Float32Array, -MAX_VALUE, MAX_VALUE),
      levels: levelCount ? vector(levelCount, Float64Array, -MAX_VALUE, MAX_VALUE) : absent,
    });
    return v.strictObject({ byUser: sparse(users, items, false), values: v.optional(valueSchema) });
  });
  const { byUser } = histories!.positives;
  const eventCount = histories!.events?.rowOffsets[users] ?? 0;
  const typeCount = histories!.events?.typeDictionary?.length;
  const events = v.pipe(
    v.strictObject({
      rowOffsets: vector(users + 1, Uint32Array, 0, eventCount),
      items: vector(eventCount, Uint32Array),
      values: v.optional(vector(eventCount, Float32Array, 0, MAX_VALUE)),
      times: v.optional(vector(eventCount, Uint32Array)),
      orders: v.optional(vector(eventCount, Uint32Array)),
      eventTypes: typeCount === undefined ? absent : vector(eventCount, Uint16Array, 0, typeCount - 1),
      typeDictionary: v.optional(v.array(v.strictObject({ name: v.string(), weight: real(0, MAX_VALUE) }))),
    }),
    v.check((value) => matchesMatrix(value as EventTable, byUser)),
  );
  return v.strictObject({
    allRatings: ratings,
    positives: ratings,
    explicit: v.optional(ratings),
    times: v.optional(vector(byUser.indices.length, Uint32Array)),
    anonymous: v.optional(v.boolean()),
    strengths: v.optional(vector(byUser.indices.length, Float32Array, 0, 1)),
    events: v.optional(events),
  });
}

/** Returns `model`, or throws. */
export function validateModel<T extends TrainedModel>(scope: Scope, model: T): T {
  const sizes = { items: model.items?.length, users: model.histories?.allRatings.byUser.rows ?? 0 };
  const newItemCount = model.newItems?.items?.length ?? 0;
  assertValid(
    sizes.items > 0 ||
      (newItemCount > 0 &&
        Boolean(scope.engine.formats[model.fitted?.members?.[0]?.format ?? '']?.coversCatalog)),
    'items',
  );
  assertValid(model.users?.length <= sizes.users, 'users');
  const schema = v.strictObject({
    items: sortedIds,
    users: sortedIds,
    catalog: createCatalogSchema(sizes.items),
    newItems: v.optional(v.strictObject({ items: sortedIds, catalog: createCatalogSchema(newItemCount) })),
    // The reports in `info` are only displayed, so they may hold any data.
    info: v.looseObject({
      items: v.literal(sizes.items + newItemCount),
      users: v.literal(model.users.length),
      method: v.string(),
      predictsRatings: v.boolean(),
      kind: v.picklist(['ratings', 'counts', 'events']),
      options: v.looseObject({}),
      notes: v.array(v.string()),
    }),
    raterCounts: vector(sizes.items, Uint32Array),
    seed: uint32,
    minRating: v.optional(real(-MAX_VALUE, MAX_VALUE)),
    unrated: v.optional(real(-MAX_VALUE, MAX_VALUE)),
    trend: v.optional(vector(sizes.items, Float32Array, 0)),
    carts: v.optional(createFittedSchema(scope, { ...sizes, users: 0 })),
    popularCount: v.optional(uint32),
    mainstreamnessQuantiles: v.optional(vector(model.mainstreamnessQuantiles?.length ?? 0, Float64Array)),
    histories: sizes.users > 0 ? createHistoriesSchema(sizes, model) : absent,
    fitted: createFittedSchema(scope, sizes, true),
  });
  const [issue] = v.safeParse(schema, model, { abortEarly: true }).issues ?? [];
  if (issue) assertValid(false, v.getDotPath(issue) ?? 'the model');
  return model;
}
