/**
 * Implicit-feedback factors with least-squares fold-in. A query scores x·y for an item's factors y, where x minimizes
 * Hu, Koren and Volinsky's loss for its history:
 *
 *     (YᵀY + ρI + Σ aᵢyᵢyᵢᵀ) x = Σ (1 + aᵢ) yᵢ,   aᵢ = confidence × wᵢ,   ρ = ridge + ridgePerEntry × entries
 */
import {
  computeWhitening,
  createDense64,
  factorCholesky,
  getCell,
  transposeDense,
} from '../../../linalg/dense64.ts';
import { createDense, sliceRows, sliceSparse, type Dense, type Sparse } from '../../../linalg/matrix.ts';
import { multiplyDense } from '../../../linalg/products.ts';
import { gatherRows } from '../../../linalg/rows.ts';
import { solveRows, type RowProblem } from '../../../linalg/solve-rows.ts';
import type { Job } from '../../../runtime/job.ts';
import { lazy } from '../../../runtime/lazy.ts';
import type { OpenScorer } from '../../contract.ts';
import type { Fitted } from '../../fitted.ts';
import { createFactorScorer } from '../factor-scorer.ts';
import { compactRows, getUserRows } from '../queries.ts';

/** How an entry's value r becomes its weight w. An entry without a value always has weight 1. */
export const WEIGHTING = {
  /** w = 1. */
  equal: 0,
  /** w = log₂(1 + r / typicalCount). */
  damped: 1,
  /** w = |r|, as in Spark MLlib: where r ≤ 0, the entry is fitted to 0 and does not count towards ρ. */
  linear: 2,
};

/** A count beyond the range of float32 arrives as infinity, and is clamped to this. */
const MAX_COUNT = 3.4e38;
const FOLD_IN_BATCH_SIZE = 512;

export interface LeastSquaresModel extends Fitted {
  format: 'leastSquares';
  numbers: Record<'confidence' | 'weighting' | 'typicalCount' | 'ridge' | 'ridgePerEntry', number>;
  /** YᵀY over all training items, so that removing items changes no score. */
  shared: { gram: Dense };
  perItem: { factors: Dense };
  perUser?: { factors: Dense };
}

/** The fold-in systems of some histories, in coordinates z where x = Tz turns YᵀY + ρI into I. */
interface NormalEquations {
  /** T. */
  whitening: Dense;
  /** Tᵀ. */
  whiteningTranspose: Dense;
  /** Its columns index `problem.basis`, which holds only the items of these histories. */
  pattern: Sparse;
  problem: RowProblem & { targets: Float32Array };
}

export interface LeastSquaresInternals {
  /** If `ridgePerEntry` is positive, `histories` must have one row. */
  buildEquations(job: Job, histories: Sparse): Promise<NormalEquations>;
}

export const openLeastSquares: OpenScorer<LeastSquaresModel> = (fitted, context) => {
  const { numbers, shared, perItem, perUser } = fitted;
  const { factors } = perItem;
  const { confidence, weighting, typicalCount, ridge, ridgePerEntry } = numbers;
  const rank = factors.columns;

  async function whiten(job: Job, rho: number): Promise<Omit<NormalEquations, 'pattern' | 'problem'>> {
    const system = createDense64(job, rank, rank, (i, j) => getCell(shared.gram, i, j) + (i === j ? rho : 0));
    const whitening = await computeWhitening(job, await factorCholesky(job, system));
    return { whitening, whiteningTranspose: transposeDense(job, whitening) };
  }
  const getConstantWhitening = lazy(context.scope, (job) => whiten(job, ridge));

  function getSignedWeight(value: number): number {
    if (weighting === WEIGHTING.equal || Number.isNaN(value)) return 1;
    if (weighting === WEIGHTING.linear) return value;
    return Math.log2(1 + Math.min(Math.max(0, value), MAX_COUNT) / typicalCount);
  }

  async function buildEquations(job: Job, histories: Sparse): Promise<NormalEquations> {
    const { rows, rowOffsets, indices: items, values } = compactRows(job, histories);
    const [weights, targets] = [0, 1].map(() => job.array(Float32Array, items.length));
    const [columnByItem, indices] = [new Map<number, number>(), job.array(Uint32Array, items.length)];
    let positiveCount = 0;
    for (let entry = 0; entry < items.length; entry++) {
      indices[entry] =
        columnByItem.get(items[entry]) ?? columnByItem.set(items[entry], columnByItem.size).size - 1;
      const signedWeight = getSignedWeight(values ? values[entry] : NaN);
      weights[entry] = confidence * Math.abs(signedWeight);
      if (weighting === WEIGHTING.linear && signedWeight <= 0) continue;
      targets[entry] = 1 + weights[entry];
      positiveCount++;
    }
    const rho = ridge + ridgePerEntry * positiveCount;
    const transforms = await (ridgePerEntry > 0 ? whiten(job, rho) : getConstantWhitening(job));
    const historyFactors = await gatherRows(job, factors, [...columnByItem.keys()]);
    const basis = await multiplyDense(job, historyFactors, transforms.whitening);
    const pattern = { rows, columns: columnByItem.size, rowOffsets, indices };
    return { ...transforms, pattern, problem: { basis, weights, targets } };
  }

  async function foldIn(job: Job, history: Sparse): Promise<Dense> {
    const vectors = createDense(job, history.rows, rank);
    const batchSize = ridgePerEntry > 0 ? 1 : FOLD_IN_BATCH_SIZE;
    for (let start = 0; start < history.rows; start += batchSize) {
      const end = Math.min(start + batchSize, history.rows);
      await job.withChildScope(async (job) => {
        const batch = sliceSparse(history, start, end);
        const { whiteningTranspose, pattern, problem } = await buildEquations(job, batch);
        const solutions = await solveRows(job, createDense(job, end - start, rank), pattern, problem);
        await multiplyDense(job, solutions, whiteningTranspose, sliceRows(vectors, start, end));
      });
    }
    return vectors;
  }

  const scorer = createFactorScorer(context, {
    computeQueryVectors: async (job, queries) =>
      getUserRows(queries, perUser?.factors) ?? foldIn(job, queries.history),
    computeItemVectors: () => factors,
  });
  return { ...scorer, buildEquations };
};
