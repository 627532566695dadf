/** A log with a purchase and its return must read like the log with neither. */
import { describe, expect, test } from 'vitest';
import { engineStatus, readRatings, train } from '../../../src/index.ts';
import { toBytes, checkWithSeeds, readFiles, readIncrementally } from '../support.ts';

const DAY = 86_400;
const getTime = (day) => 1.7e9 + day * DAY;
const ORDER_HEADER = 'order_id,customer,sku,qty,date';
const formatCsv = (header, lines) => [header, ...lines].join('\n');
/** Replaces each `@day` by its Unix time. */
const expandDays = (lines) => lines.map((line) => line.replace(/@(\d+)/, (_, day) => getTime(Number(day))));
const selectData = ({ rows, log, summary }) => ({ rows, log, guestOrders: summary.guestOrders });

async function expectNoEffect(header, baseLines, extraLines, options = {}) {
  const readLines = async (lines) =>
    selectData(await readFiles(formatCsv(header, expandDays(lines)), options));
  const expected = await readLines(baseLines);
  const allLines = [...baseLines, ...extraLines];
  expect(await readLines(allLines)).toEqual(expected);
  expect(await readLines(allLines.toReversed())).toEqual(expected);
}

const BASE_ORDERS = ['101,a,x,1,@1', '101,a,y,1,@1', '102,b,x,2,@2', '103,,x,1,@3', '104,b,y,1,@4'];

describe('a negative quantity', () => {
  test.each([
    ['on a credit note', ['105,a,x,2,@50', 'C106,a,x,-2,@55']],
    ['in several parts', ['105,a,x,3,@50', '106,a,x,-1,@51', '107,a,x,-2,@52']],
    ['in the same order, at the same time', ['105,a,x,1,@50', '105,a,x,-1,@50']],
    ['in the same order, later', ['105,a,x,1,@50', '105,a,x,-1,@60']],
    ['on the same day, with an id that sorts first', ['105,a,x,1,@50', 'R7,a,x,-1,@50']],
    ['with no time', ['105,a,x,1,@50', 'C106,a,x,-1,']],
    ['with rounding error', ['105,a,z,0.1,@50', '106,a,z,0.6,@51', '107,a,z,-0.7,@52']],
    ['already subtracted, which leaves 0', ['105,a,x,0,@50']],
    ['in a guest order', ['105,,x,1,@50', '105,,x,-1,@55']],
    ["on a guest's credit note", ['105,,x,2,@50', '105,,y,1,@50', 'C106,,x,-2,@55', 'C106,,y,-1,@55']],
    ['on the credit notes of two guests', ['105,,x,1,@50', '106,,x,1,@51', 'C7,,x,-1,@52', 'C8,,x,-1,@53']],
    ["on a guest's credit note that exceeds every guest order", ['C106,,x,-40,@55']],
  ])('%s', (_, lines) => expectNoEffect(ORDER_HEADER, BASE_ORDERS, lines));

  test("in an order cancels that order's line, not a later purchase", () =>
    expectNoEffect(ORDER_HEADER, [...BASE_ORDERS, '106,a,x,1,@52'], ['105,a,x,1,@50', '105,a,x,-1,@60']));

  test('with no orders, on the day of the purchase', () =>
    expectNoEffect('user,item,qty,date', ['a,x,1,@1', 'b,x,1,@2', 'b,x,1,@3'], ['a,x,1,@50', 'a,x,-1,@50']));

  test('where the orders are the users', () =>
    expectNoEffect(
      'order_id,sku,qty,date',
      ['101,x,1,@1', '101,y,1,@1', '102,x,1,@2', '102,z,1,@2'],
      ['103,x,1,@50', 'C104,x,-1,@55'],
    ));

  test.each(['a', ''])('of customer "%s" in another file, or after earlier ratings', async (customer) => {
    const createFile = (lines) => formatCsv(ORDER_HEADER, expandDays(lines));
    const sales = createFile([...BASE_ORDERS, `105,${customer},x,2,@50`]);
    const returns = createFile([`C106,${customer},x,-2,@55`]);
    const expected = selectData(await readFiles(createFile(BASE_ORDERS)));
    expect(selectData(await readFiles({ returns, sales }))).toEqual(expected);
    expect(selectData(await readFiles({ sales, returns, overlap: returns }))).toEqual(expected);
    expect(selectData(await readIncrementally(sales, returns))).toEqual(expected);
  });
});

