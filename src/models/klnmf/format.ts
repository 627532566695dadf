import type { Format } from '../format.ts';
import { assertValid, real } from '../schema.ts';
import { EXPLICIT_KEYS, EXPLICIT_TENSORS, createExplicitSchema } from '../shared/explicit/format.ts';
import { openNonNegativeRatings, type NonNegativeRatingsModel } from './scorer.ts';

export const nonNegativeRatings: Format<NonNegativeRatingsModel> = {
  schema(fitted, sizes) {
    const { data, stride, columns } = fitted.perItem.basis;
    assertValid(
      data.every((value, index) => index % stride >= columns || value > 0),
      'the basis',
    );
    return createExplicitSchema(fitted, sizes, { numbers: { center: real(1e-3), shrinkage: real(1e-9) } });
  },
  storedKeys: { ...EXPLICIT_KEYS, center: 'center', shrinkage: 'shrinkage' },
  publicTensors: EXPLICIT_TENSORS,
  open: openNonNegativeRatings,
};
