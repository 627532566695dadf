/**
 * One small ridge regression for each target. With G = XᵀRX and C = XᵀRY, target j takes the inputs S with the largest
 * positive Cᵢⱼ/√(Gᵢᵢ + λᵢ), and solves (G[S,S] + Λ)w = C[S,j].
 *
 * G is never stored in full. Inputs are numbered from the most frequent, so a pair is counted from its rarer input. The
 * first rows of G's lower triangle are cached, and the others are recomputed for each of a few batches of targets.
 */
import type { Job } from '../runtime/job.ts';
import { forEachChunk } from '../runtime/chunks.ts';
import {
  getCsrArrays,
  countEntries,
  roundUp,
  getRowLength,
  sliceSparse,
  type Sparse,
  type DualSparse,
} from './matrix.ts';
import { capRowLengths, findTopProducts, getPairsPerEntry, type NeighborLists } from './pairs.ts';
import { findColumnOffsets, TILE_BYTES } from './products.ts';
import { getRowLengths, gatherSparseRows } from './sparse-rows.ts';
import { transpose, transposeLists } from './transpose.ts';

export interface LocalRidgeProblem {
  /** X: rows × inputs. */
  inputs: DualSparse;
  /** Y: rows × targets. By default X, and then no target is an input of its own. */
  targets?: DualSparse;
  /** R's diagonal, not negative. By default ones. */
  rowWeights?: ArrayLike<number>;
  /** The maximum number of inputs of one target. */
  neighbors: number;
  /** A positive λ for each result: one number, or one for each input. The first chooses S for all of them. */
  ridges: (number | ArrayLike<number>)[];
  /** An input is a candidate for a target only if this many rows hold both. */
  minSupport?: number;
  /** Solve for these targets alone. The others get no weights. */
  only?: ArrayLike<number>;
}

/** The cached rows of G take at most 300 MB. */
const MAX_CACHED_ROWS = 12_288;
/** More batches need less memory for their G[S,S], and recompute the other rows of G more often. */
const [BATCHES, MIN_BATCH_BYTES, MAX_BATCH_BYTES] = [12, 32 << 20, 512 << 20];

/** X with its inputs renumbered, and the cached part of G. */
interface Gram extends DualSparse {
  /** Each input's index in the caller's X. */
  inputIds: Uint32Array;
  weights: Float32Array;
  pairsPerEntry: number;
  diagonal: Float32Array;
  triangle: Float32Array;
  cachedRows: number;
}

const getGramArrays = ({ byColumn, byRow, weights }: Gram) =>
  [...getCsrArrays(byColumn), ...getCsrArrays(byRow), weights] as const;

/** Gᵢᵢ, rounded step by step as the rest of G is, so that two equal inputs stay equal. */
async function computeGramDiagonal(job: Job, byColumn: Sparse, weights: Float32Array): Promise<Float32Array> {
  const { rows, rowOffsets, indices, values } = byColumn;
  const diagonal = job.array(Float32Array, rows);
  const sum = (from: number, to: number): void => {
    for (let i = from; i < to; i++) {
      let total = 0;
      for (let entry = rowOffsets[i]; entry < rowOffsets[i + 1]; entry++) {
        const value = values ? values[entry] : 1;
        total = Math.fround(total + Math.fround(Math.fround(weights[indices[entry]] * value) * value));
      }
      diagonal[i] = total;
    }
  };
  await forEachChunk(job, rows, sum, 16);
  return diagonal;
}

async function buildGram(
  job: Job,
  inputs: DualSparse,
  rowWeights: LocalRidgeProblem['rowWeights'],
  targetFraction: number,
): Promise<Gram> {
  const counts = getRowLengths(inputs.byColumn);
  const order = counts.map((_, input) => input).sort((a, b) => counts[b] - counts[a] || a - b);
  const byColumn = gatherSparseRows(job, inputs.byColumn, order);
  await job.yieldControl();
  const byRow = await transpose(job, byColumn);
  const weights = rowWeights
    ? job.copy(Float32Array, rowWeights)
    : job.array(Float32Array, byRow.rows).fill(1);
  const pairsPerEntry = getPairsPerEntry(byRow);

  // A row is cached while recomputing it for every batch would cost more than reading it.
  let cachedRows = 0;
  while (
    cachedRows < Math.min(MAX_CACHED_ROWS, order.length) &&
    2 * targetFraction * getRowLength(byColumn, cachedRows) * pairsPerEntry > cachedRows
  )
    cachedRows++;
  const gram = {
    byRow,
    byColumn,
    inputIds: job.copy(Uint32Array, order),
    weights,
    pairsPerEntry,
    diagonal: await computeGramDiagonal(job, byColumn, weights),
    triangle: job.array(Float32Array, (cachedRows * (cachedRows - 1)) / 2),
    cachedRows,
  };
  const count = byColumn.rowOffsets[cachedRows] + cachedRows;
  await job.run(
    'gramTriangle',
    { count, work: 10 * count * (pairsPerEntry + 10) },
    gram.triangle,
    cachedRows,
    ...getGramArrays(gram),
  );
  return gram;
}

