/**
 * Hu, Koren and Volinsky's weighted matrix factorization. It minimizes, over every cell,
 *
 *     Σ (1 + aᵤᵢ)(mᵤᵢ − xᵤ·yᵢ)² + λ(‖X‖² + ‖Y‖²)
 *
 * where a rated cell has m = 1 and a = confidence × its weight, and any other has m = a = 0.
 */
import type { RatingMatrix } from '../../data/dataset.ts';
import { decodeMatrix } from '../../data/matrix-entries.ts';
import { runConjugateGradient } from '../../linalg/conjugate-rows.ts';
import { computeGram } from '../../linalg/cross-product.ts';
import { getCell, tabulateDense, toDense } from '../../linalg/dense64.ts';
import { computeEigenpairs } from '../../linalg/eigen.ts';
import {
  toBinary,
  createDense,
  countEntries,
  roundUp,
  type Dense,
  type Sparse,
} from '../../linalg/matrix.ts';
import { multiplyDense, multiplySparse } from '../../linalg/products.ts';
import { fillUniform } from '../../linalg/random.ts';
import { transpose } from '../../linalg/transpose.ts';
import type { Job } from '../../runtime/job.ts';
import type { GetSearchSpaces, Fit } from '../contract.ts';
import {
  resolveRank,
  requireMemory,
  roundDefault,
  getDataShape,
  type DataShape,
} from '../shared/data-shape.ts';
import { WEIGHTING, type LeastSquaresModel } from '../shared/least-squares/scorer.ts';
import type { Options } from './options.ts';

/** Rounds of subspace iteration before the first weighted solve. */
const INITIALIZATION_ROUNDS = 4;
/** Each solve starts from the last, so most rows need one step. */
const APPROXIMATE_SOLVE = { steps: 3, tolerance: 0.2 };
/** The users' last solve runs to convergence, so that their vectors equal the fold-in of their histories. */
const EXACT_SOLVE = { steps: 200, tolerance: 1e-4 };

/** The sparser the data, the more weight the observed cells need against the unobserved ones. */
const getDefaultConfidence = ({ users, items, ratings }: DataShape): number =>
  0.45 * Math.sqrt((users * items) / ratings);

const getDefaultRegularization = ({ ratings }: DataShape, confidence: number): number =>
  0.43 * (1 + confidence) * ratings ** 0.25;

/** The median positive count, in an even sample. */
function estimateMedianCount(counts: Float32Array): number {
  const step = Math.ceil(counts.length / 50_000);
  const sample = Float32Array.from({ length: Math.ceil(counts.length / step) }, (_, k) => counts[k * step]);
  const positive = sample.filter((count) => count > 0).sort();
  return positive[positive.length >> 1] ?? 1;
}

/** The matrix and its transpose, with each count's damped weight as its value. Ratings and events all weigh 1. */
async function computeConfidenceWeights(
  job: Job,
  ratings: RatingMatrix,
): Promise<{ byUser: Sparse; byItem: Sparse; typicalCount?: number }> {
  const counts = ratings.kind === 'counts' ? (await decodeMatrix(job, ratings)).values : undefined;
  if (!counts) return ratings;
  const typicalCount = estimateMedianCount(counts);
  const values = job.array(Float32Array, counts.length);
  const workload = { count: counts.length, work: 100 * counts.length };
  await job.run('dampCounts', workload, values, counts, typicalCount);
  const byUser = { ...ratings.byUser, values };
  return { byUser, byItem: await transpose(job, byUser), typicalCount };
}

/** The users or the items. */
interface Side {
  pattern: Sparse;
  factors: Dense;
  buffer: Dense;
}

async function transformFactors(job: Job, side: Side, matrix: Dense): Promise<void> {
  [side.factors, side.buffer] = [await multiplyDense(job, side.factors, matrix, side.buffer), side.factors];
}

/** The eigenvectors of a side's Gram matrix, as columns, and its eigenvalues, kept above their rounding error. */
interface Axes {
  axes: Dense;
  eigenvalues: number[];
}

async function computeAxes(job: Job, { factors }: Side): Promise<Axes> {
  const { values, vectors } = await computeEigenpairs(job, await computeGram(job, factors), factors.columns);
  return { axes: vectors, eigenvalues: values.map((value) => Math.max(value, 1e-7 * values[0], 1e-20)) };
}

/**
 * Starts near the truncated SVD, M ≈ (U√Σ)(V√Σ)ᵀ, which is the solution without confidence and regularization. A round
 * of subspace iteration costs a fraction of a weighted one, and does as much to find the leading directions.
 */
