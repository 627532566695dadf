import { createCosineSimilarity } from '../../../linalg/cosine.ts';
import { combineArrays } from '../../../linalg/elementwise.ts';
import {
  createDense,
  createSparseRow,
  getRow,
  sliceRows,
  type Dense,
  type Sparse,
} from '../../../linalg/matrix.ts';
import { dotEntries } from '../../../linalg/products.ts';
import { appendColumns, copyDense, gatherRows, scaleRows, setColumn } from '../../../linalg/rows.ts';
import { solveRows } from '../../../linalg/solve-rows.ts';
import type { Job } from '../../../runtime/job.ts';
import { lazy } from '../../../runtime/lazy.ts';
import type { OpenedScorer } from '../../contract.ts';
import type { CreateInspector, Inspector } from '../../inspection.ts';
import { buildFoldInProblem, type FoldInProblem, type LinearRatingsModel } from './linear-scorer.ts';
import { centerFactors, computeItemBiases, standardizeHistory } from './scorer.ts';
import type { FoldIn, RatingModel, SparseRatings } from './scorer.ts';

/** Maps each affinity x to (rating − origin) ÷ unit, in place. */
type ApplyLink<UserParameters> = (
  job: Job,
  x: Float32Array,
  pairs: Sparse,
  users: UserParameters,
) => Promise<void>;

/** `explainAffinity` gives the contribution of each standardized rating to the affinity x for `item`. */
export function createExplicitInspector<UserParameters extends { vectors: Dense }>(
  { fitted, context, foldIn, getUserParameters }: OpenedScorer<RatingModel> & FoldIn<UserParameters>,
  explainAffinity: (job: Job, ratings: SparseRatings, item: number) => Promise<Float32Array>,
  applyLink?: ApplyLink<UserParameters>,
): Inspector {
  const { numbers, shared, perItem, perUser } = fitted;
  const [{ low, high, origin, unit }, { basis, offsets }] = [numbers, perItem];

  /** q and o of every item, and of the cold item in the last row. */
  const getPredictionVectors = lazy(context.scope, async (job) => {
    const vectors = createDense(job, basis.rows + 1, basis.columns + 1);
    setColumn(await copyDense(job, basis, sliceRows(vectors, 0, basis.rows)), basis.columns, offsets);
    getRow(vectors, basis.rows).set(getRow(shared.coldItem, 0));
    return vectors;
  });

  return {
    async predictRatings(job, queries, pairs) {
      const users = await getUserParameters(job, queries);
      const userVectors = await appendColumns(job, users.vectors, 1);
      const x = await dotEntries(job, pairs, userVectors, await getPredictionVectors(job));
      await applyLink?.(job, x, pairs, users);
      return combineArrays(job, x, { a: unit, c: origin, low, high });
    },
    async explainScore(job, { history }, item) {
      const contributions = await explainAffinity(job, standardizeHistory(job, fitted, history), item);
      return contributions.map((contribution) => unit * contribution);
    },
    computeEmbeddings: async (job) => ({
      items: await scaleRows(job, basis, unit),
      biases: computeItemBiases(fitted, context.raterCounts),
      users: perUser?.vectors,
    }),
    computeUserSimilarities:
      perUser &&
      createCosineSimilarity(context.scope, async (job) => {
        const coldUser = await foldIn(job, createSparseRow(job, basis.rows, [], []) as SparseRatings);
        return centerFactors(job, perUser.vectors, coldUser.vectors, numbers.factorCount);
      }),
  };
}

/**
 * `solveRows` gives p = A⁻¹ Σ ((tₑ − aₑoₑ) qₑ + fₑ ÷ √n) over the n entries e of a row, where f are the
 * `implicitFactors`. Returns each entry's term of p·q for `item`.
 */
export async function explainSolve(
  job: Job,
  history: Sparse,
  problem: FoldInProblem,
  item: number,
  implicitFactors?: Dense,
): Promise<Float32Array> {
  const { basis, offsets, targets, weights } = problem;
  const direction = await gatherRows(job, basis, [item]);
  await solveRows(job, direction, history, { ...problem, offsets: undefined, target: 0 });
  const implicitDots = implicitFactors && (await dotEntries(job, history, direction, implicitFactors));
  return (await dotEntries(job, history, direction, basis)).map(
    (dot, entry, { length }) =>
      dot * (targets[entry] - (weights?.[entry] ?? 1) * offsets[history.indices[entry]]) +
      (implicitDots?.[entry] ?? 0) / Math.sqrt(length),
  );
}

export const inspectLinearRatings: CreateInspector<LinearRatingsModel, FoldIn> = (scorer) =>
  createExplicitInspector(scorer, (job, ratings, item) => {
    const problem = buildFoldInProblem(job, scorer.fitted, ratings);
    return explainSolve(job, ratings, problem, item, scorer.fitted.perItem.implicitFactors);
  });
