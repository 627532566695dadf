import { beforeAll, describe, expect, test } from 'vitest';
import { evaluate, readRatings, train } from '../../../src/index.ts';
import { checkWithSeeds } from '../../io/support.ts';
import { matchError, getItemIds } from '../../support/ratings.ts';
import { encodeCsv, simulateShop } from '../../support/shop.ts';

const { orders, products } = simulateShop();
const productsById = new Map(products.map((product) => [product.item, product]));
const getValues = (item, name) =>
  productsById.get(item)[name] === undefined ? [] : String(productsById.get(item)[name]).split('|');
const getProduct = (item) => productsById.get(item).parent ?? item;
const FULL_RANKING = { count: 1000, collapseVariants: false };

const CONDITIONS = [
  [{ in_stock: true }, (product) => product.in_stock],
  [{ price: { max: 50 } }, ({ price }) => price <= 50],
  [{ price: { min: 90 }, 'In Stock': true }, ({ price, in_stock }) => price >= 90 && in_stock],
  [{ brand: { not: 'brand 1' } }, ({ brand }) => brand !== 'Brand 1'],
  [{ category: ['gifts', 'Room 2'] }, ({ category }) => /Gifts|2/.test(category)],
];

let ratings, models;
beforeAll(async () => {
  ratings = await readRatings([encodeCsv(orders), encodeCsv(products)]);
  models = await Promise.all(['ease', 'wrmf'].map((method) => train(ratings, { method })));
});

/** Returns random options, and a reference implementation of them. */
function createRandomRules({ pick, chance, below, shuffle }) {
  const [where, meetsCondition] = chance(0.6) ? pick(CONDITIONS) : [undefined, () => true];
  const [boosted, isBoosted] = chance(0.4) ? pick(CONDITIONS) : [undefined, () => false];
  const by = pick([0.25, 4]);
  const pin = shuffle(products)
    .slice(0, chance(0.5) ? below(4) : 0)
    .map(({ item }) => item);
  const options = {
    count: pick([1, 5, 12, 60]),
    where,
    boost: boosted && { where: boosted, by },
    maxPer: pick([undefined, { category: 1 }, { brand: 2 }, { category: 3, brand: 4 }]),
    pin,
    collapseVariants: chance(0.7),
  };
  const getBoostedScore = ({ item, score }) =>
    isBoosted(productsById.get(item)) ? (score > 0 ? score * by : score / by) : score;
  const isAllowed = (list, item, seenItems) =>
    meetsCondition(productsById.get(item)) &&
    !list.includes(item) &&
    !(
      options.collapseVariants &&
      [...list, ...seenItems].some((other) => getProduct(other) === getProduct(item))
    ) &&
    Object.entries(options.maxPer ?? {}).every(([name, limit]) =>
      getValues(item, name).every(
        (value) => list.filter((other) => getValues(other, name).includes(value)).length < limit,
      ),
    );
  /** Selects greedily from the pins, and then from the full ranking. */
  const selectExpected = (fullRanking, seenItems, pinnable = getItemIds(fullRanking)) =>
    [
      ...pin.filter((item) => pinnable.includes(item)),
      ...getItemIds(
        fullRanking.toSorted((a, b) => getBoostedScore(b) - getBoostedScore(a) || (a.item < b.item ? -1 : 1)),
      ),
    ]
      .reduce((list, item) => (isAllowed(list, item, seenItems) ? [...list, item] : list), [])
      .slice(0, options.count);
  return { options, isAllowed, selectExpected };
}

const getSeenItems = (id) => orders.filter(({ user }) => user === id).map(({ item }) => item);

