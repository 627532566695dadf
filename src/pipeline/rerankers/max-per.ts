import * as v from 'valibot';
import { requireColumn } from '../../data/catalog/columns.ts';
import { groupByValue } from '../../data/catalog/groups.ts';
import { defineStructured } from '../../options.ts';
import { attributeRecordSchema } from '../candidates/conditions.ts';
import { defineReranker } from './contract.ts';
import { createGroupLimit } from './group-limit.ts';

export const maxPer = defineReranker({
  options: {
    maxPer: defineStructured(
      v.pipe(
        attributeRecordSchema,
        v.check((limits) =>
          Object.values(limits).every((limit) => Number.isInteger(limit) && Number(limit) >= 1),
        ),
      ),
      'an object of whole numbers of at least 1, such as { category: 2 }',
      'The most items of a list that may share a value, such as {"category":2}',
    ),
  },
  resolveConfig: ({ maxPer }, { catalog }) =>
    maxPer &&
    Object.entries(maxPer).map(([name, limit]) => ({
      groups: groupByValue(requireColumn(catalog, 'maxPer', name)),
      limit: Number(limit),
    })),
  createConstraints: (_job, { config }) => config.map(({ groups, limit }) => createGroupLimit(groups, limit)),
});
