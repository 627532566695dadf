/** Bounded top-k selection from stored scores plus a product. See `assembly/select/top-sums.ts`. */
import type { Job } from '../../runtime/job.ts';
import { roundUp, type Dense } from '../matrix.ts';
import { computeRadii, orderByRadius, type RadiusOrder } from './product-top-k.ts';
import type { Product } from './recipe.ts';
import type { TopK } from './top-k.ts';

/** The fraction of the components that is multiplied first. In a spectral basis they hold most of the variance. */
const HEAD_FRACTION = 0.3;

/** The vectors, their panels of 16-bit integers with one unit each, the head's length, and the radii of the tails. */
type Quantized = [
  vectors: Float32Array,
  stride: number,
  panels: Float32Array,
  units: Float32Array,
  head: number,
  tails: Float32Array,
];

async function quantizeVectors(job: Job, vectors: Dense): Promise<[Quantized, RadiusOrder]> {
  const { rows, stride, data } = vectors;
  const radiusOrder = await orderByRadius(job, vectors);
  const [order, , frame] = radiusOrder;
  const panels = job.array(Float32Array, (roundUp(rows, 8) * stride) / 2);
  const units = job.array(Float32Array, roundUp(rows, 8));
  const workload = { count: rows, work: 20 * rows * stride, align: 8 };
  await job.run('packCoarse', workload, panels, units, data, stride, order);
  const head = roundUp(HEAD_FRACTION * stride);
  return [[data, stride, panels, units, head, await computeRadii(job, vectors, frame, head)], radiusOrder];
}

/** As `selectBatchTopK`, for `batch` + `product`. Given the `boosts` of `boostScores`, it may modify `batch`. */
export async function selectSumTopK(
  job: Job,
  { count, indices, scores }: TopK,
  batch: Dense,
  firstRow: number,
  { queries, index, weight, factors }: Product,
  blocked?: Uint8Array,
  boosts?: Float32Array,
): Promise<void> {
  const [quantized, radiusOrder] = await index.getLayout(job, quantizeVectors);
  const { stride } = queries;
  const scratch = 1024 + 4 * Math.ceil(index.count / 8) + 16 * (16 * count + 2 * stride + 2240);
  await job.run(
    'topSums',
    { count: batch.rows, work: batch.rows * (index.count * stride + 1000 * count), align: 16, scratch },
    ...[indices.subarray(firstRow * count), scores.subarray(firstRow * count), count],
    ...[batch.data, batch.stride, weight, factors, queries.data.subarray(firstRow * stride)],
    ...quantized,
    ...radiusOrder,
    ...[index.count, batch.columns, blocked, boosts],
  );
}