/** Writes each list's G[S,S] into `blocks`. */
async function fillBlocks(
  job: Job,
  blocks: Float32Array,
  gram: Gram,
  { count, sizes, indices }: NeighborLists,
): Promise<void> {
  const inputs = gram.byColumn.rows;
  const positions = job.array(Float32Array, indices.length);
  for (let position = 0; position < count; position++) positions[position] = position;
  for (let done = count; done < positions.length; done *= 2) positions.copyWithin(done, 0, done);
  const uses = await transposeLists(job, sizes.length, inputs, indices, positions);
  const pairs =
    (countEntries(gram.byColumn) - gram.byColumn.rowOffsets[gram.cachedRows]) * gram.pairsPerEntry;
  const cost = countEntries(uses) + inputs;
  await job.run(
    'gramBlocks',
    { count: cost, work: 20 * (cost * (count + 20) + pairs), scratch: 4 * inputs },
    ...[blocks, indices, sizes, count, ...getCsrArrays(uses)],
    ...[gram.triangle, gram.cachedRows, inputs, ...getGramArrays(gram)],
  );
}

/** The weights, inputs × targets, for each of the `ridges`. All the results share their `rowOffsets` and `indices`. */
export function solveLocalRidge(job: Job, problem: LocalRidgeProblem): Promise<Sparse[]> {
  return job.withChildScope(async (job) => {
    const { only, minSupport = 1 } = problem;
    const inputs = problem.inputs.byColumn.rows;
    const targets = (problem.targets ?? problem.inputs).byColumn.rows;
    const count = Math.max(1, Math.min(problem.neighbors, inputs));
    const targetIds = only
      ? Uint32Array.from(new Set(Array.from(only))).sort()
      : new Uint32Array(targets).map((_, j) => j);
    const indices = job.array(Uint32Array, targetIds.length * count).fill(inputs);
    const solutions = problem.ridges.map(() => job.array(Float32Array, indices.length));

    await job.withChildScope(async (job) => {
      job.reportProgress('Counting pairs', 0);
      const gram = await buildGram(
        job,
        await capRowLengths(job, problem.inputs),
        problem.rowWeights,
        Math.sqrt(targetIds.length / targets),
      );
      const { byRow, inputIds, diagonal, triangle, cachedRows } = gram;
      const ridges = problem.ridges.map((ridge) =>
        job.copy(
          Float32Array,
          Float32Array.from(inputIds, (input) => (typeof ridge === 'number' ? ridge : ridge[input])),
        ),
      );
      const scales = job.copy(
        Float32Array,
        diagonal.map((square, i) => 1 / Math.sqrt(square + ridges[0][i])),
      );

      // Targets that are inputs too are taken in the inputs' order, and find their first sums in the triangle.
      const positions = new Int32Array(targets).fill(-1);
      for (const [position, target] of targetIds.entries()) positions[target] = position;
      const selves = problem.targets
        ? undefined
        : job.copy(
            Uint32Array,
            inputIds.map((_, i) => i).filter((i) => positions[inputIds[i]] >= 0),
          );
      const outRows = job.copy(
        Uint32Array,
        selves?.map((i) => positions[inputIds[i]]) ?? targetIds.map((_, position) => position),
      );
      const allTargets = problem.targets
        ? (await capRowLengths(job, problem.targets)).byColumn
        : gram.byColumn;
      const byTarget = only ? gatherSparseRows(job, allTargets, selves ?? targetIds) : allTargets;
      const known =
        selves && minSupport <= 1
          ? { triangle, size: cachedRows, cuts: await findColumnOffsets(job, byRow, cachedRows) }
          : undefined;
      const search = { ...gram, count, scales, minSupport, known };

      const cells = (count * (count - 1)) / 2;
      const preferredBytes = Math.max(MIN_BATCH_BYTES, (4 * cells * targetIds.length) / BATCHES);
      const bytes = Math.min(preferredBytes, MAX_BATCH_BYTES, job.heap.available / 4);
      const batch = Math.min(targetIds.length, Math.ceil(bytes / (4 * cells + 4)));
      const blocks = job.array(Float32Array, batch * cells);
      const scratch = TILE_BYTES + 4 * roundUp(count) * (roundUp(count) + 10);
      for (let first = 0; first < targetIds.length; first += batch) {
        job.reportProgress('Solving', 0.1 + (0.9 * first) / targetIds.length);
        await job.withChildScope(async (job) => {
          const slice = sliceSparse(byTarget, first, Math.min(first + batch, targetIds.length));
          const lists = await findTopProducts(job, byRow, slice, {
            ...search,
            selves: selves?.subarray(first),
          });
          await fillBlocks(job, blocks, gram, lists);
          for (const [k, solution] of solutions.entries()) {
            await job.run(
              'solveBlocks',
              { count: slice.rows, work: slice.rows * (count + 20) ** 3, scratch },
              ...[indices, solution, outRows.subarray(first), inputIds],
              ...[blocks, lists.indices, lists.sizes, count, lists.scores, scales, diagonal, ridges[k]],
            );
          }
        });
      }
    });

    const results: Sparse[] = [];
    for (const solution of solutions) {
      const weights = await transposeLists(job, targetIds.length, inputs, indices, solution);
      results.push({ ...(results[0] ?? weights), columns: targets, values: weights.values });
      job.release([solution, results.length > 1 && [weights.rowOffsets, weights.indices]]);
    }
    if (only) results[0].indices.forEach((position, entry, array) => (array[entry] = targetIds[position]));
    return results;
  });
}
