/** How likely people are to buy again what they have had, and how that weighs against new items. */
import { countUserRows } from '../../data/matrix-entries.ts';
import { forEachRow, type TrainingSet } from '../../data/events/select.ts';
import { getRowIndices } from '../../linalg/matrix.ts';
import { getCell, factorCholesky, invertCholesky, createDense64 } from '../../linalg/dense64.ts';
import type { Fitted } from '../../models/contract.ts';
import { openScorer } from '../../models/open-scorer.ts';
import { REPEAT_FEATURE_COUNT, extractRepeatFeatures } from '../../models/shared/repeats/features.ts';
import { computeRepeatScores, type RepeatsModel } from '../../models/shared/repeats/scorer.ts';
import type { Job } from '../../runtime/job.ts';
import type { Tuning } from '../../types/model.ts';
import type { Holdout, ValidationBatch } from './holdouts.ts';
import type { ItemStats } from './scales.ts';
import { VALIDATION_CUTOFF, buildShortlists } from './shortlists.ts';
import { computeGains } from './weights.ts';

type Repeats = NonNullable<Tuning['repeats']>;

/** An item's features: the logarithms of the share of its buyers who came back for it, of its trend and of its popularity. */
const ITEM_FEATURES = 3;
export const COEFFICIENT_COUNT = REPEAT_FEATURE_COUNT + ITEM_FEATURES;
const LEAST_REPEATS = 10;
const MOST_EXAMPLES = 40_000;
const WEIGHTS = [0, 1, 2, 3, 4.5, 7, 10, 15, 22, 33, 50, 100];

async function itemFeatures(
  job: Job,
  { matrix, events }: TrainingSet,
  sales: ItemStats,
): Promise<Float32Array[]> {
  const { columns, rowOffsets, indices } = matrix.byUser;
  const [buyers, again, times] = [0, 1, 2].map(() => new Uint32Array(columns));
  await forEachRow(job, events ? countUserRows(matrix) : 0, (row) => {
    for (let event = events!.rowOffsets[row]; event < events!.rowOffsets[row + 1]; event++)
      times[events!.items[event]]++;
    for (let entry = rowOffsets[row]; entry < rowOffsets[row + 1]; entry++) {
      buyers[indices[entry]]++;
      again[indices[entry]] += Number(times[indices[entry]] > 1);
      times[indices[entry]] = 0;
    }
  });
  const [allAgain, allBuyers] = [again, buyers].map((counts) =>
    counts.reduce((sum, count) => sum + count, 1),
  );
  const rates = Float32Array.from(again, (count, item) =>
    Math.log((count + (10 * allAgain) / allBuyers) / (buyers[item] + 10)),
  );
  // Only how an item differs from the usual one carries over to other data.
  return [rates, sales.trend, sales.popularity].map((feature) => {
    const mean = feature.reduce((sum, value, item) => sum + value * buyers[item], 0) / allBuyers;
    return feature.map((value) => value - mean);
  });
}

export async function addRepeatModel(
  job: Job,
  member: Fitted,
  data: TrainingSet,
  sales: ItemStats,
  { weight, coefficients }: Repeats,
): Promise<RepeatsModel> {
  const features = await itemFeatures(job, data, sales);
  const offsets = features[0].map((_, item) =>
    features.reduce((sum, feature, k) => sum + coefficients[REPEAT_FEATURE_COUNT + k] * feature[item], 0),
  );
  return {
    format: 'repeats',
    numbers: { weight },
    shared: { coefficients: job.copy(Float32Array, coefficients.slice(0, REPEAT_FEATURE_COUNT)) },
    perItem: { offsets: job.copy(Float32Array, offsets) },
    members: [member],
  };
}