describe('an event type', () => {
  const HEADER = 'user,item,event_type,time';
  const BASE_EVENTS = ['a,x,view,@1', 'a,x,view,@12', 'b,x,purchase,@2', 'b,y,add_to_cart,@3', 'a,y,view,@4'];

  test.each([{}, { eventWeights: { view: 1, purchase: 5, return: -5 } }, { kind: 'events' }])(
    'cancels the purchase and not the later view, with %j',
    (options) => expectNoEffect(HEADER, BASE_EVENTS, ['a,x,purchase,@10', 'a,x,refund,@20'], options),
  );

  test('cancels the addition to the cart and not the later purchase', () =>
    expectNoEffect(HEADER, BASE_EVENTS, ['b,x,add_to_cart,@1', 'b,x,remove_from_cart,@9']));
});

test('random purchases that are returned before the next one have no effect', () =>
  checkWithSeeds(40, async ({ below, pick, chance }) => {
    const [baseLines, extraLines] = [[...BASE_ORDERS], []];
    for (let day = 10; day < 70; day += 2) {
      const line = `${pick(['a', 'b', 'c', ''])},${pick([...'xyz'])}`;
      const [order, quantity] = [1000 + day, 1 + below(3)];
      const purchase = `${order},${line},${quantity},@${day}`;
      const returnLine = `${pick([order, order + 1, `C${day}`])},${line},${-quantity},@${day + below(2)}`;
      if (chance(0.4)) extraLines.push(purchase, returnLine);
      else baseLines.push(purchase);
    }
    await expectNoEffect(ORDER_HEADER, baseLines, extraLines);
  }));

describe('an order status', () => {
  const HEADER = `${ORDER_HEADER},Order Status`;
  const PAID_ORDERS = BASE_ORDERS.map((line) => `${line},completed`);
  const createOrder = (status) => [`105,a,x,1,@50,${status}`, '105,,y,1,@50,'];
  const createFile = (lines) => formatCsv(HEADER, expandDays(lines));

  test.each(
    `Pending payment,wc-pending,wc-checkout-draft,checkout-draft,Draft,trash,pending_payment,pending_paypal,Suspected Fraud,
    Awaiting Payment,Incomplete,Declined,expired,unpaid,NOT_PAID,PaymentPending,Zahlung ausstehend,Returned,wc-cancelled`.split(
      /,\s*/,
    ),
  )('"%s" is not a purchase', (status) => expectNoEffect(HEADER, PAID_ORDERS, createOrder(status)));

  test.each(
    `Pending shipment,pending_fulfillment,Awaiting Fulfillment,Awaiting Shipment,Awaiting Pickup,Unshipped,unfulfilled,
    pending,wc-on-hold,wc-processing,authorized,partially_paid,Partially Refunded`.split(/,\s*/),
  )('"%s" is a purchase', async (status) => {
    const { summary, rows } = await readFiles(createFile([...PAID_ORDERS, ...createOrder(status)]));
    expect(summary.skipped).toBe(0);
    expect(rows).toContainEqual(['a', 'y', 2, getTime(50)]);
  });

  describe('that is refunded, with a return line too, does not cancel an older purchase', () => {
    test.each([
      ['on a credit note', ['105,a,x,1,@50,refunded', 'C106,a,x,-1,@55,refunded']],
      ['on the same day', ['105,a,x,1,@50,cancelled', '106,a,x,-1,@50,completed']],
      ['with no time', ['105,a,x,1,@50,refunded', 'C106,a,x,-1,,']],
      [
        'of a line with no status, customer or time',
        ['105,a,z,1,@50,refunded', '105,,x,1,,', 'C6,a,x,-1,@55,'],
      ],
      ['in parts', ['105,a,x,2,@50,refunded', 'C106,a,x,-1,@55,', 'C107,a,x,-1,@56,']],
      ['that covers a sale too', ['105,a,x,2,@50,completed', '106,a,x,1,@51,refunded', 'C107,a,x,-3,@55,']],
      ['of a guest', ['105,,x,1,@50,refunded', 'C106,,x,-1,@55,']],
    ])('%s', (_, lines) => expectNoEffect(HEADER, PAID_ORDERS, lines));

    test('with event types', () =>
      expectNoEffect(
        'order_id,customer,sku,event_type,date,Order Status',
        ['101,a,x,purchase,@1,completed', '102,b,x,purchase,@2,completed', '106,a,x,view,@51,'],
        ['105,a,x,purchase,@50,refunded', '107,a,x,refund,@55,'],
      ));

    test('and the return line is reported', async () => {
      const { summary } = await readFiles(
        createFile([...PAID_ORDERS, '105,a,x,1,@50,refunded', 'C106,a,x,-1,@55,']),
      );
      expect(summary.notes.join()).toContain('2 rows with a canceled or refunded order (lines 7, 8)');
    });
  });

  describe("leaves another purchase's return in effect", () => {
    const PURCHASE = '105,a,x,1,@50,completed';

    test.each([
      ['that precedes it', ['C106,a,x,-1,@51,', '107,a,x,1,@52,refunded']],
      ['that precedes it on the same day', ['106,a,x,-1,@51,', '107,a,x,1,@51,refunded']],
      ['of a later purchase', ['100,a,x,1,@40,refunded', 'C106,a,x,-1,@55,']],
      ['of another customer', ['106,b,x,1,@51,refunded', 'C107,a,x,-1,@55,']],
      ["in that purchase's order", ['106,a,x,1,@51,refunded', '105,a,x,-1,@55,']],
      ['if its own order has a return', ['106,a,x,1,@51,refunded', '106,a,x,-1,@52,', 'C107,a,x,-1,@55,']],
      ['if its payment failed', ['106,a,x,1,@51,failed', 'C107,a,x,-1,@55,']],
      ['if it is unpaid', ['106,a,x,1,@51,unpaid', 'C107,a,x,-1,@55,']],
    ])('%s', (_, lines) => expectNoEffect(HEADER, PAID_ORDERS, [PURCHASE, ...lines]));

    test('if overlapping exports repeat it', async () => {
      const monday = createFile([...PAID_ORDERS, PURCHASE, '106,a,x,1,@51,completed']);
      const tuesday = createFile(['106,a,x,1,@51,refunded', 'C107,a,x,-1,@55,', 'C108,a,x,-1,@56,']);
      const expected = selectData(await readFiles(createFile(PAID_ORDERS)));
      expect(selectData(await readFiles({ monday, tuesday }))).toEqual(expected);
    });
  });

  test('that is unpaid is reported', async () => {
    const { summary } = await readFiles(createFile([...PAID_ORDERS, ...createOrder('Pending payment')]));
    expect(summary.notes.join()).toContain('2 rows with an unpaid order');
  });

  test('that is unpaid in one export and paid in another counts once', async () => {
    const [pending, paid] = ['Pending payment', 'Processing'].map((status) =>
      createFile([...PAID_ORDERS, ...createOrder(status)]),
    );
    const expected = selectData(await readFiles(paid));
    expect(selectData(await readFiles({ pending, paid }))).toEqual(expected);
    expect(selectData(await readFiles({ paid, pending }))).toEqual(expected);
  });
});

