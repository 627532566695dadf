/**
 * Cluster-robust standard errors and paired t-tests. A reported metric is a mean over folds of means over rows, so its
 * error is a sum of one influence for each cluster (a user or a session), and clusters are independent. The influences
 * of a difference are the differences of the influences, whether or not both sides tested the same users. With one fold
 * and the same users, this is the ordinary paired t-test.
 */
import type { ByMetric, Difference, ListsEvaluation, PerUserResults } from '../types/evaluation.ts';
import { computeCriticalValue, computePValue } from './student-t.ts';

const SIGNIFICANCE_LEVEL = 0.05;
const NON_METRIC_COLUMNS = ['user', 'fold', 'historyLength', 'tested', 'rated'];

type MetricName = keyof ByMetric<unknown>;

/** Returns each row's cluster index. `indexByUser` gains the users that it lacks. */
function assignClusters({ user: users }: PerUserResults, indexByUser: Map<string, number>): Uint32Array {
  const clusters = new Uint32Array(users.length);
  for (let row = 0; row < users.length; row++) {
    let index = indexByUser.get(users[row]);
    if (index === undefined) indexByUser.set(users[row], (index = indexByUser.size));
    clusters[row] = index;
  }
  return clusters;
}

/** The weights of a table's rows and clusters, which all of its ranking metrics or all of its rating errors share. */
class SampleDesign {
  /** The number of equally weighted clusters that are as informative as these (Kish). */
  readonly effectiveCount: number;
  /** `isSingleCluster` folds cannot show their own variance. */
  private readonly folds: { start: number; end: number; isSingleCluster: boolean }[] = [];
  /** Each row's weight in its fold's mean. */
  private readonly weights: Float64Array;
  /** The weights divided by √(1 − their cluster's weight), which removes the variance's small-sample bias (CR2). */
  private readonly adjustedWeights: Float64Array;

  /** The rows of a fold are adjacent. A row is weighted by its entry in `counts`. */
  constructor(
    { fold }: PerUserResults,
    counts: ArrayLike<number>,
    private readonly clusters: Uint32Array,
    private readonly clusterCount: number,
  ) {
    const weights = (this.weights = new Float64Array(clusters.length));
    this.adjustedWeights = new Float64Array(clusters.length);
    const clusterWeights = new Float64Array(clusterCount);
    for (let start = 0, end = 0; start < clusters.length; start = end) {
      const clusterCounts = new Float64Array(clusterCount);
      let [total, isSingleCluster] = [0, false];
      for (; end < clusters.length && fold[end] === fold[start]; end++) {
        clusterCounts[clusters[end]] += counts[end];
        total += counts[end];
      }
      for (let row = start; row < end && total > 0; row++) {
        const remainder = 1 - clusterCounts[clusters[row]] / total;
        isSingleCluster ||= remainder === 0;
        weights[row] = counts[row] / total;
        this.adjustedWeights[row] = weights[row] / Math.sqrt(remainder || 1);
        clusterWeights[clusters[row]] += weights[row];
      }
      this.folds.push({ start, end, isSingleCluster });
    }
    this.effectiveCount = (this.folds.length / computeNorm(clusterWeights)) ** 2;
  }

  /** Returns each cluster's influence on the reported mean of `values`, or on their root mean square. */
  computeInfluences(values: ArrayLike<number>, isRootMeanSquare = false): Float64Array {
    const { folds, weights, adjustedWeights, clusters } = this;
    const terms = isRootMeanSquare ? Float64Array.from(values, (value) => value ** 2) : values;
    const means = folds.map(({ start, end }) => {
      let mean = 0;
      for (let row = start; row < end; row++) if (weights[row] > 0) mean += weights[row] * terms[row];
      return mean;
    });
    const overallMean = means.reduce((sum, mean) => sum + mean) / means.length;
    const influences = new Float64Array(this.clusterCount);
    for (const [index, { start, end, isSingleCluster }] of folds.entries()) {
      const center = isSingleCluster ? overallMean : means[index];
      // The delta method: the derivative of the square root.
      const scale = (isRootMeanSquare && center > 0 ? 0.5 / Math.sqrt(center) : 1) / folds.length;
      for (let row = start; row < end; row++)
        if (weights[row] > 0)
          influences[clusters[row]] += scale * adjustedWeights[row] * (terms[row] - center);
    }
    return influences;
  }
}

function computeNorm(values: Float64Array): number {
  let squareSum = 0;
  for (let index = 0; index < values.length; index++) squareSum += values[index] ** 2;
  return Math.sqrt(squareSum);
}

