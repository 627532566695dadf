import { inspectPairwise } from './bprmf/inspect.ts';
import { inspectContent, inspectContentMix } from './content/inspect.ts';
import { inspectCovarianceItem, inspectCovarianceUser } from './covariance/inspect.ts';
import type { InspectorRegistry } from './inspection.ts';
import { inspectNonNegativeRatings } from './klnmf/inspect.ts';
import { inspectOrdinalRatings } from './mmmf/inspect.ts';
import { inspectBlend } from './shared/blend/inspect.ts';
import { inspectLinearRatings } from './shared/explicit/inspect.ts';
import { inspectLinear } from './shared/item-weights/inspect.ts';
import { inspectLeastSquares } from './shared/least-squares/inspect.ts';
import { inspectNonPersonalized } from './shared/popularity/inspect.ts';
import { inspectRecency } from './shared/recency/inspect.ts';
import { inspectRepeats } from './shared/repeats/inspect.ts';
import { inspectScaled } from './shared/scaled/inspect.ts';

/** The registry of inspection, with the keys of `formats.ts`. */
export const inspectors: InspectorRegistry = {
  blend: inspectBlend,
  content: inspectContent,
  contentMix: inspectContentMix,
  covarianceItem: inspectCovarianceItem,
  covarianceUser: inspectCovarianceUser,
  easeItems: inspectLinear,
  easeUsers: inspectLinear,
  itemWeights: inspectLinear,
  leastSquares: inspectLeastSquares,
  linearRatings: inspectLinearRatings,
  pairwise: inspectPairwise,
  nonNegativeRatings: inspectNonNegativeRatings,
  ordinalRatings: inspectOrdinalRatings,
  popular: inspectNonPersonalized,
  recency: inspectRecency,
  repeats: inspectRepeats,
  scaled: inspectScaled,
  trending: inspectNonPersonalized,
};
