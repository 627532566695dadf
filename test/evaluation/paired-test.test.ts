import { describe, expect, test } from 'vitest';
import { computeCriticalValue, computePValue } from '../../src/evaluation/student-t.ts';
import { compare, computeDifference, readRatings } from '../../src/index.ts';
import '../support/single-thread.ts';
import { createTestRandom } from '../support/job.ts';
import { computeMean, simulateLog } from './support.ts';

describe("Student's t distribution", () => {
  // The expected values are SciPy's.
  test.each([
    [0.5, 1, 0.7048327646991335],
    [1.5, 0.6, 0.4708776303674208],
    [2, 2.5, 0.1573914957579659],
    [0.01, 7, 0.9923003176436217],
    [-12, 30, 5.580185415199261e-13],
    [4, 609, 7.113200853664228e-5],
    [30, 5000, 5.691658117861631e-182],
    [1.96, 1e6, 0.04999606758526985],
    [0, 3, 1],
  ])('t = %d with %d degrees of freedom has the p-value %d', (t, degreesOfFreedom, expected) => {
    expect(computePValue(t, degreesOfFreedom) / expected).toBeCloseTo(1, 7);
  });

  test.each([
    [1, 12.706204736174694],
    [4, 2.7764451051977934],
    [30, 2.0422724563012378],
    [1e5, 1.9599877075346095],
  ])('%d degrees of freedom have the critical value %d', (degreesOfFreedom, expected) => {
    expect(computeCriticalValue(0.05, degreesOfFreedom)).toBeCloseTo(expected, 7);
  });
});

/** A result with one metric. `rows` are `{ user, fold, value, rated }`, sorted by fold. */
function createResult(rows, metric = 'ndcg') {
  const getColumn = (getCell) => new Float64Array(rows.map(getCell));
  const power = metric === 'rmse' ? 2 : 1;
  const folds = [];
  for (const { fold = 0, value, rated = 1 } of rows) {
    folds[fold] ??= { sum: 0, count: 0 };
    folds[fold].sum += rated * value ** power;
    folds[fold].count += rated;
  }
  const perUser = {
    user: rows.map(({ user }) => String(user)),
    fold: getColumn(({ fold = 0 }) => fold),
    tested: getColumn(() => 1),
    rated: getColumn(({ rated = 1 }) => rated),
    [metric]: getColumn(({ value }) => value),
  };
  const mean = computeMean(folds.map(({ sum, count }) => (sum / count) ** (1 / power)));
  return { [metric]: mean, curve: { recall: [] }, perUser };
}

const subtractRows = (rows, baselineRows, metric = 'ndcg') =>
  computeDifference(createResult(rows, metric), createResult(baselineRows, metric))[metric];
const toRows = (values, fold = 0) => values.map((value, user) => ({ user, fold, value }));

describe('a paired difference', () => {
  const [scores, baselineScores] = [
    [0.9, 0.1, 0.5, 0, 0.75, 0.3, 1],
    [0.6, 0.2, 0.1, 0, 0.5, 0.35, 0.4],
  ];
  // From SciPy's ttest_rel.
  const expected = {
    mean: expect.closeTo(0.2, 10),
    low: expect.closeTo(-0.04028197378763679, 10),
    high: expect.closeTo(0.4402819737876368, 10),
    pValue: expect.closeTo(0.08784486879470173, 10),
  };

  test('is the paired t-test on one fold, in any row order', () => {
    expect(subtractRows(toRows(scores), toRows(baselineScores).toReversed())).toEqual(expected);
  });

  test("gains no evidence from copies of a user's row, in one fold or in several", () => {
    for (const folds of [
      [0, 0, 0],
      [0, 1, 2],
    ]) {
      const repeatRows = (values) => folds.flatMap((fold) => toRows(values, fold));
      expect(subtractRows(repeatRows(scores), repeatRows(baselineScores))).toEqual(expected);
    }
  });

  test('is zero for identical results', () => {
    expect(subtractRows(toRows(scores), toRows(scores))).toEqual({ mean: 0, low: 0, high: 0, pValue: 1 });
  });

  test('is unbounded if either side tested one user', () => {
    const unbounded = { low: -Infinity, high: Infinity, pValue: 1 };
    expect(subtractRows(toRows([1]), toRows([0.25]))).toEqual({ mean: 0.75, ...unbounded });
    expect(subtractRows(toRows([1]), toRows(scores))).toMatchObject(unbounded);
    expect(
      subtractRows([...toRows([1]), ...toRows([0.5], 1)], [...toRows([0]), ...toRows([0], 1)]),
    ).toMatchObject(unbounded);
  });

  test('uses the sign test if all users have the same difference', () => {
    const subtractConstant = (count) =>
      subtractRows(toRows(Array(count).fill(1)), toRows(Array(count).fill(0)));
    expect(subtractConstant(2)).toEqual({ mean: 1, low: -Infinity, high: Infinity, pValue: 0.5 });
    expect(subtractConstant(11)).toEqual({ mean: 1, low: 1, high: 1, pValue: 2 ** -10 });
  });

  test('needs per-user results with the same count', () => {
    const result = createResult(toRows(scores));
    expect(() => computeDifference(result, { ...result, perUser: undefined })).toThrow('perUser: true');
    expect(() => computeDifference(result, { ...result, curve: { recall: [1] } })).toThrow(
      'same count, not 0 and 1',
    );
  });
});

