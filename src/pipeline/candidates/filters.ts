/** The options that remove items from candidate generation. */
import * as v from 'valibot';
import { CovarecError } from '../../errors.ts';
import { defineIdList, defineStructured, type OptionValues } from '../../options.ts';
import type { Job } from '../../runtime/job.ts';
import { findItemIndex, type ServedModel } from '../served-model.ts';
import { attributeRecordSchema, findFailingItems } from './conditions.ts';

export const filterOptions = {
  exclude: defineIdList('Items to leave out'),
  only: defineIdList('The only items to choose from'),
  category: defineStructured(
    v.union([v.string(), v.array(v.string())]),
    'a category or a list of them',
    'The only categories to choose from',
  ),
  where: defineStructured(
    attributeRecordSchema,
    'an object of conditions, such as { price: { max: 50 } }',
    'Only items that meet these conditions, such as {"in_stock":true,"price":{"max":50}}',
  ),
};

/** Returns the bitwise OR of `masks` as a new array in `job`, or undefined if there is no mask. */
export function mergeMasks(job: Job, masks: (Uint8Array | undefined)[]): Uint8Array | undefined {
  const [first, ...others] = masks.filter((mask) => mask !== undefined);
  const merged = first && job.copy(Uint8Array, first);
  for (const mask of others) for (let item = 0; item < mask.length; item++) merged[item] |= mask[item];
  return merged;
}

/** Sets the bytes of the items `ids` to `value`. Unknown ids are ignored. */
function markItems(mask: Uint8Array, model: ServedModel, ids: string[], value: number): Uint8Array {
  for (const item of ids.map((id) => findItemIndex(model, id))) if (item >= 0) mask[item] = value;
  return mask;
}

const removedMasks = new WeakMap<unknown[], Uint8Array>();

/** Returns one byte per item, set for the filtered items and for `catalog.removed` (postage, fees, withdrawn items). */
export function computeBlockedItems(
  job: Job,
  model: ServedModel,
  { exclude, only, category, where }: OptionValues<typeof filterOptions>,
): Uint8Array | undefined {
  const { items, catalog } = model;
  const { removed } = catalog;
  if (category !== undefined && !catalog.category)
    throw new CovarecError(
      'BAD_OPTION',
      'category needs a titles file with a category or genre column, and this data has none.',
    );
  if (removed && !removedMasks.has(removed)) {
    const mask = Uint8Array.from(removed, (reason) => Number(reason !== undefined));
    removedMasks.set(removed, mask);
  }
  const blockedItems = mergeMasks(job, [
    only && markItems(job.array(Uint8Array, items.length).fill(1), model, only, 0),
    category === undefined ? undefined : findFailingItems(model, 'category', { category }),
    where && findFailingItems(model, 'where', where),
    removed && removedMasks.get(removed),
  ]);
  return exclude
    ? markItems(blockedItems ?? job.array(Uint8Array, items.length), model, exclude, 1)
    : blockedItems;
}
