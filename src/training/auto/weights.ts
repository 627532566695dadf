/**
 * The weights of a blend. Searching for the best NDCG chases noise, so they are a regression: non-negative least
 * squares from the members' scores to "is hidden", over the items at the top of each user's blended list.
 */
import { runHals } from '../../linalg/hals.ts';
import { createDense, getRow as rowOf } from '../../linalg/matrix.ts';
import { tabulateDense } from '../../linalg/dense64.ts';
import type { Job } from '../../runtime/job.ts';
import { forEachChunk } from '../../runtime/chunks.ts';
import type { Shortlist } from './shortlists.ts';

/** How far down a list the regression looks. */
const DEPTH = 25;

export interface Blend {
  weights: number[];
  /** For each holdout, a factor for each item. */
  scales: Float32Array[];
}

/** Fills `out` with the blended score of each item of a list. */
function blended(
  out: Float32Array,
  { items, cells, source }: Shortlist,
  { weights, scales }: Blend,
): Float32Array {
  const [width, factors] = [weights.length, scales[source]];
  for (let place = 0; place < items.length; place++) {
    let sum = 0;
    for (let k = 0; k < width; k++) sum += weights[k] * cells[place * width + k];
    out[place] = sum * factors[items[place]];
  }
  return out.subarray(0, items.length);
}

function countFrom(scores: Float32Array, least: number): number {
  let count = 0;
  for (let place = 0; place < scores.length; place++) count += +(scores[place] >= least);
  return count;
}

const roomFor = (lists: Shortlist[]): Float32Array =>
  new Float32Array(lists.reduce((most, { items }) => Math.max(most, items.length), 0));

/** The lists with one score an item, for trying many scales on the same `weights`. */
export const applyBlendWeights = (lists: Shortlist[], blend: Blend): Shortlist[] =>
  lists.map((list) => ({ ...list, cells: blended(new Float32Array(list.items.length), list, blend) }));

/** Each list's NDCG, with no cut-off, so that it changes smoothly with the blend. */
export async function computeGains(job: Job, lists: Shortlist[], blend: Blend): Promise<Float64Array> {
  const [gains, room] = [new Float64Array(lists.length), roomFor(lists)];
  const measure = (from: number, to: number): void => {
    for (let at = from; at < to; at++) {
      const scores = blended(room, lists[at], blend);
      for (const hit of lists[at].hits) {
        const above = countFrom(scores, scores[hit]);
        gains[at] += lists[at].weight * Math.max(0, 1 / Math.log2(above + 1) - 1 / Math.log2(3 * DEPTH));
      }
    }
  };
  await forEachChunk(job, lists.length, measure, 512);
  return gains;
}

/** The sums of products of the centered scores and, last, of "is hidden". A constant changes no order. */
export async function computeScoreMoments(job: Job, lists: Shortlist[], blend: Blend): Promise<number[][]> {
  const width = blend.weights.length;
  const size = width + 1;
  const [sums, room, sorted] = [new Float64Array(size * size), roomFor(lists), roomFor(lists)];
  const [line, totals] = [new Float64Array(size), new Float64Array(size)];
  const topOf = (scores: Float32Array): Float32Array => {
    sorted.set(scores);
    return sorted.subarray(0, scores.length).sort().subarray(-DEPTH);
  };
  const sizeOf = (top: Float32Array): number =>
    top.reduce((sum, score) => sum + Math.abs(score), 0) / top.length;
  const sample = lists.slice(0, 200);
  const usual =
    sample.reduce((sum, list) => sum + sizeOf(topOf(blended(room, list, blend))), 0) / sample.length;
  const add = (list: Shortlist): void => {
    const { items, cells, hits, source } = list;
    const scores = blended(room, list, blend);
    const top = topOf(scores);
    // Users with large scores should not outweigh the rest, nor those with next to none.
    const unit = 1 / (sizeOf(top) + usual / 2 || 1);
    let count = 0;
    totals.fill(0);
    for (let place = 0; place < scores.length; place++) {
      if (scores[place] < top[0]) continue;
      count++;
      const scale = unit * blend.scales[source][items[place]];
      for (let k = 0; k < width; k++) line[k] = scale * cells[place * width + k];
      line[width] = Number(hits.includes(place));
      for (let j = 0; j < size; j++) {
        totals[j] += line[j];
        for (let k = 0; k <= j; k++) sums[j * size + k] += list.weight * line[j] * line[k];
      }
    }
    for (let j = 0; j < size; j++)
      for (let k = 0; k <= j; k++) sums[j * size + k] -= (list.weight * totals[j] * totals[k]) / count;
  };
  await forEachChunk(job, lists.length, (from, to) => lists.slice(from, to).forEach(add), 256);
  return Array.from({ length: size }, (_, j) =>
    Array.from({ length: size }, (_, k) => sums[Math.max(j, k) * size + Math.min(j, k)]),
  );
}

/** The regression's weights, of which only the `allowed` may be above 0. Undefined if all are 0. */
export async function fitBlendRegression(
  job: Job,
  moments: number[][],
  allowed: boolean[],
): Promise<number[] | undefined> {
  const size = allowed.length;
  const spreads = allowed.map((free, k) =>
    free && moments[k][k] > 1e-20 ? Math.sqrt(moments[k][k]) : Infinity,
  );
  const gram = tabulateDense(job, size, size, (j, k) =>
    j === k ? 1.01 : moments[j][k] / spreads[j] / spreads[k],
  );
  const solution = createDense(job, 1, size);
  const targets = tabulateDense(job, 1, size, (_, j) => moments[j][size] / spreads[j]);
  await runHals(job, solution, targets, gram, { maxSweeps: 500, tolerance: 1e-5, nonNegative: true });
  const weights = Array.from(rowOf(solution, 0), (value, k) => value / spreads[k]);
  const most = Math.max(...weights);
  return most > 0 ? weights.map((weight) => weight / most) : undefined;
}