/**
 * Simulates the rows of two methods. A score is mostly 0 with a long right tail, and depends on the user, on how well
 * the method suits the user, and on chance. Its mean is `gain` / 12 for the first method, and 1 / 12 for the second.
 */
function simulateScores(random, { userCount, getFolds = () => [0], testedFraction = 1, metric }, gain) {
  const tables = [[], []];
  for (let user = 0; user < userCount; user++) {
    const [level, folds, rated] = [random(), getFolds(random), metric ? Math.ceil(30 * random() ** 3) : 1];
    for (const [index, rows] of tables.entries()) {
      if (random() > testedFraction) continue;
      const affinity = random();
      for (const fold of folds) {
        const score = random() < affinity ? level * random() ** 2 : 0;
        rows.push({
          user,
          fold,
          rated,
          value: (index === 0 ? gain : 1) * (metric ? Math.sqrt(score) : score),
        });
      }
    }
  }
  return tables.map((rows) => rows.sort((a, b) => a.fold - b.fold));
}

const TRIAL_COUNT = 2000;

/** The fractions of trials with p < 0.05, and with an interval that holds the true difference. */
function measureRates(scenario, gain, transformRows = (rows) => rows) {
  const random = createTestRandom(1);
  const trueDifference = (gain - 1) * (scenario.metric ? Math.sqrt(1 / 12) : 1 / 12);
  const differences = Array.from({ length: TRIAL_COUNT }, () =>
    subtractRows(...simulateScores(random, scenario, gain).map(transformRows), scenario.metric),
  );
  const rates = {
    rejection: computeMean(differences.map(({ pValue }) => Number(pValue < 0.05))),
    coverage: computeMean(
      differences.map(({ low, high }) => Number(low <= trueDifference && trueDifference <= high)),
    ),
  };
  return rates;
}

const SESSIONS = {
  name: 'sessions of 1 to 40 prefixes',
  userCount: 100,
  getFolds: (random) => Array(Math.ceil(40 * random() ** 6)).fill(0),
};

describe('on simulated scores', { tags: ['slow'] }, () => {
  // A rate of 5% in 2,000 trials has a standard error of 0.5 points.
  describe.each([
    { name: 'one split', userCount: 100 },
    {
      name: 'users in several of five folds',
      userCount: 60,
      getFolds: (random) => [0, 1, 2, 3, 4].filter(() => random() < 0.7),
    },
    SESSIONS,
    { name: 'partly different users', userCount: 150, testedFraction: 0.7 },
    { name: 'rating error', userCount: 150, getFolds: () => [0, 1], metric: 'rmse' },
  ])('$name', (scenario) => {
    test('about 5% of the p-values of equal methods are under 0.05', () => {
      const { rejection, coverage } = measureRates(scenario, 1);
      expect(rejection).toBeGreaterThan(0.03);
      expect(rejection).toBeLessThan(0.065);
      expect(coverage).toBeCloseTo(1 - rejection, 10);
    });

    test('about 95% of the intervals hold a nonzero difference', () => {
      const { coverage } = measureRates(scenario, 1.3);
      expect(coverage).toBeGreaterThan(0.935);
      expect(coverage).toBeLessThan(0.97);
    });
  });

  test('treating prefixes as independent would reject far too often', () => {
    const splitClusters = (rows) => rows.map((row, user) => ({ ...row, user }));
    expect(measureRates(SESSIONS, 1, splitClusters).rejection).toBeGreaterThan(0.15);
  });
});

describe('one method under two seeds', { tags: ['slow'] }, () => {
  const LOGS = {
    // Every model is equally good on these, so any significant difference is a false positive.
    'uniformly random items': (seed) => {
      const random = createTestRandom(seed);
      return Array.from({ length: 640 }, (_, row) => ({ user: row % 80, item: Math.floor(40 * random()) }));
    },
    // Here a seed can also give a slightly better model, which the test does not tell from a better method.
    'three tastes': (seed) => simulateLog({ users: 80, items: 40, events: 8, seed }),
  };

  test.each([
    ['uniformly random items', { split: 'holdout', testShare: 0.3 }],
    ['uniformly random items', { folds: 3 }],
    ['three tastes', { split: 'holdout', testShare: 0.3 }],
  ])('differs significantly in about 1 of 20 comparisons: %s, %j', async (name, split) => {
    const differences = [];
    for (let trial = 0; trial < 400; trial++) {
      const ratings = await readRatings(LOGS[name](trial));
      const candidates = [1, 2].map((offset) => ({
        method: 'wrmf',
        rank: 8,
        iterations: 3,
        seed: 2 * trial + offset,
      }));
      const [, { difference }] = await compare(ratings, candidates, { ...split, count: 5, seed: trial });
      differences.push(difference.ndcg);
      await ratings.dispose();
    }
    expect(differences.every(({ low, high }) => low < high)).toBe(true);
    const rejection = computeMean(differences.map(({ pValue }) => Number(pValue < 0.05)));
    const coverage = computeMean(differences.map(({ low, high }) => Number(low <= 0 && 0 <= high)));
    // A rate of 5% in 400 trials has a standard error of 1.1 points.
    expect(rejection).toBeGreaterThan(0.017);
    expect(rejection).toBeLessThan(0.083);
    expect(coverage).toBeCloseTo(1 - rejection, 10);
  });
});
