/** One customer who places the same order again and again, signed in or as a guest, must not show in a published file. */
import { describe, expect, test } from 'vitest';
import { describeOptions, loadModel, readRatings, train } from '../../src/index.ts';
import '../support/single-thread.ts';
import { createTestRandom } from '../support/job.ts';
import { getItemIds } from '../support/ratings.ts';
import { encodeCsv } from '../support/shop.ts';

const { methods } = await describeOptions();
const ORDER_COUNTS = [8, 26, 100];
const [CUSTOMERS, GROUPS, GROUP_SIZE] = [400, 5, 7];
const [START, WEEK] = [1.6e9, 7 * 86_400];
/** One item of each of four groups. */
const BASKET = [0, 1, 2, 3].map((group) => `g${group}-5`);

/**
 * Simulated orders, each within one product group. Most customers keep to one group and come back for its items. A few
 * have the whole basket, though never two of its items in one order.
 */
function simulateOrders() {
  const random = createTestRandom(3);
  const draw = (count) => Math.floor(count * random());
  const createOrder = (customer, group, required = []) => ({
    customer,
    items: [...new Set([...required, ...Array.from({ length: 4 }, () => `g${group}-${draw(GROUP_SIZE)}`)])],
    time: START + draw(100 * WEEK),
  });
  return Array.from({ length: CUSTOMERS }, (_, index) =>
    index < 5
      ? BASKET.map((item, group) => createOrder(`c${index}`, group, [item]))
      : [0, 1].map(() => createOrder(`c${index}`, index % GROUPS)),
  ).flat();
}

const repeatWeekly = (count, customer, getItems) =>
  Array.from({ length: count }, (_, week) => ({
    customer,
    items: getItems(week),
    time: START + (100 - week) * WEEK,
  }));

/** A method that predicts ratings gets a rating on each line, and the others a quantity. */
async function trainOn(orders, method) {
  const { predictsRatings } = methods.find(({ name }) => name === method);
  const records = orders.flatMap(({ customer, items, time }, index) =>
    items.map((item, line) => ({
      customer_id: customer,
      order_id: `o${index}`,
      sku: item,
      date: new Date(1000 * time).toISOString(),
      ...(predictsRatings ? { rating: 5 - ((index + line) % 3) } : { quantity: 1 }),
    })),
  );
  return train(await readRatings(encodeCsv(records)), { method });
}

const publish = async (orders, method) => loadModel(await (await trainOn(orders, method)).save());

/** For each item of the basket, how many of the other three are among its first three companions. */
const countCompanions = (model, call) =>
  Promise.all(
    BASKET.map(
      async (item) =>
        getItemIds(await model[call]([item], { count: 3 })).filter((id) => BASKET.includes(id)).length,
    ),
  );

const listItems = async (model) => getItemIds(await model.trending({ count: 1000 }));

const ORDERS = simulateOrders();

/** Without a catalog, these give everyone one list, and may fall back to the best sellers. */
const IMPERSONAL_METHODS = ['popular', 'trending', 'content'];

describe.each(methods.map(({ name }) => name))('a published %s', { tags: ['slow'] }, (method) => {
  const isImpersonal = IMPERSONAL_METHODS.includes(method);

  test.each(ORDER_COUNTS)("does not list one customer's standing order of %i orders", async (count) => {
    const publishWith = (count) =>
      publish([...ORDERS, ...repeatWeekly(count, 'regular', () => BASKET)], method);
    const model = await publishWith(count);
    if (isImpersonal) {
      const single = await publishWith(1);
      return expect(await model.boughtTogether([BASKET[0]])).toEqual(
        await single.boughtTogether([BASKET[0]]),
      );
    }
    expect(model.info.method).toBe(method);
    for (const call of ['boughtTogether', 'recommendFor'])
      expect(Math.max(...(await countCompanions(model, call))), call).toBeLessThan(3);
    if (!model.info.predictsRatings)
      expect(await countCompanions(model, 'boughtTogether')).toEqual([0, 0, 0, 0]);
  });

  test.each(ORDER_COUNTS)(
    'counts %i guest orders that are identical or nearly so as one customer',
    async (count) => {
      const getItems = (week) => [...BASKET, 'rare', ...(week % 2 ? [`g4-${week % GROUP_SIZE}`] : [])];
      const model = await publish([...ORDERS, ...repeatWeekly(count, '', getItems)], method);
      if (!isImpersonal) expect(model.info.method).toBe(method);
      expect(await listItems(model)).toHaveLength(GROUPS * GROUP_SIZE);
      expect(Math.max(...(await countCompanions(model, 'boughtTogether')))).toBeLessThan(3);
    },
  );
});

test('the unpublished model does list a standing order, so these queries can find one', async () => {
  for (const customer of ['regular', '']) {
    const model = await trainOn([...ORDERS, ...repeatWeekly(100, customer, () => BASKET)], 'slim');
    expect(await countCompanions(model, 'boughtTogether')).toEqual([3, 3, 3, 3]);
  }
});

test('where two other customers have the same order, a standing order weighs no more than a third single one', async () => {
  const others = ['first', 'second'].flatMap((customer) => repeatWeekly(1, customer, () => BASKET));
  const [single, standing] = await Promise.all(
    [1, 100].map(async (count) => {
      const model = await publish(
        [...ORDERS, ...others, ...repeatWeekly(count, 'regular', () => BASKET)],
        'slim',
      );
      return (await model.boughtTogether([BASKET[0]], { only: [BASKET[1]] }))[0].score;
    }),
  );
  expect(single).toBeGreaterThan(1e-4);
  expect(standing).toBeLessThan(1.1 * single);
});

test('orders count as guest orders where no order names a customer, also after saving with users', async () => {
  const orders = [...ORDERS, ...repeatWeekly(26, '', () => [...BASKET, 'rare'])];
  const baskets = new TextEncoder().encode(orders.map(({ items }) => items.join()).join('\n'));
  const models = [
    await trainOn(
      orders.map((order) => ({ ...order, customer: '' })),
      'slim',
    ),
    await train(await readRatings(baskets, { layout: 'baskets' }), { method: 'slim' }),
  ];
  for (const model of models) {
    expect(await listItems(model)).toContain('rare');
    const published = await loadModel(
      await (await loadModel(await model.save({ includeUsers: true }))).save(),
    );
    expect(await listItems(published)).toHaveLength(GROUPS * GROUP_SIZE);
    expect(await countCompanions(published, 'boughtTogether')).toEqual([0, 0, 0, 0]);
  }
});

test('an item that five guests bought in different orders is published', async () => {
  const orders = repeatWeekly(5, '', (week) => ['rare', `g0-${week}`, `g1-${week}`]);
  expect(await listItems(await publish([...ORDERS, ...orders], 'slim'))).toContain('rare');
});
