import * as v from 'valibot';
import type { Format, SectionSchemas, ModelSizes } from '../../format.ts';
import { assertValid, flag, matrix, requireRank, real, vector, integer } from '../../schema.ts';
import { openLinearRatings, type LinearRatingsModel } from './linear-scorer.ts';
import type { RatingModel } from './scorer.ts';

export const EXPLICIT_KEYS = {
  low: 'low',
  high: 'high',
  origin: 'origin',
  unit: 'unit',
  factorCount: 'tastes',
  useLowerBound: 'cautious',
  coldItem: 'newItem',
  basis: 'basis',
  offsets: 'offsets',
  vectors: 'vectors',
};

export const EXPLICIT_TENSORS = { coldItem: 'aggregate', basis: 'vectors', offsets: 'totals' } as const;

/** What every format that predicts ratings holds, and then the sections in `extra`. */
export function createExplicitSchema(
  { numbers, perItem }: RatingModel,
  { items, users }: ModelSizes,
  extra: SectionSchemas,
): SectionSchemas {
  const rank = requireRank(perItem.basis);
  assertValid(numbers.low < numbers.high, 'the scale');
  const scale = { low: real(), high: real(), origin: real(), unit: real(Number.MIN_VALUE) };
  return {
    numbers: { ...scale, factorCount: integer(1, rank), ...extra.numbers },
    shared: { coldItem: matrix(1, rank + 1), ...extra.shared },
    perItem: { basis: matrix(items, rank), offsets: vector(items), ...extra.perItem },
    perUser: { vectors: matrix(users, rank), ...extra.perUser },
  };
}

export const linearRatings: Format<LinearRatingsModel> = {
  schema(fitted, sizes) {
    const rank = requireRank(fitted.perItem.basis);
    return createExplicitSchema(fitted, sizes, {
      numbers: { ridge: real(1e-9), ridgePerEntry: real(0), useLowerBound: v.optional(flag) },
      shared: { priorSlopes: v.optional(matrix(2, rank)) },
      perItem: {
        implicitFactors: v.optional(matrix(sizes.items, rank)),
        precisions: v.optional(vector(sizes.items, Float32Array, 0)),
      },
    });
  },
  storedKeys: {
    ...EXPLICIT_KEYS,
    ridge: 'ridge',
    ridgePerEntry: 'ridgePerEntry',
    priorSlopes: 'usual',
    implicitFactors: 'hints',
    precisions: 'trust',
  },
  publicTensors: {
    ...EXPLICIT_TENSORS,
    priorSlopes: 'aggregate',
    implicitFactors: 'vectors',
    precisions: 'totals',
  },
  open: openLinearRatings,
};
