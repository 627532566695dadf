/** Simulated shops of random baskets, where a model can only memorize, and membership-inference attacks on a model. */
import { computeDot, createTestRandom } from '../support/job.ts';
import { listArrays, unpackFile } from '../storage/support.ts';

const [QUERY_LENGTH, CUTOFF] = [3, 10];
const DAY = 86_400;

/** Random baskets of customers, and of held-out users. `skew` makes low item numbers popular. */
export function simulateBaskets({
  customers,
  items,
  sizes: [minSize, maxSize] = [5, 8],
  skew = 1,
  seed = 1,
}) {
  const random = createTestRandom(seed);
  const drawBasket = () => {
    const [chosen, size] = [new Set(), minSize + Math.floor((maxSize - minSize + 1) * random())];
    while (chosen.size < size) chosen.add(`i${Math.floor(items * random() ** skew)}`);
    return [...chosen];
  };
  const [baskets, heldOutBaskets] = [customers, 600].map((length) => Array.from({ length }, drawBasket));
  const createRecords = (fields) =>
    baskets.flatMap((basket, n) =>
      basket.map((item, index) => ({ user: `u${n}`, item, ...fields(n, index) })),
    );
  const getTime = (n) => 1.7e9 + Math.floor((365 * DAY * n) / customers);
  return {
    baskets,
    heldOutBaskets,
    /** Each basket is one order. */
    orders: createRecords((n) => ({ order: `o${n}`, time: getTime(n) })),
    /** Each item is bought after the one before. */
    visits: createRecords((n, index) => ({ time: getTime(n) + 3600 * index })),
    ratings: createRecords(() => ({ rating: 3 + Math.floor(3 * random()) })),
  };
}

/** Given three items of a basket, recall@10 on its other items in percent, over 600 queries. */
async function measureRecall(model, call, baskets) {
  const known = new Set((await model.recommendFor([], { count: model.info.items })).map(({ item }) => item));
  const recalls = await Promise.all(
    Array.from({ length: 600 }, async (_, n) => {
      const [basket, shift] = [baskets[n % baskets.length], Math.floor(n / baskets.length)];
      const rotated = basket.map((_, index) => basket[(index + shift) % basket.length]);
      const [query, targets] = [
        rotated.slice(0, QUERY_LENGTH).filter((item) => known.has(item)),
        rotated.slice(QUERY_LENGTH),
      ];
      const list = await (query.length > 0 ? model[call](query, { count: CUTOFF }) : model.recommendFor([]));
      return list.filter(({ item }) => targets.includes(item)).length / targets.length;
    }),
  );
  return (100 * recalls.reduce((sum, recall) => sum + recall)) / recalls.length;
}

/** Recall on the customers' baskets less recall on held-out ones, in points. */
export const measureMembershipAdvantage = async (model, { baskets, heldOutBaskets }, call = 'recommendFor') =>
  (await measureRecall(model, call, baskets)) - (await measureRecall(model, call, heldOutBaskets));

/** The baskets of which a file names at least four items, as those items' indices. */
function toItemIndices({ items }, baskets) {
  const indexById = new Map(items.map((item, index) => [item, index]));
  return baskets
    .map((basket) => basket.flatMap((item) => indexById.get(item) ?? []))
    .filter((basket) => basket.length >= 4);
}

/** How many baskets are cliques of a file's weights: each two of their items have one, in any of its matrices. */
export function countCliques(bytes, baskets) {
  const file = unpackFile(bytes);
  const [arrays, links] = [listArrays(file), new Set()];
  for (const { path, view: rowOffsets } of arrays) {
    if (!path.endsWith('perItem.weights.starts')) continue;
    const indices = arrays.find((other) => other.path === path.replace(/starts$/, 'indices')).view;
    for (let row = 0; row + 1 < rowOffsets.length; row++)
      for (const column of indices.subarray(rowOffsets[row], rowOffsets[row + 1]))
        links.add(row * 1e6 + column).add(column * 1e6 + row);
  }
  return toItemIndices(file.manifest, baskets).filter((basket) =>
    basket.every((a) => basket.every((b) => a === b || links.has(a * 1e6 + b))),
  ).length;
}

/** An orthonormal basis, by Gram-Schmidt. */
function orthonormalize(vectors) {
  const basis = [];
  for (const vector of vectors) {
    const initialNorm = Math.sqrt(computeDot(vector, vector));
    for (const unit of basis) {
      const projection = computeDot(unit, vector);
      for (let index = 0; index < unit.length; index++) vector[index] -= projection * unit[index];
    }
    const length = Math.sqrt(computeDot(vector, vector));
    if (length > 1e-4 * initialNorm) basis.push(vector.map((value) => value / length));
  }
  return basis;
}

/**
 * How many baskets lie, to nine tenths, in the span of one of a file's matrices of item vectors, scaled or not. That
 * says nothing where one of their items lies there alone: the basket is then as likely without it.
 */
export function countSpannedBaskets(bytes, baskets) {
  const file = unpackFile(bytes);
  const arrays = listArrays(file);
  const bases = arrays
    .filter(({ path, node }) => node.$ === 'matrix' && path.includes('perItem'))
    .flatMap(({ path, node: { rows, columns }, view }) => {
      const scales = arrays.find((other) => other.path === path.replace(/\w+$/, 'scales'))?.view;
      return (scales ? [-1, 0, 1] : [0]).map((power) => {
        const column = (_, k) =>
          new Float64Array(rows).map((_, row) => view[row * columns + k] * (scales?.[row] ?? 1) ** power);
        return orthonormalize([new Float64Array(rows).fill(1), ...Array.from({ length: columns }, column)]);
      });
    });
  const computeSquaredProjection = (basis, basket) =>
    basis.reduce((sum, unit) => sum + basket.reduce((sum, item) => sum + unit[item], 0) ** 2, 0);
  const isInSpan = (basis, items) => computeSquaredProjection(basis, items) > 0.9 * items.length;
  return toItemIndices(file.manifest, baskets).filter((basket) =>
    bases.some((basis) => isInSpan(basis, basket) && !basket.some((item) => isInSpan(basis, [item]))),
  ).length;
}
