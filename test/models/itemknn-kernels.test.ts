import { expect, test } from 'vitest';
import { transpose } from '../../src/linalg/transpose.ts';
import { fit } from '../../src/models/itemknn/fit.ts';
import { computeScoreGrid, openTestScorer, sumNumbers } from '../support/fitting.ts';
import { computeMaxError, transposeGrid, checkForShapes, createGrid, gridToSparse } from '../support/job.ts';

const computeWeightGrid = (job, fitted, items) => {
  const scorer = openTestScorer(job, fitted, items);
  return computeScoreGrid(
    job,
    { computeScores: (job) => scorer.computeItemSimilarities(job, 0, items) },
    undefined,
  );
};

test('each item keeps its largest damped counts of neighbors', () =>
  checkForShapes(
    { users: [1, 30], items: [2, 40], neighbors: [1, 45] },
    async (job, random, { users, items, neighbors }) => {
      const cells = createGrid(users, items, () => Number(random() < 0.3));
      const byUser = gridToSparse(job, cells);
      const matrix = { kind: 'events', byUser, byItem: await transpose(job, byUser) };
      const options = { neighbors, userDamping: 0.7, sourceDamping: 1, targetDamping: 0.4 };
      const { fitted } = await fit(job, { matrix }, options, { seed: 1 });

      const counts = createGrid(items, items, (i, j) =>
        sumNumbers(cells.filter((row) => i !== j && row[i] && row[j]).map((row) => sumNumbers(row) ** -0.7)),
      );
      const raterCounts = transposeGrid(cells).map((column) => column.filter(Boolean).length + 3);
      const expected = createGrid(
        items,
        items,
        (i, j) => (counts[i][j] / raterCounts[i]) * raterCounts[j] ** -0.4,
      );
      const actual = await computeWeightGrid(job, fitted, items);
      const keepLargest = (row) =>
        row.toSorted((a, b) => b - a).map((value, rank) => (rank < neighbors ? value : 0));
      expect(
        computeMaxError(
          actual.map((row) => row.toSorted((a, b) => b - a)),
          expected.map(keepLargest),
        ),
      ).toBeLessThan(1e-5);
      expect(
        computeMaxError(
          actual,
          createGrid(items, items, (i, j) => actual[i][j] && expected[i][j]),
        ),
      ).toBeLessThan(1e-5);
    },
  ));
