import { expect, test } from 'vitest';
import { tabulateDense } from '../../src/linalg/dense64.ts';
import { createFusedSum } from '../../src/linalg/scores/fused-sum.ts';
import { getProductSplit } from '../../src/linalg/scores/recipe.ts';
import {
  boostScores,
  createProductScores,
  scaleScores,
  selectTopK,
  selectTopKExcluding,
  sumScores,
} from '../../src/linalg/scores/scores.ts';
import { VectorIndex } from '../../src/linalg/scores/vector-index.ts';
import {
  checkForShapes,
  computeDot,
  createGrid,
  createRandomDense,
  gridToSparse,
  multiplyGrids,
  toGrid,
  transposeGrid,
} from '../support/job.ts';
import { createRandomMix, createRandomProduct, recordKernels, serializeTopK, toOpaque } from './support.ts';

const sortByScore = (scores) => [...scores.keys()].sort((a, b) => scores[b] - scores[a] || a - b);

test.each(['fused', 'stored'])('top k from %s scores, with ties, exclusions and short lists', (path) =>
  checkForShapes(
    { rows: [1, 22], items: [1, 300], rank: [1, 9], count: [1, 130] },
    async (job, random, { rows, items, rank, count }) => {
      // Small integers: exact in float32, full of ties, and of very different norms.
      const drawInteger = (max) => Math.round(max * (2 * random() - 1));
      const users = tabulateDense(job, rows, rank, () => drawInteger(2));
      const vectors = tabulateDense(job, items, rank, (i) => drawInteger(i % 9 === 0 ? 20 : 2));
      const seen = createGrid(rows, items, () => Number(random() < 0.3));
      const blocked = job.copy(
        Uint8Array,
        Array.from({ length: items }, () => Number(random() < 0.2)),
      );
      const scores = createProductScores(users, new VectorIndex(job, items, () => vectors));
      const top = await selectTopK(job, path === 'fused' ? scores : toOpaque(scores), count, {
        excluded: gridToSparse(job, seen),
        blocked,
      });

      for (const [row, rowScores] of multiplyGrids(toGrid(users), transposeGrid(toGrid(vectors))).entries()) {
        const best = sortByScore(rowScores).filter((item) => !seen[row][item] && !blocked[item]);
        const expected = Array.from({ length: count }, (_, position) => best[position] ?? -1);
        expect([...top.indices.subarray(row * count, (row + 1) * count)]).toEqual(expected);
        expect([...top.scores.subarray(row * count, (row + 1) * count)]).toEqual(
          expected.map((item) => rowScores[item] || 0),
        );
      }
    },
    100,
  ),
);

test('a blend with a long product gives the same lists, bit for bit, as scoring everything', () =>
  checkForShapes(
    { rows: [1, 20], items: [1, 2300], rank: [48, 90], count: [1, 130], variant: [0, 3] },
    async (job, random, { rows, items, rank, count, variant }) => {
      const users = createRandomDense(job, random, rows, rank);
      // Items come in equal pairs, which tie, and of very different norms.
      const distinct = createGrid(items, rank, (i) => (i % 7 ? 0.1 : 2) * (2 * random() - 1));
      const vectors = tabulateDense(job, items, rank, (i, k) => distinct[i >> 1][k]);
      const stored = tabulateDense(job, items, 2, (i) => (i % 10 < 2 ? 9 * distinct[i >> 1][0] : 0));
      const [long, short] = [
        createProductScores(users, new VectorIndex(job, items, () => vectors)),
        createProductScores(
          createRandomDense(job, random, rows, 2),
          new VectorIndex(job, items, () => stored),
        ),
      ];
      const factors = job.copy(
        Float32Array,
        distinct.map((_, i) => (i >> 1) % 3),
      );
      const blend = sumScores([long, short], [0.7, 1.3]);
      const scaled = scaleScores(job, blend, factors);
      const scores = [blend, scaled, sumScores([short, scaled], [-1, 2]), scaleScores(job, scaled, factors)][
        variant
      ];
      const exclusions = {
        excluded: gridToSparse(
          job,
          createGrid(rows, items, () => Number(random() < 0.2)),
        ),
        blocked: job.copy(
          Uint8Array,
          distinct.map(() => Number(random() < 0.2)),
        ),
      };
      const top = await selectTopK(job, scores, count, exclusions);
      const expected = await selectTopK(job, toOpaque(scores), count, exclusions);
      expect(getProductSplit(scores).product.queries).toBe(users);
      expect([top.indices.join(), top.scores.join()]).toEqual([
        expected.indices.join(),
        expected.scores.join(),
      ]);

      const item = top.indices[0];
      if (item < 0) return;
      const [a, b] = [long, short].map((term, k) =>
        computeDot(toGrid(getProductSplit(term).product.queries)[0], toGrid([vectors, stored][k])[item]),
      );
      const [sum, factor] = [0.7 * a + 1.3 * b, factors[item]];
      expect(top.scores[0]).toBeCloseTo(
        [sum, factor * sum, 2 * factor * sum - b, factor ** 2 * sum][variant],
        2,
      );
    },
  ));

