import type { Format } from '../format.ts';
import { integer, real } from '../schema.ts';
import type { ContentMixModel } from '../content-mix.ts';
import { openContentMix } from './mix-scorer.ts';
import { openContentScorer, type ContentModel } from './scorer.ts';

const contentNumbers = {
  regularization: real(1e-3),
  denseFeatureCount: integer(1, 1024),
  maxEntryCount: integer(1, 2 ** 32),
};

export const content: Format<ContentModel> = {
  schema: () => ({ numbers: contentNumbers }),
  storedKeys: {
    regularization: 'regularization',
    denseFeatureCount: 'denseFeatureCount',
    maxEntryCount: 'maxEntryCount',
  },
  coversCatalog: true,
  open: openContentScorer,
};

export const contentMix: Format<ContentMixModel> = {
  schema: () => ({
    numbers: {
      ...contentNumbers,
      coldItemWeight: real(0, 1000),
      topCount: integer(1, 1000),
      squaredCosineWeight: real(0, 1000),
      halfColdCount: real(0),
      minContentScore: real(1e-10),
    },
  }),
  storedKeys: {
    ...content.storedKeys,
    coldItemWeight: 'coldItemWeight',
    topCount: 'topCount',
    squaredCosineWeight: 'squaredCosineWeight',
    halfColdCount: 'halfColdCount',
    minContentScore: 'minContentScore',
  },
  hasMembers: true,
  open: openContentMix,
};
