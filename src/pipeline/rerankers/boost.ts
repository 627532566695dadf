import * as v from 'valibot';
import { boostScores } from '../../linalg/scores/scores.ts';
import { defineStructured, idSchema } from '../../options.ts';
import { attributeRecordSchema, findFailingItems } from '../candidates/conditions.ts';
import { findItemIndex } from '../served-model.ts';
import { defineReranker } from './contract.ts';

/** Bounds the factor of one rule, and the product of all. */
const MAX_FACTOR = 1000;

const ruleSchema = v.pipe(
  v.strictObject({
    where: v.optional(attributeRecordSchema),
    items: v.optional(v.array(idSchema)),
    by: v.pipe(v.number(), v.minValue(1 / MAX_FACTOR), v.maxValue(MAX_FACTOR)),
  }),
  v.check(({ where, items }) => Boolean(where ?? items)),
);

export const boost = defineReranker({
  options: {
    boost: defineStructured(
      v.union([ruleSchema, v.pipe(v.array(ruleSchema), v.maxLength(100))]),
      `{ where, by } or { items, by }, or a list of up to 100 of those, with by from ${1 / MAX_FACTOR} to ${MAX_FACTOR}`,
      'Multiply the scores of some items, such as {"where":{"brand":"Acme"},"by":1.5}',
    ),
  },
  resolveConfig({ boost }, model) {
    if (!boost) return undefined;
    const factors = new Float32Array(model.items.length).fill(1);
    for (const { where = {}, items, by } of [boost].flat()) {
      const failing = findFailingItems(model, 'boost', where);
      const boostItem = (item: number): void => {
        if (failing[item] === 0)
          factors[item] = Math.min(Math.max(factors[item] * by, 1 / MAX_FACTOR), MAX_FACTOR);
      };
      if (items) new Set(items.map((id) => findItemIndex(model, id))).forEach(boostItem);
      else
        for (let item = failing.indexOf(0); item >= 0; item = failing.indexOf(0, item + 1)) boostItem(item);
    }
    return factors;
  },
  transformScores: boostScores,
});
