/** Content-based scores Fw, with w from `ridge.ts`. Item similarity is the cosine of two rows of F. */
import { getFeatures, type Features } from '../../data/catalog/features.ts';
import {
  countEntries,
  getRow,
  getRowLength,
  sliceSparse,
  toBinary,
  type Dense,
  type Sparse,
} from '../../linalg/matrix.ts';
import { addSparseProduct } from '../../linalg/wide-products.ts';
import type { Job } from '../../runtime/job.ts';
import { lazy, type Lazy } from '../../runtime/lazy.ts';
import type { ScorerDefinition, ServingContext } from '../contract.ts';
import type { Fitted } from '../fitted.ts';
import { createTieBreaker } from '../shared/popularity/scorer.ts';
import type { ContentParameters } from '../content-mix.ts';
import { createRidgeSolver, solveFeatureWeights } from './ridge.ts';

export interface ContentModel extends Fitted {
  numbers: ContentParameters;
}

export interface ContentInternals {
  loadFeatures: Lazy<Features>;
  /** Queries × features, before pruning. */
  computeWeights(job: Job, histories: Sparse): Promise<Dense>;
}

/** Gathering reads all of F once for sixteen queries, which takes about as long as scattering it for four. */
const GATHER = { minQueries: 8, maxEntryRatio: 4 };

/** Zeroes each row's weights but those with the largest effect per entry of F, within a budget of `maxEntryCount`. */
function pruneWeights(
  weights: Dense,
  byFeature: Sparse,
  squaredNorms: Float32Array,
  maxEntryCount: number,
): void {
  if (countEntries(byFeature) <= maxEntryCount) return;
  for (let query = 0; query < weights.rows; query++) {
    const row = getRow(weights, query);
    const effects: [feature: number, effect: number][] = [];
    for (let feature = 0; feature < row.length; feature++)
      if (row[feature])
        effects.push([
          feature,
          (row[feature] ** 2 * squaredNorms[feature]) / getRowLength(byFeature, feature),
        ]);
    let total = 0;
    for (const [feature] of effects.sort((a, b) => b[1] - a[1])) {
      const entryCount = getRowLength(byFeature, feature);
      if (total > 0 && total + entryCount > maxEntryCount) row[feature] = 0;
      else total += entryCount;
    }
  }
}

const copyToHeap = (job: Job, { rowOffsets, indices, values, ...shape }: Required<Sparse>): Sparse => ({
  ...shape,
  rowOffsets: job.copy(Uint32Array, rowOffsets),
  indices: job.copy(Uint32Array, indices),
  values: job.copy(Float32Array, values),
});

export function openContentScorer(
  { numbers }: ContentModel,
  { scope, raterCounts, catalog }: ServingContext,
): ScorerDefinition & ContentInternals {
  if (!catalog) throw new Error('The content model was opened without its catalog.');
  const columns = raterCounts.length;
  const loadFeatures: Lazy<Features> = (job) => getFeatures(job, catalog, columns);
  const getByItem = lazy(scope, async (job) => copyToHeap(job, (await loadFeatures(job)).byItem));
  const getByFeature = lazy(scope, async (job) => copyToHeap(job, (await loadFeatures(job)).byFeature));
  const getSolver = lazy(scope, async (job) => createRidgeSolver(job, await loadFeatures(job), numbers));
  const computeWeights: ContentInternals['computeWeights'] = async (job, histories) =>
    solveFeatureWeights(job, await getByItem(job), await getSolver(job), histories);
  const breakTies = createTieBreaker(scope, raterCounts);

  async function addScores(job: Job, out: Dense, histories: Sparse, weight: number): Promise<void> {
    const [weights, byFeature] = [await computeWeights(job, histories), await getByFeature(job)];
    pruneWeights(weights, byFeature, (await getSolver(job)).squaredNorms, numbers.maxEntryCount);
    const { addGatheredProduct } = job.engine.optimizations ?? {};
    const isGatherFaster =
      out.rows >= GATHER.minQueries &&
      countEntries(byFeature) <= GATHER.maxEntryRatio * numbers.maxEntryCount;
    if (addGatheredProduct && isGatherFaster)
      await addGatheredProduct(job, out, weights, await getByItem(job), weight);
    else await addSparseProduct(job, out, weights, byFeature, weight);
  }

  return {
    computeScores: async (_, { history, weightedHistory = toBinary(history) }) =>
      breakTies({
        rows: history.rows,
        columns,
        addTo: (job, out, firstRow, weight) =>
          job.withChildScope((job) =>
            addScores(job, out, sliceSparse(weightedHistory, firstRow, firstRow + out.rows), weight),
          ),
      }),
    computeItemSimilarities: async (_, start, end) => ({
      rows: end - start,
      columns,
      async addTo(job, out, firstRow, weight) {
        const queries = sliceSparse(await getByItem(job), start + firstRow, start + firstRow + out.rows);
        await addSparseProduct(job, out, queries, await getByFeature(job), weight);
      },
    }),
    loadFeatures,
    computeWeights,
  };
}
