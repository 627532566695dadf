import { expect, test } from 'vitest';
import { createDense, roundUp } from '../../src/linalg/matrix.ts';
import { mixScores } from '../../src/linalg/scores/mix.ts';
import { getProductSplit } from '../../src/linalg/scores/recipe.ts';
import { scaleScores, selectTopK, sumScores } from '../../src/linalg/scores/scores.ts';
import { defineMix } from '../../src/models/content/mix.ts';
import { MIX_DEFAULTS } from '../../src/models/content-mix.ts';
import { createRandomProduct, serializeTopK, toOpaque } from '../linalg/support.ts';
import { checkForShapes, computeMaxError, createGrid, gridToSparse, toGrid } from '../support/job.ts';

test('a long product that is mixed with content ranks by its bounds as it does in full', () =>
  checkForShapes(
    {
      rows: [1, 20],
      trainedCount: [1, 600],
      newCount: [0, 40],
      rank: [96, 130],
      count: [1, 30],
      variant: [0, 2],
      isCosine: [0, 1],
    },
    async (job, random, { rows, trainedCount, newCount, rank, count, variant, isCosine }) => {
      const items = trainedCount + newCount;
      const long = createRandomProduct(job, random, rows, trainedCount, rank);
      const blend = sumScores([long, createRandomProduct(job, random, rows, trainedCount, 2)], [0.5, 3]);
      const scales = job.copy(Float32Array, Array.from({ length: trainedCount }, random));
      const learned = [long, blend, scaleScores(job, blend, scales)][variant];
      // Some trained items are fully cold, and so are some histories.
      const coldness = job.array(Float32Array, roundUp(items));
      for (let item = 0; item < items; item++)
        coldness[item] = item >= trainedCount || item % 4 === 0 ? 1 : random();
      const history = gridToSparse(
        job,
        createGrid(rows, items, (row, item) => Number(random() < 0.05 && (row % 3 || item % 4 === 0))),
      );
      const inputs = {
        content: createRandomProduct(job, random, rows, items, 3),
        history,
        coldness,
        isCosine,
      };
      const bounded = await mixScores(job, defineMix(MIX_DEFAULTS, { ...inputs, learned }));
      const general = await mixScores(
        job,
        defineMix(MIX_DEFAULTS, { ...inputs, learned: toOpaque(learned) }),
      );
      expect([bounded, general].map(getProductSplit).map(Boolean)).toEqual([true, false]);

      const [actual, expected] = [createDense(job, rows, items), createDense(job, rows, items)];
      await bounded.addTo(job, actual, 0, 1);
      await general.addTo(job, expected, 0, 1);
      const magnitude = Math.max(1, ...expected.data.map(Math.abs));
      expect(computeMaxError(toGrid(actual), toGrid(expected))).toBeLessThan(1e-5 * magnitude);

      const blocked = job.copy(
        Uint8Array,
        Array.from({ length: items }, () => Number(random() < 0.2)),
      );
      const selectLists = async (scores) =>
        serializeTopK(await selectTopK(job, scores, count, { excluded: history, blocked }));
      expect(await selectLists(bounded)).toEqual(await selectLists(toOpaque(bounded)));
    },
  ));
