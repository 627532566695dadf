/** Step 3: quantization, and pruning of item-to-item weights to a budget. */
import { findOrderStatistic } from '../data/order-statistic.ts';
import type { CovarecError } from '../errors.ts';
import { countEntries, type Sparse } from '../linalg/matrix.ts';
import { createOptionError, createNote } from '../notes.ts';
import type { Job } from '../runtime/job.ts';
import { encodeModel } from '../storage/encode.ts';
import { createPublication, type Publication, type PublicModel } from './public-model.ts';
import type { Refit } from './refit.ts';
import { filterEntries, getMaxRank, listTensors, mapPublicTensors, type Transforms } from './tensors.ts';

/** The default budget of numbers in a file, and its floor in weights per item. More adds almost no accuracy. */
const [DEFAULT_NUMBER_COUNT, MIN_WEIGHTS_PER_ITEM] = [300_000, 48];
/** Reserved in `maxBytes` for the accuracy report, which is added after the audit. */
const REPORT_BYTES = 160;

const transformModel = async <T extends Refit>(job: Job, model: T, transforms: Transforms): Promise<T> => ({
  ...model,
  fitted: await mapPublicTensors(job, model.fitted, transforms),
  carts: model.carts && (await mapPublicTensors(job, model.carts, transforms)),
});

/** Rounds each value to `mantissaBits`. The other bits become zeros, which deflate to nothing. */
function quantize(job: Job, values: Float32Array, mantissaBits: number): Float32Array {
  const result = job.copy(Float32Array, values);
  const bits = new Uint32Array(result.buffer, result.byteOffset, result.length);
  const step = 1 << (23 - mantissaBits);
  for (let index = 0; index < bits.length; index++) bits[index] = (bits[index] + step / 2) & -step;
  return result;
}

export const quantizeModel = (job: Job, model: Refit): Promise<Refit> =>
  transformModel(job, model, {
    pairs: (weights) => ({ ...weights, values: quantize(job, weights.values!, 3) }),
    vectors: (vectors) => ({ ...vectors, data: quantize(job, vectors.data, 7) }),
    totals: (totals) => quantize(job, totals, 7),
  });

const countWeights = (job: Job, { fitted, carts }: Refit): number =>
  [fitted, carts]
    .flatMap((model) => (model ? listTensors(job, model, 'pairs') : []))
    .reduce((sum, weights) => sum + countEntries(weights), 0);

/** Retains at most `maxWeights` weights, the same fraction of each matrix: the largest, and those between popular items. */
export async function pruneWeights<T extends Refit>(job: Job, model: T, maxWeights: number): Promise<T> {
  const weightCount = countWeights(job, model);
  if (weightCount <= maxWeights) return model;
  const popularity = Float32Array.from(model.raterCounts, (count) => (count + 1) ** 0.25);
  const prune = async (weights: Sparse): Promise<Sparse> => {
    const { rows, rowOffsets, indices, values } = weights;
    const importance = new Float32Array(countEntries(weights));
    for (let row = 0; row < rows; row++)
      for (let entry = rowOffsets[row]; entry < rowOffsets[row + 1]; entry++)
        importance[entry] = Math.abs(values![entry]) * popularity[row] * popularity[indices[entry]];
    // Non-negative floats sort as their bit patterns do.
    const bits = new Uint32Array(importance.buffer);
    const prunedCount = bits.length - Math.floor((maxWeights / weightCount) * bits.length);
    const threshold = await findOrderStatistic(job, bits, prunedCount - 1);
    return filterEntries(job, weights, (_, entry) => bits[entry] > threshold);
  };
  return transformModel(job, model, { pairs: prune });
}

const measureBytes = (job: Job, model: PublicModel, maxWeights: number): Promise<number> =>
  job.withChildScope(
    async (job) => (await encodeModel(job, await pruneWeights(job, model, maxWeights))).length,
  );

/** The largest number of weights up to `limit` with which the file fits `maxBytes`, or 0, and its size with none. */
async function searchWeightCount(
  job: Job,
  model: PublicModel,
  limit: number,
  maxBytes: number,
): Promise<{ maxWeights: number; baseBytes: number }> {
  const baseBytes = await measureBytes(job, model, 0);
  let maxWeights = baseBytes < maxBytes ? Math.min(limit, countWeights(job, model)) : 0;
  for (let bytes; maxWeights > 0 && (bytes = await measureBytes(job, model, maxWeights)) > maxBytes;)
    maxWeights = Math.floor((0.98 * maxWeights * (maxBytes - baseBytes)) / (bytes - baseBytes));
  return { maxWeights, baseBytes };
}

const createSizeError = (maxBytes: number, minBytes: number): CovarecError =>
  createOptionError('LIMIT_EXCEEDED', [
    `This model needs at least about ${minBytes} bytes, and `,
    { option: 'maxBytes' },
    ` is ${maxBytes}. Raise it, or raise `,
    { option: 'minRaters' },
    ' to keep fewer items.',
  ]);

/** Returns the budget of weights. If it also returns a lower `maxRank`, the model must be refitted with that first. */
export async function planCompression(
  job: Job,
  model: PublicModel,
  maxRank: number,
  maxBytes?: number,
): Promise<{ maxWeights: number; maxRank: number }> {
  const vectorNumbers = listTensors(job, model.fitted, 'vectors').reduce(
    (sum, { rows, columns }) => sum + rows * columns,
    0,
  );
  const defaultWeights = Math.max(
    DEFAULT_NUMBER_COUNT - vectorNumbers,
    MIN_WEIGHTS_PER_ITEM * model.items.length,
  );
  if (maxBytes === undefined) return { maxWeights: defaultWeights, maxRank };
  const budget = maxBytes - REPORT_BYTES;
  const { maxWeights, baseBytes } = await searchWeightCount(job, model, defaultWeights, budget);
  // Vectors may take the full budget, or half of it where weights would be pruned.
  const vectorBudget = maxWeights < Math.min(defaultWeights, countWeights(job, model)) ? budget / 2 : budget;
  const rank = Math.min(maxRank, getMaxRank(job, model.fitted));
  if (baseBytes > vectorBudget && rank > 1)
    return { maxWeights, maxRank: Math.max(1, Math.floor((0.85 * rank * vectorBudget) / baseBytes)) };
  if (baseBytes > budget) throw createSizeError(maxBytes, baseBytes + REPORT_BYTES);
  return { maxWeights, maxRank };
}

/** Prunes a finished model that exceeds `maxBytes`, which invalidates its `accuracyKept`. */
export async function enforceMaxBytes(
  job: Job,
  publication: Publication,
  maxBytes?: number,
): Promise<Publication> {
  if (maxBytes === undefined || (await measureBytes(job, publication.model, Infinity)) <= maxBytes)
    return publication;
  const message = 'Its weakest weights were then left out to fit maxBytes, at a cost that was not measured.';
  const notes = publication.report.notes.filter((note) => note.message !== message);
  const { protection } = publication.model.info;
  const { model, report } = createPublication(
    publication.model,
    [...notes, createNote('WEIGHTS_PRUNED', message)],
    { protection: protection && { crowd: protection.crowd } },
  );
  const { maxWeights, baseBytes } = await searchWeightCount(job, model, Infinity, maxBytes);
  if (baseBytes > maxBytes) throw createSizeError(maxBytes, baseBytes);
  return { model: await pruneWeights(job, model, maxWeights), report };
}
