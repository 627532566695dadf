/** Bounded top-k selection from a product, which stores no scores. See `assembly/select/score-bound.ts`. */
import type { Job } from '../../runtime/job.ts';
import { roundUp, type Dense } from '../matrix.ts';
import { TILE_BYTES } from '../products.ts';
import type { Product } from './recipe.ts';
import type { Exclusions, TopK } from './top-k.ts';
import { packPanels } from './vector-index.ts';

/** The vectors' `order` by descending radius, its inverse, the frame of the radii, and each panel's bound on them. */
export type RadiusOrder = [
  order: Uint32Array,
  positions: Uint32Array,
  frame: Float32Array,
  bounds: Float32Array,
];

/** The radius of each vector, over its components from `first` on. */
export async function computeRadii(
  job: Job,
  vectors: Dense,
  frame: Float32Array,
  first: number,
): Promise<Float32Array> {
  const { rows, stride, data } = vectors;
  const radii = job.array(Float32Array, rows);
  await job.run('boundRadii', { count: rows, work: 10 * rows * stride }, radii, frame, data, stride, first);
  return radii;
}

export async function orderByRadius(job: Job, vectors: Dense): Promise<RadiusOrder> {
  const { rows, stride, data } = vectors;
  const frame = job.array(Float32Array, 2 * stride);
  // The padding of the last panel refers to vector 0.
  const [order, positions] = [job.array(Uint32Array, roundUp(rows, 8)), job.array(Uint32Array, rows)];
  const bounds = job.array(Float32Array, Math.ceil(rows / 8));
  const step = Math.ceil(rows / 8192);
  const workload = { count: stride / 4, work: (10 * rows * stride) / step };
  await job.run('boundFrame', workload, frame, data, stride, rows, step);
  const radii = await computeRadii(job, vectors, frame, 0);
  await job.run(
    'orderByRadius',
    { count: 1, work: 1, scratch: 65_536 },
    order,
    positions,
    bounds,
    radii,
    rows,
  );
  return [order, positions, frame, bounds];
}

async function packByRadius(job: Job, vectors: Dense): Promise<[Float32Array, RadiusOrder]> {
  const radiusOrder = await orderByRadius(job, vectors);
  return [await packPanels(job, vectors, radiusOrder[0]), radiusOrder];
}

/** Fills `top`. The product has weight 1 and no factors. `boosts` are those of `boostScores`. */
export async function selectProductTopK(
  job: Job,
  { rows, count, indices, scores }: TopK,
  { queries, index }: Product,
  { excluded, blocked }: Exclusions,
  boosts?: Float32Array,
): Promise<void> {
  const [panels, radiusOrder] = await index.getLayout(job, packByRadius);
  const mask = job.array(Uint32Array, Math.ceil(index.count / 8));
  const maskWorkload = { count: mask.length, work: 10 * index.count };
  await job.run('blockPanels', maskWorkload, mask, radiusOrder[0], index.count, blocked);
  const work = rows * (index.count * (queries.columns + 2) + 1000 * count);
  await job.run(
    'topProducts',
    { count: rows, work, align: 4, scratch: TILE_BYTES + 32 * (count + 4) + mask.byteLength },
    ...[indices, scores, count, queries.data, queries.stride, queries.columns, panels],
    ...radiusOrder,
    ...[mask.length, excluded?.rowOffsets, excluded?.indices, mask, boosts],
  );
}