/** One line for each item that a tested user has had: its features, whether it was bought again, and its weight. */
function buildExamples(runs: ValidationBatch[], items: Float32Array[]): Float32Array[] {
  const examples = [];
  const step = Math.ceil(
    runs.reduce((sum, { queries }) => sum + queries.history.indices.length, 0) / MOST_EXAMPLES,
  );
  for (const { queries, withRepeats: test } of runs) {
    const { rows, rowOffsets, indices } = queries.history;
    const features = extractRepeatFeatures(queries);
    for (let row = 0; row < rows; row++) {
      const heldOut = new Set(getRowIndices(test, row));
      // A few very large customers should not decide for all.
      const weight = 1 / Math.sqrt(rowOffsets[row + 1] - rowOffsets[row] + VALIDATION_CUTOFF);
      for (let entry = rowOffsets[row]; entry < rowOffsets[row + 1]; entry++) {
        if (entry % step > 0) continue;
        const line = new Float32Array(COEFFICIENT_COUNT + 2);
        line.set(features.subarray(entry * REPEAT_FEATURE_COUNT, (entry + 1) * REPEAT_FEATURE_COUNT));
        items.forEach((feature, k) => (line[REPEAT_FEATURE_COUNT + k] = feature[indices[entry]]));
        line.set([Number(heldOut.has(indices[entry])), weight], COEFFICIENT_COUNT);
        examples.push(line);
      }
    }
  }
  return examples;
}

/** Logistic regression under a light ridge, by Newton's method. */
async function logistic(job: Job, examples: Float32Array[]): Promise<number[]> {
  const size = COEFFICIENT_COUNT;
  let coefficients = new Array<number>(size).fill(0);
  for (let step = 0; step < 6; step++) {
    const [slope, curvature] = [coefficients.map((value) => -value), new Float64Array(size * size)];
    for (const line of examples) {
      let odds = 0;
      for (let k = 0; k < size; k++) odds += coefficients[k] * line[k];
      const [chance, weight] = [1 / (1 + Math.exp(-odds)), line[size + 1]];
      for (let j = 0; j < size; j++) {
        slope[j] += weight * (line[size] - chance) * line[j];
        const own = weight * chance * (1 - chance) * line[j];
        for (let k = 0; k <= j; k++) curvature[j * size + k] += own * line[k];
      }
    }
    const hessian = createDense64(
      job,
      size,
      size,
      (j, k) => curvature[Math.max(j, k) * size + Math.min(j, k)] + Number(j === k),
    );
    const inverted = await invertCholesky(job, await factorCholesky(job, hessian));
    coefficients = coefficients.map((value, j) =>
      slope.reduce((sum, part, k) => sum + getCell(inverted, j, k) * part, value),
    );
  }
  return coefficients.map((value) => Number(value.toPrecision(4)));
}

/** Undefined if too little is bought again to learn from. `member` was fitted to the holdout. */
export async function tuneRepeats(
  job: Job,
  { train, runs, sales }: Holdout,
  member: Fitted,
): Promise<Repeats | undefined> {
  const examples = buildExamples(runs, await itemFeatures(job, train, sales));
  if (examples.filter((line) => line[COEFFICIENT_COUNT] > 0).length < LEAST_REPEATS) return undefined;
  const coefficients = await logistic(job, examples);
  const model = await addRepeatModel(job, member, train, sales, { weight: 1, coefficients });
  const scorer = openScorer(job, member, sales.raterCounts, train.catalog);
  const lists = [];
  for (const run of runs) {
    const scores = [await scorer.computeScores(job, run.queries), computeRepeatScores(model, run.queries)];
    lists.push(
      ...(await buildShortlists(job, run, scores, {
        source: 0,
        count: 2 * VALIDATION_CUTOFF,
        repeats: true,
      })),
    );
  }
  const scales = [new Float32Array(sales.raterCounts.length).fill(1)];
  const gains = [];
  for (const weight of WEIGHTS)
    gains.push(
      (await computeGains(job, lists, { weights: [1, weight], scales })).reduce((sum, gain) => sum + gain, 0),
    );
  return { weight: WEIGHTS[gains.indexOf(Math.max(...gains))], coefficients };
}
