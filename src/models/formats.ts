import { pairwise } from './bprmf/format.ts';
import { content, contentMix } from './content/format.ts';
import type { Format } from './format.ts';
import { covarianceItem, covarianceUser } from './covariance/format.ts';
import { easeItems, easeUsers } from './ease/format.ts';
import { nonNegativeRatings } from './klnmf/format.ts';
import { ordinalRatings } from './mmmf/format.ts';
import { popular } from './popular/format.ts';
import { blend } from './shared/blend/format.ts';
import { linearRatings } from './shared/explicit/format.ts';
import { itemWeights } from './shared/item-weights/format.ts';
import { leastSquares } from './shared/least-squares/format.ts';
import { recency } from './shared/recency/format.ts';
import { repeats } from './shared/repeats/format.ts';
import { scaled } from './shared/scaled/format.ts';
import { trending } from './trending/format.ts';

/** The registry of serving. The keys are stored in model files. */
export const formats: Record<string, Format> = {
  blend,
  content,
  contentMix,
  covarianceItem,
  covarianceUser,
  easeItems,
  easeUsers,
  itemWeights,
  leastSquares,
  linearRatings,
  pairwise,
  nonNegativeRatings,
  ordinalRatings,
  popular,
  recency,
  repeats,
  scaled,
  trending,
};
