/** A sum of products is one product of concatenated vectors, which top-k selection scans in one pass. */
import type { Job } from '../../runtime/job.ts';
import { lazy, type Lazy } from '../../runtime/lazy.ts';
import type { Scope } from '../../runtime/scope.ts';
import { createDense, roundUp, sliceColumns, type Dense } from '../matrix.ts';
import { dotRows, scaleRows } from '../rows.ts';
import { createProductScores } from './algebra.ts';
import { sumScores } from './operators.ts';
import { getProductSplit, type Scores } from './recipe.ts';
import { VectorIndex } from './vector-index.ts';

/** Concatenates the columns of `blocks`, each block times its factor. */
async function concatColumns(job: Job, blocks: Dense[], factors: number[]): Promise<Dense> {
  const columnCount = blocks.reduce((sum, { columns }) => sum + roundUp(columns), 0);
  const out = createDense(job, blocks[0].rows, columnCount);
  let offset = 0;
  for (const [k, block] of blocks.entries())
    await scaleRows(job, block, factors[k], sliceColumns(out, offset, (offset += roundUp(block.columns))));
  return out;
}

interface FusedVectors {
  vectors: Dense;
  /** Each block is divided by its RMS norm. In 16-bit quantization, a large block would zero the others. */
  norms: number[];
}

async function fuseVectors(job: Job, indexes: VectorIndex[]): Promise<FusedVectors> {
  const blocks = await job.mapSeries(indexes, async (job, index) => index.computeVectors(job));
  const norms = await job.mapSeries(blocks, async (job, block) => {
    const squares = await dotRows(job, block, block);
    return Math.sqrt(squares.reduce((sum, square) => sum + square, 0) / block.rows) || 1;
  });
  const factors = norms.map((norm) => 1 / norm);
  return { vectors: await concatColumns(job, blocks, factors), norms };
}

/** As `sumScores`, for terms whose products have the same index at every call. The fused index lives in `scope`. */
export function createFusedSum(
  scope: Scope,
  weights: Float32Array,
): (job: Job, terms: Scores[]) => Promise<Scores> {
  let getFused: Lazy<FusedVectors> | undefined;
  let index: VectorIndex | undefined;
  return async (job, terms) => {
    // Products of low rank come first, because each of their components holds more variance.
    const products = terms
      .map(getProductSplit)
      .flatMap((split, k) => (split && !split.remainder ? { ...split.product, k } : []))
      .sort((a, b) => a.queries.columns - b.queries.columns);
    if (products.length < 2) return sumScores(terms, weights);
    const indexes = products.map(({ index }) => index);
    getFused ??= lazy(scope, (job) => fuseVectors(job, indexes));
    index ??= new VectorIndex(scope, terms[0].columns, async (job) => (await getFused!(job)).vectors);
    const factors = (await getFused(job)).norms.map((norm, block) => norm * weights[products[block].k]);
    const blocks = products.map(({ queries }) => queries);
    const fused = createProductScores(await concatColumns(job, blocks, factors), index);
    const others = [...terms.keys()].filter((k) => products.every((product) => product.k !== k));
    if (others.length === 0) return fused;
    return sumScores([fused, ...others.map((k) => terms[k])], [1, ...others.map((k) => weights[k])]);
  };
}