test('products of very different magnitudes fuse into one that ranks as their sum does', () =>
  checkForShapes(
    { rows: [1, 20], items: [1, 400], rank: [1, 70], onlyProducts: [0, 1] },
    async (job, random, { rows, items, rank, onlyProducts }) => {
      const users = [rank, 1, 3].map((columns) => createRandomDense(job, random, rows, columns));
      const vectors = [rank, 1, 3].map((columns, k) =>
        tabulateDense(job, items, columns, () => (k === 1 ? 1e5 : 1) * random()),
      );
      const terms = users.map((queries, k) =>
        createProductScores(queries, new VectorIndex(job, items, () => vectors[k])),
      );
      if (!onlyProducts) terms[2] = toOpaque(terms[2]);
      const weights = Float32Array.of(0.7, 1e-5, 2);
      const fused = await createFusedSum(job, weights)(job, terms);
      expect(getProductSplit(fused)?.product.queries.columns ?? Infinity).toBeGreaterThan(rank);
      const top = await selectTopK(job, fused, 1);
      const grids = users.map((queries, k) =>
        multiplyGrids(toGrid(queries), transposeGrid(toGrid(vectors[k]))),
      );
      for (let row = 0; row < rows; row++) {
        const sums = grids[0][row].map((_, item) =>
          computeDot(
            [...weights],
            grids.map((grid) => grid[row][item]),
          ),
        );
        expect(top.scores[row]).toBeCloseTo(Math.max(...sums), 3);
        expect(top.scores[row]).toBeCloseTo(sums[top.indices[row]], 3);
      }
    },
  ));

test('selectTopKExcluding leaves the batch unchanged', () =>
  checkForShapes({ rows: [1, 9], items: [1, 70] }, async (job, random, { rows, items }) => {
    const scores = createRandomDense(job, random, rows, items);
    const [before, seen] = [toGrid(scores), createGrid(rows, items + 5, () => Number(random() < 0.3))];
    const top = await selectTopKExcluding(job, scores, gridToSparse(job, seen), 1);
    expect([...top.indices]).toEqual(
      before.map((rowScores, row) => sortByScore(rowScores).find((item) => !seen[row][item]) ?? -1),
    );
    expect(toGrid(scores)).toEqual(before);
  }));

test('rankEntries gives the rank of each entry in its row', () =>
  checkForShapes({ rows: [1, 9], items: [1, 70] }, async (job, random, { rows, items }) => {
    const scores = tabulateDense(job, rows, items, () => Math.floor(6 * random()) - 3);
    const cells = createGrid(rows, items, () => Number(random() < 0.3));
    const { rowOffsets, indices } = gridToSparse(job, cells);
    const ranks = job.array(Int32Array, indices.length);
    await job.run(
      'rankEntries',
      { count: rows, work: 1 },
      ranks,
      rowOffsets,
      indices,
      scores.data,
      scores.stride,
      items,
    );
    const expected = toGrid(scores).flatMap((rowScores, row) =>
      cells[row].flatMap((cell, item) => (cell ? [sortByScore(rowScores).indexOf(item)] : [])),
    );
    expect([...ranks]).toEqual(expected);
  }));

test.each([
  ['product', 'topProducts'],
  ['sum', 'topSums'],
  ['scaled sum', 'topSums'],
  ['mix', 'topSums'],
])('a boosted %s is selected by %s, bit for bit as from all scores', (kind, kernel) =>
  checkForShapes(
    { rows: [1, 20], items: [1, 900], rank: [96, 110], count: [1, 130], boostRange: [0, 3] },
    async (job, random, { rows, items, rank, count, boostRange }) => {
      const product = createRandomProduct(job, random, rows, items, kind === 'product' ? rank - 95 : rank);
      const sum = sumScores([product, createRandomProduct(job, random, rows, items, 2)], [0.7, 1.3]);
      const scaled = scaleScores(job, sum, job.copy(Float32Array, Array.from({ length: items }, random)));
      const operand =
        { product, sum, 'scaled sum': scaled }[kind] ?? (await createRandomMix(job, random, scaled, 9));
      const { columns } = operand;
      const drawFactor = () => (random() < 0.1 ? 10 ** (boostRange * (2 * random() - 1)) : 1);
      const scores = boostScores(job, operand, Float32Array.from({ length: columns }, drawFactor));
      const exclusions = {
        excluded: gridToSparse(
          job,
          createGrid(rows, columns, () => Number(random() < 0.2)),
        ),
        blocked: job.copy(
          Uint8Array,
          Array.from({ length: columns }, () => Number(random() < 0.2)),
        ),
      };
      const [actual, kernels] = await recordKernels(() => selectTopK(job, scores, count, exclusions));
      const [expected, generalKernels] = await recordKernels(() =>
        selectTopK(job, toOpaque(scores), count, exclusions),
      );
      expect(serializeTopK(actual)).toEqual(serializeTopK(expected));
      expect(kernels).toContain(kernel);
      expect(kernels).not.toContain('addBoosted');
      expect(generalKernels).toContain('addBoosted');
    },
    25,
  ),
);
