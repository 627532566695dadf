import { expect, test } from 'vitest';
import { runEpochs } from '../../src/linalg/pair-schedule.ts';
import { foldIn } from '../../src/models/bprmf/scorer.ts';
import { sumNumbers } from '../support/fitting.ts';
import {
  computeMaxError,
  computeDot,
  transposeGrid,
  checkForShapes,
  createGrid,
  toGrid,
  createRandomDense,
  gridToSparse,
} from '../support/job.ts';

function draw(stream, position) {
  const wrap = (value) => BigInt.asUintN(64, value);
  let bits = wrap(BigInt(stream) + (BigInt(position) + 1n) * 0x9e3779b97f4a7c15n);
  bits = wrap((bits ^ (bits >> 30n)) * 0xbf58476d1ce4e5b9n);
  bits = wrap((bits ^ (bits >> 27n)) * 0x94d049bb133111ebn);
  return bits ^ (bits >> 31n);
}

function drawLacked(stream, among, cells) {
  for (let attempt = 0; attempt < 16; attempt++) {
    const item = among[Number(((draw(stream, attempt) >> 32n) * BigInt(among.length)) >> 32n)];
    if (!cells[item]) return item;
  }
  return undefined;
}

const pushAt = (lead) => 1 / (1 + Math.exp(lead));
const minus = (a, b) => a.map((value, k) => value - b[k]);

/** Rows from empty to full. */
function randomCells(random, rows, columns) {
  const density = Array.from({ length: rows }, () => 1.4 * random() - 0.2);
  return createGrid(rows, columns, (row) => Number(random() < density[row]));
}

/** Runs one call of a pair kernel over every user, and returns the pairs that it should have taken, in order. */
async function runTurn(job, cells, { lanes, shift }, kernel, scratch, ...args) {
  const { rows, columns, rowOffsets, indices } = gridToSparse(job, cells);
  const order = job.copy(Uint32Array, [...cells[0].keys()]);
  const groups = job.array(Uint8Array, columns);
  const span = Math.ceil((indices.length + rows) / lanes);
  const addresses = [rowOffsets, indices, order, groups].map((array) => array.byteOffset);
  const turn = job.copy(Uint32Array, [lanes, shift, 0, span, 5, 2, rows, columns, ...addresses]);
  await job.run('dealItems', { count: columns, work: 1e6, serial: true }, turn);
  expect([...order].sort((a, b) => a - b)).toEqual([...cells[0].keys()]);
  await job.run(kernel, { count: lanes, work: 1e6, scratch: scratch + 12 * columns + 12 }, turn, ...args);
  return cells.flatMap((row, user) => {
    const group = (Math.floor((rowOffsets[user] + user) / span) + shift) % lanes;
    const among = [...order].filter((_, place) => Math.floor((place * lanes) / columns) === group);
    return [...row.keys()]
      .filter((item) => row[item] && among.includes(item))
      .map((item) => [user, item, drawLacked(draw(draw(draw(5, 2), user), item), among, row)])
      .filter((pair) => pair[2] !== undefined);
  });
}

const turns = { users: [1, 15], items: [4, 40], lanes: [1, 4], shift: [0, 3] };
const [rate, decay] = [0.1, 0.98];

test('bprFactors takes the plain steps', () =>
  checkForShapes({ ...turns, vectors: [1, 5] }, async (job, random, sizes) => {
    const stride = 4 * sizes.vectors;
    const cells = randomCells(random, sizes.users, sizes.items);
    const users = createRandomDense(job, random, sizes.users, stride);
    const items = createRandomDense(job, random, sizes.items, stride + 1);
    const [x, y] = [toGrid(users), toGrid(items)];
    const args = [users.data, items.data, stride, rate, decay];
    for (const [user, i, j] of await runTurn(job, cells, sizes, 'bprFactors', 0, ...args)) {
      const [own, difference] = [[...x[user], 1], minus(y[i], y[j])];
      const step = rate * pushAt(computeDot(own, difference));
      x[user] = x[user].map((value, k) => decay * value + step * difference[k]);
      y[i] = y[i].map((value, k) => decay * value + step * own[k]);
      y[j] = y[j].map((value, k) => decay * value - step * own[k]);
    }
    expect(computeMaxError([...toGrid(users), ...toGrid(items)], [...x, ...y])).toBeLessThan(1e-4);
  }));

