/** Features of a user's own orders that predict a repeat purchase. */
import { countEntries } from '../../../linalg/matrix.ts';
import type { QueryBatch } from '../../contract.ts';
import { forEachEvent } from '../recency/weights.ts';

/**
 * The columns of a feature row. All but the intercept are logarithms: of the item's purchase count, of the user's order
 * count, of the orders since its last purchase, and of its fraction of the orders when weighted by step and by time.
 */
const [INTERCEPT, PURCHASES, ORDERS, AGE, BY_STEP, BY_TIME] = [0, 1, 2, 3, 4, 5];
export const REPEAT_FEATURE_COUNT = 6;

/** One row of features for each history entry. */
export function extractRepeatFeatures({ history, getTimeline }: QueryBatch): Float32Array {
  const { rows, columns, rowOffsets, indices } = history;
  const timeline = getTimeline?.();
  const features = new Float32Array(countEntries(history) * REPEAT_FEATURE_COUNT);
  const offsetByItem = new Uint32Array(columns);
  for (let row = 0; row < rows; row++) {
    const [start, end] = [rowOffsets[row], rowOffsets[row + 1]];
    for (let entry = start; entry < end; entry++)
      offsetByItem[indices[entry]] = (entry - rowOffsets[0]) * REPEAT_FEATURE_COUNT;
    let [orderCount, stepWeightSum, timeWeightSum, previousAge] = [0, 0, 0, NaN];
    const addEvent = (item: number, stepWeight: number, timeWeight: number, age: number): void => {
      const offset = offsetByItem[item];
      if (age !== previousAge) {
        orderCount++;
        stepWeightSum += stepWeight;
        timeWeightSum += timeWeight;
        previousAge = age;
      }
      // One order may hold an item on several lines.
      if (features[offset + PURCHASES] > 0 && features[offset + AGE] === age) return;
      features[offset + AGE] =
        features[offset + PURCHASES]++ > 0 ? Math.min(age, features[offset + AGE]) : age;
      features[offset + BY_STEP] += stepWeight;
      features[offset + BY_TIME] += timeWeight;
    };
    if (timeline) forEachEvent(timeline, row, addEvent);
    else for (let entry = start; entry < end; entry++) addEvent(indices[entry], 1, 1, 0);
    for (let entry = start; entry < end; entry++) {
      const offset = offsetByItem[indices[entry]];
      features[offset + INTERCEPT] = 1;
      features[offset + PURCHASES] = Math.log(features[offset + PURCHASES]);
      features[offset + ORDERS] = Math.log(orderCount);
      features[offset + AGE] = Math.log1p(features[offset + AGE]);
      features[offset + BY_STEP] = Math.log(0.02 + features[offset + BY_STEP] / stepWeightSum);
      features[offset + BY_TIME] = Math.log(0.02 + features[offset + BY_TIME] / timeWeightSum);
    }
  }
  return features;
}
