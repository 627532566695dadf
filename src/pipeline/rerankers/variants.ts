/** Allows one variant of each product in a list, and none of a product that the user already has. */
import { groupByProduct } from '../../data/catalog/groups.ts';
import { getRowIndices } from '../../linalg/matrix.ts';
import { defineBoolean } from '../../options.ts';
import { defineReranker } from './contract.ts';
import { createGroupLimit } from './group-limit.ts';

export const variants = defineReranker({
  options: {
    collapseVariants: defineBoolean({
      default: true,
      help: 'List one variant of each product, where the catalog names their parent',
    }),
  },
  resolveConfig: ({ collapseVariants }, model) => collapseVariants && groupByProduct(model),
  createConstraints: (_job, { config: products, queries, row, includeSeen }) => [
    createGroupLimit(products, 1, includeSeen ? [] : getRowIndices(queries.seenItems, row)),
  ],
});