async function initializeBySvd(job: Job, users: Side, items: Side, seed: number): Promise<void> {
  const { columns: rank } = users.factors;
  const rotate = (side: Side, { axes, eigenvalues }: Axes, exponent: number): Promise<void> => {
    const matrix = tabulateDense(job, rank, rank, (i, k) => getCell(axes, i, k) * eigenvalues[k] ** exponent);
    return transformFactors(job, side, matrix);
  };
  const iterate = async (solved: Side, fixed: Side): Promise<void> => {
    await rotate(fixed, await computeAxes(job, fixed), -1 / 2);
    await multiplySparse(job, toBinary(solved.pattern), fixed.factors, solved.factors);
  };
  await fillUniform(job, users.factors, -1, 1, seed, 0);
  for (let round = 0; round < INITIALIZATION_ROUNDS; round++) {
    await iterate(items, users);
    await iterate(users, items);
  }
  const singular = await computeAxes(job, users);
  await rotate(users, singular, -1 / 4);
  await rotate(items, singular, 1 / 4);
}

/**
 * Decreases the loss over one side. Rotating both sides equally changes neither scores nor loss, so they are first
 * rotated to the eigenvectors of the fixed side's YᵀY. That term is then diagonal, and costs O(rank) per row, not O(rank²).
 */
function solveSide(
  job: Job,
  solved: Side,
  fixed: Side,
  { confidence, regularization }: { confidence: number; regularization: number },
  stopping: typeof APPROXIMATE_SOLVE,
): Promise<void> {
  return job.withChildScope(async (job) => {
    const { axes, eigenvalues } = await computeAxes(job, fixed);
    for (const side of [solved, fixed]) await transformFactors(job, side, axes);
    await runConjugateGradient(job, solved.factors, solved.pattern, {
      basis: fixed.factors,
      diagonal: eigenvalues.map((eigenvalue) => eigenvalue + regularization),
      weight: confidence,
      typical: eigenvalues.map((eigenvalue) => (confidence * eigenvalue) / fixed.factors.rows),
      ...stopping,
    });
  });
}

export const fit: Fit<Options> = async (job, { matrix: ratings }, options, { seed }) => {
  const shape = getDataShape(ratings);
  const { rank, notes } = resolveRank(shape, options.rank);
  const confidence = options.confidence ?? getDefaultConfidence(shape);
  const regularization = options.regularization ?? getDefaultRegularization(shape, confidence);
  const chosen = { rank, confidence, regularization };
  const weightBytes = ratings.kind === 'counts' ? 16 * countEntries(ratings.byUser) : 0;
  const factorBytes = 8 * roundUp(rank) * (ratings.byUser.rows + ratings.byItem.rows);
  requireMemory(job, `wrmf at rank ${rank}`, weightBytes + factorBytes);

  const { byUser, byItem, typicalCount } = await computeConfidenceWeights(job, ratings);
  const [users, items] = [byUser, byItem].map((pattern) => ({
    pattern,
    factors: createDense(job, pattern.rows, rank),
    buffer: createDense(job, pattern.rows, rank),
  }));
  job.reportProgress('Fitting factors', 0);
  await job.withChildScope((job) => initializeBySvd(job, users, items, seed));
  for (let iteration = 0; iteration < options.iterations; iteration++) {
    job.reportProgress('Fitting factors', iteration / options.iterations);
    await solveSide(job, items, users, chosen, APPROXIMATE_SOLVE);
    const isLast = iteration + 1 === options.iterations;
    await solveSide(job, users, items, chosen, isLast ? EXACT_SOLVE : APPROXIMATE_SOLVE);
  }

  const gram = toDense(job, await computeGram(job, items.factors));
  if (getCell(gram, 0, 0) < 1e-6 * regularization)
    notes.push('The regularization outweighs the data, so every score is close to 0. Lower it.');
  const fitted: LeastSquaresModel = {
    format: 'leastSquares',
    numbers: {
      confidence,
      weighting: typicalCount ? WEIGHTING.damped : WEIGHTING.equal,
      typicalCount: typicalCount ?? 1,
      ridge: regularization,
      ridgePerEntry: 0,
    },
    shared: { gram },
    perItem: { factors: items.factors },
    perUser: { factors: users.factors },
  };
  return { fitted, chosen, notes };
};

/** On large data with a shorter mean history, a low-rank filter adds as much to a blend at a lower cost. */
const [LARGE_RATING_COUNT, LONG_HISTORY] = [400_000, 50];

export const getSearchSpaces: GetSearchSpaces = ({ matrix }) => {
  const shape = getDataShape(matrix);
  const confidence = roundDefault(getDefaultConfidence(shape));
  const regularization = roundDefault(0.8 * getDefaultRegularization(shape, confidence));
  return shape.ratings > LARGE_RATING_COUNT && shape.ratings < LONG_HISTORY * shape.users
    ? []
    : [{ settings: [{ confidence, regularization, iterations: 6 }], isSlow: true }];
};