describe('under random rules', () => {
  test('a list equals the greedy selection from the full ranking', () =>
    checkWithSeeds(150, async (random) => {
      const [model, { user }, { options, selectExpected }] = [
        random.pick(models),
        random.pick(orders),
        createRandomRules(random),
      ];
      const seenItems = getSeenItems(user);
      expect(getItemIds(await model.recommend(user, options))).toEqual(
        selectExpected(await model.recommend(user, FULL_RANKING), seenItems),
      );
      expect(getItemIds(await model.recommendFor(seenItems, options))).toEqual(
        selectExpected(await model.recommendFor(seenItems, FULL_RANKING), seenItems),
      );
      const [item] = seenItems;
      const others = getItemIds(products).filter((other) => other !== item);
      expect(getItemIds(await model.similarItems(item, options))).toEqual(
        selectExpected(await model.similarItems(item, FULL_RANKING), [item], others),
      );
    }));

  test('with diversity and steering too, no list violates a rule, and a list is short only if no item is allowed', () =>
    checkWithSeeds(25, async (random) => {
      const [model, { options, isAllowed }] = [random.pick(models), createRandomRules(random)];
      const allOptions = {
        ...options,
        diversity: random.pick([0, 0.3, 1]),
        penalizedShare: random.pick([0, 0.5, 1]),
      };
      const { users, items, indices, lengths, count } = await model.recommendAll(allOptions);
      const lists = users.map((_, row) =>
        Array.from(indices.subarray(row * count, row * count + lengths[row]), (index) => items[index]),
      );
      const violatingUsers = users.filter((user, row) => {
        const [list, seenItems] = [lists[row], getSeenItems(user)];
        const canAppend = (prefix, item) => !seenItems.includes(item) && isAllowed(prefix, item, seenItems);
        return (
          !list.every((item, rank) => canAppend(list.slice(0, rank), item)) ||
          (list.length < count && items.some((item) => canAppend(list, item)))
        );
      });
      expect(violatingUsers).toEqual([]);
      const row = random.below(users.length);
      expect(getItemIds(await model.recommend(users[row], allOptions))).toEqual(lists[row]);
    }));
});

test('with no rule, or rules that exclude nothing, lists equal those of a model without a catalog', async () => {
  const modelWithoutCatalog = await train(await readRatings(orders), { method: 'ease' });
  for (const steering of [{}, { penalizedShare: 0.5 }]) {
    const { indices, scores } = await modelWithoutCatalog.recommendAll(steering);
    for (const rules of [{}, { where: {}, maxPer: { brand: 10 }, pin: [], boost: [], diversity: 0 }])
      expect(await models[0].recommendAll({ ...steering, ...rules, collapseVariants: false })).toMatchObject({
        indices,
        scores,
      });
  }
});

test('a pin has its position, unless it is out of stock or unknown', async () => {
  const pin = [{ item: 'i117', position: 3 }, 'i114', 'gone', 'i119', { item: 'i115', position: 9 }];
  const list = getItemIds(await models[0].recommendFor(['i5'], { pin, count: 4, where: { in_stock: true } }));
  expect(list).toEqual(['i119', expect.any(String), 'i117', expect.any(String)]);
});

test('diversity mixes in other kinds, with a catalog or without', async () => {
  const countKinds = (list) => new Set(getItemIds(list).map((item) => item.slice(1) % 4)).size;
  for (const model of [models[0], await train(await readRatings(orders), { method: 'ease' })]) {
    const [baseline, diversified] = await Promise.all(
      [0, 0.8].map((diversity) => model.recommendFor(['i5', 'i9', 'i13'], { diversity })),
    );
    expect(diversified[0]).toEqual(baseline[0]);
    expect(countKinds(diversified)).toBeGreaterThan(countKinds(baseline));
  }
});

test('evaluation measures the lists under the rules', async () => {
  const evaluateRules = (rules) => evaluate(ratings, { method: 'ease', split: 'holdout', ...rules });
  const [baseline, cheap, capped] = await Promise.all(
    [{}, { where: { price: { max: 10 } } }, { maxPer: { category: 1 } }].map(evaluateRules),
  );
  expect(cheap.coverage).toBeLessThan(0.15);
  for (const constrained of [cheap, capped]) expect(constrained.recall).toBeLessThan(baseline.recall / 2);
});

test.each([
  [{ where: { colour: 'red' } }, /"colour".*"brand" \(categories\), "price" \(number\), "in_stock" \(flag\)/],
  [{ maxPer: { maker: 1 } }, /"maker".*"brand"/],
  [{ where: { price: 'cheap' } }, /"price" takes a number.*"brand"/],
  [{ where: { price: { below: 3 } } }, /"price" takes a number/],
  [{ where: { in_stock: 'yes' } }, /true or false/],
  [{ boost: { where: { brand: { max: 2 } }, by: 2 } }, /In boost, "brand" takes a value/],
  [{ boost: { by: 2 } }, /boost must be/],
  [{ maxPer: { brand: 0 } }, /maxPer must be/],
])('%j is rejected', (options, message) =>
  expect(models[0].recommendFor(['i1'], options)).rejects.toMatchObject(matchError('BAD_OPTION', message)),
);
