/** Pinned items are selected first. Filters and constraints still apply, so an out-of-stock pin is not listed. */
import * as v from 'valibot';
import { defineStructured, idSchema } from '../../options.ts';
import { findItemIndex } from '../served-model.ts';
import { defineReranker } from './contract.ts';

const pinSchema = v.union([
  v.pipe(
    idSchema,
    v.transform((item) => ({ item, position: undefined })),
  ),
  v.strictObject({ item: idSchema, position: v.optional(v.pipe(v.number(), v.integer(), v.minValue(1))) }),
]);

export const pin = defineReranker({
  options: {
    pin: defineStructured(
      v.pipe(v.array(pinSchema), v.maxLength(1000)),
      'a list of up to 1000 item ids, or of { item, position } counted from 1',
      'Items that lead the list, or stand at a position, such as ["teapot",{"item":"kettle","position":3}]',
    ),
  },
  resolveConfig({ pin = [] }, model) {
    const pins = pin
      .map(({ item, position }) => ({ item: findItemIndex(model, item), position }))
      .filter(({ item }) => item >= 0);
    if (pins.length === 0) return undefined;
    const unpinnedItems = new Uint8Array(model.items.length).fill(1);
    for (const { item } of pins) unpinnedItems[item] = 0;
    return { pins, unpinnedItems };
  },
  getCandidateCount: (_count, { pins }) => pins.length,
  async createConstraints(_job, { config: { pins, unpinnedItems }, retrieveExcept }) {
    const scores = new Map((await retrieveExcept(unpinnedItems)).map(({ item, score }) => [item, score]));
    const eligiblePins = pins.filter(({ item }) => scores.has(item));
    return [{ pinnedItems: eligiblePins.map((pin) => ({ ...pin, score: scores.get(pin.item)! })) }];
  },
});