/** Returns a design for each table over their common clusters. Lists count equally, and rating errors by the rating. */
function createDesigns(
  tables: PerUserResults[],
  clusters: Uint32Array[],
  clusterCount: number,
  isRating: boolean,
): SampleDesign[] {
  return tables.map((table, index) => {
    const counts = isRating ? table.rated! : table.tested.map(Math.sign);
    return new SampleDesign(table, counts, clusters[index], clusterCount);
  });
}

/** The standard errors of the reported recall and NDCG. */
export function computeStandardErrors(table: PerUserResults): { recallError: number; ndcgError: number } {
  const indexByUser = new Map<string, number>();
  const [design] = createDesigns([table], [assignClusters(table, indexByUser)], indexByUser.size, false);
  return {
    recallError: computeNorm(design.computeInfluences(table.recall)),
    ndcgError: computeNorm(design.computeInfluences(table.ndcg)),
  };
}

/** Returns the t-test of a `mean` and its `standardError`, estimated from `clusterCount` clusters. */
function createTTest(clusterCount: number): (mean: number, standardError: number) => Difference {
  const createUnbounded = (mean: number, pValue: number): Difference => ({
    mean,
    low: -Infinity,
    high: Infinity,
    pValue,
  });
  if (clusterCount < 1.5) return (mean) => createUnbounded(mean, 1);
  const criticalValue = computeCriticalValue(SIGNIFICANCE_LEVEL, clusterCount - 1);
  return (mean, standardError) => {
    if (standardError > 1e-12) {
      const [margin, pValue] = [
        criticalValue * standardError,
        computePValue(mean / standardError, clusterCount - 1),
      ];
      return { mean, low: mean - margin, high: mean + margin, pValue };
    }
    if (Math.abs(mean) <= 1e-12) return { mean, low: Math.min(0, mean), high: Math.max(0, mean), pValue: 1 };
    // Every cluster has the same nonzero difference, so t is undefined, and the sign test applies.
    const pValue = 2 ** (1 - Math.round(clusterCount));
    return pValue < SIGNIFICANCE_LEVEL
      ? { mean, low: mean, high: mean, pValue }
      : createUnbounded(mean, pValue);
  };
}

function getReportedMetric(result: ListsEvaluation, name: string): number {
  const [metric, cutoff] = name.split('@');
  return ((cutoff ? result.cutoffs![Number(cutoff)] : result) as unknown as Record<string, number>)[metric];
}

/** Returns `result` − `baseline` for each metric that the `perUser` tables of both have. */
export function computePairedDifferences(
  result: ListsEvaluation,
  baseline: ListsEvaluation,
): ByMetric<Difference> {
  const tables = [result.perUser!, baseline.perUser!];
  const indexByUser = new Map<string, number>();
  const clusters = tables.map((table) => assignClusters(table, indexByUser));
  const metrics = Object.keys(tables[0]).filter(
    (name) => name in tables[1] && !NON_METRIC_COLUMNS.includes(name),
  );
  const entries = [false, true].flatMap((isRating) => {
    const names = metrics.filter((name) => isRating === (name === 'rmse' || name === 'mae')) as MetricName[];
    if (names.length === 0) return [];
    const designs = createDesigns(tables, clusters, indexByUser.size, isRating);
    const runTTest = createTTest(Math.min(...designs.map(({ effectiveCount }) => effectiveCount)));
    return names.map((name) => {
      const [influences, subtracted] = designs.map((design, index) =>
        design.computeInfluences(tables[index][name]!, name === 'rmse'),
      );
      for (let cluster = 0; cluster < influences.length; cluster++)
        influences[cluster] -= subtracted[cluster];
      const mean = getReportedMetric(result, name) - getReportedMetric(baseline, name);
      return [name, runTTest(mean, computeNorm(influences))];
    });
  });
  return Object.fromEntries(entries) as ByMetric<Difference>;
}

/** Returns a note if the two results have different test sets, as a candidate's own `minRating` or `includeSeen` causes. */
export const describeTestSetMismatch = (result: ListsEvaluation, baseline: ListsEvaluation): string[] =>
  result.tested === baseline.tested && result.testedUsers === baseline.testedUsers
    ? []
    : [
        `A candidate was tested on ${result.tested} ratings of ${result.testedUsers} users, and the first candidate on ${baseline.tested} of ${baseline.testedUsers}, so their difference also reflects the test sets.`,
      ];
