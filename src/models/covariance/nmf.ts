/** min ‖M − ΦB‖² over Φ, B ≥ 0 (Eq. 15), by Gillis and Glineur's accelerated HALS. */
import { computeGram } from '../../linalg/cross-product.ts';
import { getCell, toDense, type Dense64 } from '../../linalg/dense64.ts';
import { runHals } from '../../linalg/hals.ts';
import { createDense, countEntries, type Dense, type Sparse, type DualSparse } from '../../linalg/matrix.ts';
import { multiplySparse } from '../../linalg/products.ts';
import { fillUniform } from '../../linalg/random.ts';
import { dotRows, scaleColumns, scaleRows, setColumn } from '../../linalg/rows.ts';
import { sumSquares } from '../../linalg/sparse-rows.ts';
import type { Job } from '../../runtime/job.ts';
import { tabulateVector } from '../shared/vectors.ts';
import type { Reduction } from './reduction.ts';

/** Iteration stops when the relative decrease of the error is below this. */
const TOLERANCE = 1e-6;

/** One of the two factors, as rows, with the side of M that those rows belong to. */
interface Side {
  matrix: Sparse;
  factor: Dense;
  /** M times the other factor. */
  products: Dense;
  gram: Dense64;
}

/** ⟨M, ΦB⟩ and ‖ΦB‖², from the products of the side that was updated last. */
async function computeLossTerms(job: Job, side: Side, other: Side): Promise<[number, number]> {
  const dots = await dotRows(job, side.factor, side.products);
  let [innerProduct, modelNorm] = [0, 0];
  for (let row = 0; row < dots.length; row++) innerProduct += dots[row];
  for (let cell = 0; cell < side.gram.data.length; cell++)
    modelNorm += side.gram.data[cell] * other.gram.data[cell];
  return [innerProduct, modelNorm];
}

async function refreshGram(job: Job, side: Side): Promise<void> {
  side.gram.data.set((await computeGram(job, side.factor)).data);
}

/** Half an iteration: the two products once, then up to 1 + ρ/2 sweeps. */
async function updateFactor(job: Job, side: Side, other: Side): Promise<void> {
  const { rows: m, columns: n } = side.matrix;
  const r = side.factor.columns;
  const rho = 1 + (countEntries(side.matrix) + n * r) / (m * r + m);
  await multiplySparse(job, side.matrix, other.factor, side.products);
  await runHals(job, side.factor, side.products, toDense(job, other.gram), {
    maxSweeps: Math.floor(1 + rho / 2),
    tolerance: 0.1,
    nonNegative: true,
  });
  await refreshGram(job, side);
}

/** A component that went to zero starts again at random. Zeroing it in the other factor leaves ΦB as it is. */
async function restartDeadComponents(
  job: Job,
  side: Side,
  other: Side,
  seed: number,
  stream: number,
): Promise<void> {
  const rank = side.factor.columns;
  const dead = Array.from({ length: rank }, (_, k) => k).filter((k) => getCell(side.gram, k, k) < 1e-20);
  if (dead.length === 0) return;
  const noise = await fillUniform(job, createDense(job, side.factor.rows, rank), 0, 1, seed, stream);
  for (const k of dead) {
    const column = tabulateVector(job, noise.rows, (row) => getCell(noise, row, k));
    setColumn(side.factor, k, column);
    setColumn(other.factor, k, 0);
  }
  await refreshGram(job, side);
  await refreshGram(job, other);
}

export async function fitNmf(
  job: Job,
  { byRow, byColumn }: DualSparse,
  rank: number,
  iterations: number,
  seed: number,
): Promise<Reduction> {
  const initializeSide = async (matrix: Sparse, stream: number): Promise<Side> => {
    const factor = await fillUniform(job, createDense(job, matrix.rows, rank), 0, 1, seed, stream);
    const products = createDense(job, matrix.rows, rank);
    return { matrix, factor, products, gram: await computeGram(job, factor) };
  };
  const [left, right] = [await initializeSide(byRow, 0), await initializeSide(byColumn, 1)];
  const dataNorm = await sumSquares(job, byRow);

  // Scale the random start to fit M.
  await multiplySparse(job, byRow, right.factor, left.products);
  const [innerProduct, modelNorm] = await computeLossTerms(job, left, right);
  await scaleRows(job, left.factor, innerProduct / modelNorm, left.factor);

  const errors: number[] = [];
  for (let iteration = 1; iteration <= iterations; iteration++) {
    const error = await job.withChildScope(async (job) => {
      if (iteration > 1) await restartDeadComponents(job, right, left, seed, 2 * iteration);
      await updateFactor(job, left, right);
      await restartDeadComponents(job, left, right, seed, 2 * iteration + 1);
      await updateFactor(job, right, left);
      const [innerProduct, modelNorm] = await computeLossTerms(job, right, left);
      return Math.sqrt(Math.max(0, dataNorm - 2 * innerProduct + modelNorm) / dataNorm);
    });
    job.reportProgress('Finding the main patterns', iteration / iterations);
    const previousError = errors.at(-1) ?? Infinity;
    errors.push(error);
    if (previousError - error <= TOLERANCE * error) break;
  }

  // Give Φ columns of length 1, so that the coordinates share one scale.
  const rescale = (side: Side, exponent: number): Promise<Dense> => {
    const scales = Array.from({ length: rank }, (_, k) => getCell(left.gram, k, k) ** exponent);
    return scaleColumns(job, side.factor, scales, side.products);
  };
  const offsets = job.array(Float32Array, byRow.rows);
  return {
    basis: await rescale(left, -0.5),
    offsets,
    coordinates: await rescale(right, 0.5),
    nonNegative: true,
    report: { errors },
  };
}
