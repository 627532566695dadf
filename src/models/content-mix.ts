/** The constants of content scoring. A model stores its own, so retuning these defaults changes no existing file. */
import type { Fitted } from './fitted.ts';

export const CONTENT_DEFAULTS = {
  /** λ of the ridge regression. */
  regularization: 5,
  /** The Gram matrix is inverted exactly among this many of the most frequent features. */
  denseFeatureCount: 384,
  /** The most feature entries that one query's scores read. A larger catalog is scored by the strongest features. */
  maxEntryCount: 150_000,
};

export const MIX_DEFAULTS = {
  /** κ: the score of the best content match, if it is cold, relative to the mean of the `topCount` best learned ones. */
  coldItemWeight: 0.7,
  topCount: 10,
  /**
   * Co-occurrence finds complements more than substitutes. With this weight on the squared cosine, an item overtakes
   * the best learned neighbor from a cosine of 0.4 up, while one shared word counts for little.
   */
  squaredCosineWeight: 6,
  /** An item with this many raters has a coldness of ½. At 0, only the items without raters are cold. */
  halfColdCount: 2,
  /** A best content score below this counts as no match. */
  minContentScore: 1e-5,
};

export type ContentParameters = typeof CONTENT_DEFAULTS;
export type MixParameters = ContentParameters & typeof MIX_DEFAULTS;

/** The root of every trained model: the learned model, and the constants by which content covers its cold items. */
export interface ContentMixModel extends Fitted {
  format: 'contentMix';
  numbers: MixParameters;
  members: Fitted[];
}

/** @param blendsContent - Whether content also helps the items with few raters, and not only those with none. */
export const createContentMix = (learned: Fitted, blendsContent: boolean): ContentMixModel => ({
  format: 'contentMix',
  numbers: { ...CONTENT_DEFAULTS, ...MIX_DEFAULTS, ...(!blendsContent && { halfColdCount: 0 }) },
  shared: {},
  perItem: {},
  members: [learned],
});

export const getLearnedModel = (root: Fitted): Fitted => root.members![0];

/** `learned` under the constants of `root`. */
export const replaceLearnedModel = (root: Fitted, learned: Fitted): ContentMixModel => ({
  ...(root as ContentMixModel),
  members: [learned],
});

export const blendsContent = (root: Fitted): boolean => root.numbers.halfColdCount > 0;