test('bprWeights takes the plain steps', () =>
  checkForShapes({ ...turns, vectors: [1, 5] }, async (job, random, sizes) => {
    const stride = 4 * sizes.vectors;
    const cells = randomCells(random, sizes.users, sizes.items);
    const near = createGrid(sizes.items, stride, () => Math.floor(random() * (sizes.items + 1)));
    const weights = createRandomDense(job, random, sizes.items, stride);
    const w = toGrid(weights);
    const args = [weights.data, job.copy(Uint32Array, near.flat()), stride, rate, decay];
    for (const [user, i, j] of await runTurn(job, cells, sizes, 'bprWeights', 8 * stride, ...args)) {
      const [left, right] = [i, j].map((item) => near[item].map((other) => cells[user][other] ?? 0));
      const step = rate * pushAt(computeDot(w[i], left) - computeDot(w[j], right));
      w[i] = w[i].map((value, k) => (left[k] ? decay * value + step : value));
      w[j] = w[j].map((value, k) => (right[k] ? decay * value - step : value));
    }
    expect(computeMaxError(toGrid(weights), w)).toBeLessThan(1e-4);
  }));

test('an epoch pairs every rating once, however it is cut into lanes and rounds', () =>
  checkForShapes({ users: [1, 40], items: [30, 700], power: [2, 6] }, async (job, random, sizes) => {
    const cells = createGrid(sizes.users, sizes.items, () => Number(random() < 0.1));
    // With itself as its only neighbor, an item's weight gains half the rate from each pair in which it is had.
    const near = createGrid(sizes.items, 4, (item, k) => (k === 0 ? item : sizes.items));
    const weights = job.array(Float32Array, 4 * sizes.items);
    const args = [weights, job.copy(Uint32Array, near.flat()), 4, 2e-6, 1];
    const kernel = {
      run: (workload, turn) => job.run('bprWeights', workload, turn, ...args),
      workPerPair: 10 ** sizes.power,
      scratch: 32,
    };
    await runEpochs(job, gridToSparse(job, cells), kernel, { count: 2, seed: 1 });
    const visits = near.map((_, item) => Math.round(1e6 * weights[4 * item]));
    expect(visits).toEqual(transposeGrid(cells).map((column) => 2 * sumNumbers(column)));
  }));

test("bprPeople takes the plain steps, and says what each entry's have left", () =>
  checkForShapes(
    { users: [1, 8], items: [1, 30], vectors: [1, 5], passes: [1, 6], steps: [1, 60] },
    async (job, random, { users, items, vectors, passes, steps }) => {
      const cells = randomCells(random, users, items);
      const factors = createRandomDense(job, random, items, 4 * vectors + 1);
      const y = toGrid(factors);
      const expected = cells.map((row) => {
        const had = [...row.keys()].filter((item) => row[item]);
        const zero = Array(4 * vectors).fill(0);
        const sumVectors = (parts) => zero.map((_, k) => sumNumbers(parts.map((part) => part[k])));
        let parts = had.map(() => zero);
        for (let pass = 0; pass < passes && pass * had.length < steps; pass++) {
          for (const [entry, i] of had.entries()) {
            const difference = minus(y[i], y[drawLacked(draw(i, pass), [...row.keys()], row) ?? i]);
            const step = rate * pushAt(computeDot([...sumVectors(parts), 1], difference));
            parts = parts.map((part, e) =>
              part.map((value, k) => decay * value + (e === entry ? step * difference[k] : 0)),
            );
          }
        }
        return { x: sumVectors(parts), parts: parts.map((part) => computeDot(part, y[0])) };
      });
      const history = gridToSparse(job, cells);
      const parts = job.array(Float32Array, history.indices.length);
      const model = { numbers: { learningRate: rate, decay, passes, steps, items }, perItem: { factors } };
      const x = await foldIn(job, model, history, { item: 0, contributions: parts });
      expect(
        computeMaxError(
          toGrid(x),
          expected.map((person) => person.x),
        ),
      ).toBeLessThan(1e-4);
      expect(
        computeMaxError(
          parts,
          expected.map((person) => person.parts),
        ),
      ).toBeLessThan(1e-4);
    },
  ));
