/**
 * Cold start: a learned model's scores s, extended to the full catalog with the content scores c. With an item's
 * coldness g, and the mean coldness h of the history's items, a row is
 *
 *     s + (h/(1 − h) + κg) × (S/C) × c
 *
 * where S and C are the levels of the top scores of each kind in that row, so the two need no common scale. For
 * similar items c is a cosine, C and κ are 1, and a multiple of Sc² is added.
 */
import { getRowIndices, getRowLength, type Sparse } from '../../linalg/matrix.ts';
import type { Mix } from '../../linalg/scores/mix.ts';
import type { Scores } from '../../linalg/scores/scores.ts';
import type { MixParameters } from '../content-mix.ts';

interface MixInputs {
  /** Of the trained items, which come first. It may have fewer rows than `content`. */
  learned: Scores;
  content: Scores;
  /** The query items of each row. */
  history: Sparse;
  /** From 0 to 1 for each item, padded with zeros to a multiple of 4. At 1, nothing was learned of the item. */
  coldness: Float32Array;
  /** Whether the content scores are cosines, whose maximum is 1. */
  isCosine?: boolean;
}

export function defineMix(parameters: MixParameters, inputs: MixInputs): Mix {
  const { learned, content, history, coldness, isCosine } = inputs;
  const [coldItemWeight, squareWeight] = isCosine
    ? [1, parameters.squaredCosineWeight]
    : [parameters.coldItemWeight, 0];
  const countWarmItems = (row: number): number =>
    getRowIndices(history, row).reduce((sum, item) => sum + (1 - coldness[item]), 0);
  return {
    primary: learned,
    secondary: content,
    gates: coldness,
    topCounts: isCosine ? [1] : [parameters.topCount, 1],
    excluded: history,
    usesPrimary: (row) => countWarmItems(row) > 0,
    getCoefficients(row, learnedLevel, contentLevel) {
      const warmCount = countWarmItems(row);
      const coldCount = getRowLength(history, row) - warmCount;
      const scale = learnedLevel / Math.max(contentLevel, parameters.minContentScore);
      return warmCount > 0 && scale > 0
        ? [(scale * coldCount) / warmCount, scale * coldItemWeight, scale * squareWeight]
        : [1, 0, 0];
    },
  };
}
