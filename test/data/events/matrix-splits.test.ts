import { expect, test } from 'vitest';
import { splitByTime, splitRandomly } from '../../../src/data/events/split.ts';
import { decodeMatrix, selectPositiveEntries } from '../../../src/data/matrix-entries.ts';
import { transpose } from '../../../src/linalg/transpose.ts';
import { checkForShapes, createGrid, gridToSparse } from '../../support/job.ts';

test.each(['coded', 'float32'])('subsets and splits of a matrix with %s values', (coding) =>
  checkForShapes(
    { rows: [1, 40], items: [1, 40] },
    async (job, random, { rows, items }) => {
      const cells = createGrid(rows, items, (i, j) =>
        i + j === 0 || random() < 0.5 ? 1 + Math.floor(5 * random()) : 0,
      );
      const { values: data, ...byUser } = gridToSparse(job, cells, true);
      const values =
        coding === 'float32'
          ? { data }
          : {
              data: job.copy(
                Uint8Array,
                data.map((value) => value - 1),
              ),
              levels: Float64Array.of(1, 2, 3, 4, 5),
            };
      const matrix = {
        kind: 'ratings',
        byUser,
        byItem: await transpose(job, byUser),
        values,
        times: Uint32Array.from(data, (value) => 100 * value),
      };
      const decodeCells = async (subset) => {
        const { rowOffsets, indices, values } = await decodeMatrix(job, subset);
        expect([...subset.times]).toEqual([...values].map((value) => 100 * value));
        expect(subset.byItem.indices.length).toBe(indices.length);
        return createGrid(
          rows,
          items,
          (i, j) =>
            values[rowOffsets[i] + indices.subarray(rowOffsets[i], rowOffsets[i + 1]).indexOf(j)] *
              Number(indices.subarray(rowOffsets[i], rowOffsets[i + 1]).includes(j)) || 0,
        );
      };
      const sumGrids = (grids) =>
        createGrid(rows, items, (i, j) => grids.reduce((total, subset) => total + subset[i][j], 0));

      expect(await decodeCells(await selectPositiveEntries(job, matrix, 3))).toEqual(
        createGrid(rows, items, (i, j) => (cells[i][j] >= 3 ? cells[i][j] : 0)),
      );
      const tests = [];
      for (const fold of [0, 1, 2]) {
        const { train, test } = await splitRandomly(job, { matrix }, fold / 3, (fold + 1) / 3, 1, 0);
        tests.push(await decodeCells(test));
        expect(sumGrids([await decodeCells(train.matrix), tests[fold]])).toEqual(cells);
      }
      expect(sumGrids(tests)).toEqual(cells);
      const { train, test } = await splitByTime(job, { matrix }, { testFraction: 0.3 });
      expect(sumGrids([await decodeCells(train.matrix), await decodeCells(test)])).toEqual(cells);
      expect(Math.max(...train.matrix.times)).toBeLessThan(Math.min(...test.times));
      expect(test.times.length).toBeLessThanOrEqual(0.3 * data.length + 1e-9);
    },
    20,
  ),
);
