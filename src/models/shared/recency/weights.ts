/** Recency weights for the entries of a history. */
import { SECONDS_PER_DAY, type Timeline } from '../../../data/events/timeline.ts';
import type { Scope } from '../../../runtime/scope.ts';
import type { QueryBatch } from '../../contract.ts';
import { compactRows, getEntryWeight } from '../queries.ts';

/** An entry's weight is the sum of three terms, with these coefficients. */
export type RecencyWeights = {
  /** The constant 1. */
  all: number;
  /** 1/k for each event of the item k steps back, up to `WINDOW_STEPS`. */
  steps: number;
  /** Halves for every `HALF_LIFE_DAYS` between the item's last event and the query's last event. */
  days: number;
};

export const WINDOW_STEPS = 10;
const HALF_LIFE_DAYS = 60;
const HALF_LIFE_SECONDS = HALF_LIFE_DAYS * SECONDS_PER_DAY;

export const getStepWeight = (age: number): number => (age < WINDOW_STEPS ? 1 / (age + 1) : 0);

/** Visits the events of one timeline row. An event without a timestamp gets the mean weights of the row's other events. */
export function forEachEvent(
  { rowOffsets, items, ages, times }: Timeline,
  row: number,
  visit: (item: number, stepWeight: number, timeWeight: number, age: number) => void,
): void {
  const [start, end] = [rowOffsets[row], rowOffsets[row + 1]];
  const lastTime = times?.[end - 1];
  let [timedCount, stepWeightSum, timeWeightSum, maxAge] = [0, 0, 0, 0];
  for (let event = start; event < end; event++) {
    if (Number.isNaN(ages[event])) continue;
    const stepWeight = getStepWeight(ages[event]);
    const timeOffset = lastTime && times[event] ? Math.min(0, times[event] - lastTime) : 0;
    const timeWeight = timeOffset ? Math.exp((Math.LN2 * timeOffset) / HALF_LIFE_SECONDS) : 1;
    visit(items[event], stepWeight, timeWeight, ages[event]);
    timedCount++;
    stepWeightSum += stepWeight;
    timeWeightSum += timeWeight;
    maxAge = Math.max(maxAge, ages[event]);
  }
  for (let event = start; event < end && timedCount < end - start; event++)
    if (Number.isNaN(ages[event]))
      visit(items[event], stepWeightSum / timedCount, timeWeightSum / timedCount, maxAge / 2);
}

/** Multiplies `queries.weightedHistory` by the recency weights. Without a timeline, every entry counts as the latest. */
export function weightByRecency(scope: Scope, queries: QueryBatch, recency: RecencyWeights): QueryBatch {
  const pattern = compactRows(scope, queries.weightedHistory ?? queries.history);
  const { rows, columns, rowOffsets, indices } = pattern;
  const timeline = queries.getTimeline?.();
  const values = scope.array(Float32Array, indices.length);
  values.fill(timeline ? recency.all : recency.all + recency.steps + recency.days);
  const entryByItem = new Int32Array(timeline ? columns : 0);
  const timeWeights = new Float32Array(values.length);
  for (let row = 0; timeline && row < rows; row++) {
    for (let entry = rowOffsets[row]; entry < rowOffsets[row + 1]; entry++)
      entryByItem[indices[entry]] = entry;
    forEachEvent(timeline, row, (item, stepWeight, timeWeight) => {
      const entry = entryByItem[item];
      values[entry] += recency.steps * stepWeight;
      timeWeights[entry] = Math.max(timeWeights[entry], timeWeight);
    });
  }
  for (let entry = 0; entry < values.length; entry++)
    values[entry] = (values[entry] + recency.days * timeWeights[entry]) * getEntryWeight(queries, entry);
  return { ...queries, weightedHistory: { ...pattern, values } };
}
