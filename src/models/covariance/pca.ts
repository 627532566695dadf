/** Truncated PCA of the columns of M: C = M − o1ᵀ ≈ ΦSVᵀ. C is never formed, so M stays sparse. */
import { subtractProjection } from '../../linalg/cross-product.ts';
import type { LinearOperator } from '../../linalg/lanczos.ts';
import { createDense, countEntries, type Dense, type DualSparse } from '../../linalg/matrix.ts';
import { multiplySparse } from '../../linalg/products.ts';
import { createColumn, copyDense, scaleColumns } from '../../linalg/rows.ts';
import { sumSquares } from '../../linalg/sparse-rows.ts';
import { iterateSubspace } from '../../linalg/subspace.ts';
import type { Job } from '../../runtime/job.ts';
import type { FitReport } from '../../types/model.ts';
import { computeMeanColumn, type Reduction } from './reduction.ts';

/** Components below this fraction of M's largest squared singular value are float32 rounding. */
const MIN_RELATIVE_EIGENVALUE = 2e-6;

export interface PcaSettings {
  rank: number;
  /** Without it, o = 0. */
  center: boolean;
  /** Rounds of subspace iteration. Without them, Lanczos runs until it converges. */
  iterations?: number;
  seed: number;
}

export interface Components {
  offsets: Float32Array;
  /** S², largest first. */
  eigenvalues: number[];
  /** Φ, with each column times its factor. */
  left(factors: number[]): Promise<Dense>;
  /** V, likewise. */
  right(factors: number[]): Promise<Dense>;
  /** CᵀX. */
  project(x: Dense): Promise<Dense>;
  report: FitReport;
}

export async function computePrincipalComponents(
  job: Job,
  { byRow, byColumn }: DualSparse,
  { rank: count, center, iterations, seed }: PcaSettings,
): Promise<Components> {
  const { rows, columns } = byRow;
  const entryCount = countEntries(byRow);
  const offsets = center ? await computeMeanColumn(job, byRow) : job.array(Float32Array, rows);
  const [mean, ones] = [createColumn(job, rows, offsets), createColumn(job, columns, 1)];
  /** JX, where J centers, so that C = MJ. */
  async function centerRows(job: Job, x: Dense): Promise<Dense> {
    if (center) await subtractProjection(job, x, ones, x, 1 / columns);
    return x;
  }

  // The eigenvectors are found on the shorter side. The product on the longer one is reused from step to step.
  const isWide = rows <= columns;
  let buffer: Dense | undefined;
  function getBuffer(x: Dense): Dense {
    if (buffer?.columns === x.columns) return buffer;
    job.release(buffer);
    return (buffer = createDense(job, Math.max(rows, columns), x.columns));
  }
  const applyRowGram: LinearOperator['apply'] = async (job, x, out) => {
    // CCᵀ = MMᵀ − n ooᵀ.
    await multiplySparse(job, byRow, await multiplySparse(job, byColumn, x, getBuffer(x)), out);
    if (center) await subtractProjection(job, out, mean, x, columns);
  };
  const applyColumnGram: LinearOperator['apply'] = async (job, x, out) => {
    // CᵀC = JMᵀMJ.
    const input = center ? await centerRows(job, await copyDense(job, x, out)) : x;
    await multiplySparse(job, byColumn, await multiplySparse(job, byRow, input, getBuffer(x)), out);
    await centerRows(job, out);
  };
  const operator = {
    size: Math.min(rows, columns),
    apply: isWide ? applyRowGram : applyColumnGram,
    work: 4 * entryCount,
  };
  // Small data can afford to converge further.
  const tolerance = Math.min(1e-4, Math.max(1e-6, entryCount * 1e-10));
  const { values, vectors } = await job.withChildScope(async (job) => {
    if (iterations) return iterateSubspace(job, operator, { count, rounds: iterations, seed });
    const { runLanczos } = await import('../../linalg/lanczos.ts');
    return runLanczos(job, operator, { count, tolerance, seed });
  });
  job.release(buffer);

  const meanSquares = columns * offsets.reduce((sum, offset) => sum + offset ** 2, 0);
  const eigenvalues = values.filter((value) => value > MIN_RELATIVE_EIGENVALUE * (values[0] + meanSquares));
  const captured = eigenvalues.reduce((sum, value) => sum + value, 0);
  const variance = (await sumSquares(job, byRow)) - meanSquares;

  // From one side's vectors the other's follow: Φ = CVS⁻¹ and V = CᵀΦS⁻¹.
  const project = async (x: Dense, scope = job): Promise<Dense> =>
    centerRows(scope, await multiplySparse(scope, byColumn, x));
  const getShortSide = (factors: number[]): Promise<Dense> => scaleColumns(job, vectors, factors);
  const getLongSide = (factors: number[]): Promise<Dense> =>
    job.withChildScope(async (job) => {
      const ratios = factors.map((factor, k) => factor / Math.sqrt(eigenvalues[k]));
      const scaled = await scaleColumns(job, vectors, ratios);
      return isWide ? project(scaled, job) : multiplySparse(job, byRow, await centerRows(job, scaled));
    });
  return {
    offsets,
    eigenvalues,
    left: isWide ? getShortSide : getLongSide,
    right: isWide ? getLongSide : getShortSide,
    project,
    report: { explainedVariance: captured > 0 ? Math.min(1, captured / variance) : 1 },
  };
}

/** bⱼ = Φᵀ(mⱼ − o). */
export async function fitPca(job: Job, matrix: DualSparse, settings: PcaSettings): Promise<Reduction> {
  const components = await computePrincipalComponents(job, matrix, settings);
  const { offsets, eigenvalues, report } = components;
  const basis = await components.left(eigenvalues.map(() => 1));
  return { basis, offsets, coordinates: await components.project(basis), nonNegative: false, report };
}
