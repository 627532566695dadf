/** Implicit-feedback features of a user or item: which entries its row has and how many, regardless of their values. */
import { computeGram } from '../../linalg/cross-product.ts';
import { getCell, factorCholesky, computeWhitening } from '../../linalg/dense64.ts';
import { createDense, toBinary, type Dense, type Sparse } from '../../linalg/matrix.ts';
import { multiplyDense, multiplySparse } from '../../linalg/products.ts';
import { fillUniform } from '../../linalg/random.ts';
import { scaleRows, appendColumns } from '../../linalg/rows.ts';
import type { Job } from '../../runtime/job.ts';
import { mapRowLengths } from '../shared/vectors.ts';

const IMPLICIT_RANK = 30;
const POWER_STEPS = 4;

export interface ImplicitFeatures {
  /** One row per column of the pattern. */
  implicit: Dense;
  /** For a row of n entries: Σ implicit ÷ √n, then log n, then 1. All 0 for an empty row. */
  features: Dense;
}

/** The same span in orthonormal columns. Those that depend on earlier ones become zero. */
function orthonormalize(job: Job, x: Dense): Promise<Dense> {
  return job.withChildScope(async (job) => {
    const gram = await computeGram(job, x);
    const minPivots = Array.from({ length: x.columns }, (_, k) => 1e-5 * getCell(gram, k, k));
    return multiplyDense(job, x, await computeWhitening(job, await factorCholesky(job, gram, minPivots)));
  });
}

/** `implicit` approximately spans the leading singular vectors of the pattern of `ratings`, normalized by row and column. */
export function computeImplicitFeatures(
  job: Job,
  ratings: Sparse,
  transposed: Sparse,
  seed: number,
): Promise<ImplicitFeatures> {
  const [byRow, byColumn] = [ratings, transposed].map(toBinary);
  return job.withChildScope(async (job) => {
    const rowScales = mapRowLengths(job, byRow, (length) => length && length ** -0.5);
    const columnScales = mapRowLengths(job, byColumn, (length) => length && length ** -0.25);
    const scale = (job: Job, x: Dense, scales: Float32Array): Promise<Dense> => scaleRows(job, x, scales, x);
    const sumByRow = async (job: Job, x: Dense): Promise<Dense> =>
      scale(job, await multiplySparse(job, byRow, x), rowScales);

    let implicit = await fillUniform(job, createDense(job, byRow.columns, IMPLICIT_RANK), -1, 1, seed, 1);
    for (let step = 0; step < POWER_STEPS; step++) {
      const previous = implicit;
      implicit = await job.withChildScope(async (job) => {
        const rowSums = await scale(job, await sumByRow(job, previous), rowScales);
        const columnSums = await scale(job, await multiplySparse(job, byColumn, rowSums), columnScales);
        return scale(job, await orthonormalize(job, columnSums), columnScales);
      });
      job.release(previous);
    }
    const logLengths = mapRowLengths(job, byRow, (length) => length && Math.log(length));
    const ones = mapRowLengths(job, byRow, Math.sign);
    return { implicit, features: await appendColumns(job, await sumByRow(job, implicit), logLengths, ones) };
  });
}