test('trending ignores returned and unpaid orders, on one thread and on several', async () => {
  const [baseLines, extraLines] = [[], []];
  for (let order = 0; order < 70_000; order++) {
    const day = Math.floor(order / 200);
    // Each item sells for 100 days, so that the data has a trend.
    const item = `item${Math.floor(day / 10) + (order % 10)}`;
    baseLines.push(`${order},user${order % 4999},${item},1,${getTime(day)},completed`);
    if (day < 330 || order % 10 > 0) continue;
    // These customers bought item0 long ago.
    const customer = order % 20 ? `user${(order % 2000) - 10}` : '';
    extraLines.push(
      `A${order},${customer},item0,1,${getTime(day)},completed`,
      `C${order},${customer},item0,-1,${getTime(day + 1)},completed`,
      `P${order},${customer},item1,1,${getTime(day)},Pending payment`,
      `P${order},,item2,1,${getTime(day)},`,
    );
  }
  const computeTrending = async (lines, options) => {
    const ratings = await readRatings(toBytes(formatCsv(`${ORDER_HEADER},Order Status`, lines)), options);
    return (await train(ratings, { method: 'trending' })).trending({ count: 100 });
  };
  const expected = await computeTrending(baseLines);
  const allLines = baseLines.toSpliced(40_000, 0, ...extraLines);
  expect(expected.findIndex(({ item }) => item === 'item0')).toBeGreaterThan(20);
  expect(await computeTrending(allLines, { threads: 1 })).toEqual(expected);
  expect(await computeTrending(allLines)).toEqual(expected);
  const { threads, tasks } = await engineStatus();
  expect(tasks > 0).toBe(threads > 1);
});
