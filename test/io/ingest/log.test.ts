import { describe, expect, test } from 'vitest';
import { checkWithSeeds, readFiles } from '../support.ts';

describe('ids that end in .0', () => {
  test('retain the suffix unless the rest is digits', async () => {
    expect((await readFiles('user,item\n1.0,sdk-3.0\n2.0,api-v1.0')).text).toBe('1 sdk-3.0 1; 2 api-v1.0 1');
  });

  test('are normalized per file, and retain their titles', async () => {
    const header = 'user,item,title,qty\n';
    const { text, items } = await readFiles({
      a: `${header}1.0,7.0,Mug,1\n2.0,8.0,Cup,1`,
      b: `${header}1,7,,2\n3,9,Jug,1`,
    });
    expect(text).toBe('1 7 3; 2 8 1; 3 9 1');
    expect(items.map(({ title }) => title)).toEqual(['Mug', 'Cup', 'Jug']);
  });
});

test.each([
  ['1700000000900', '1700000000100'],
  ['1700000000.9', '1700000000.15'],
  ['2023-11-14T22:13:20.900Z', '2023-11-14T22:13:20.100Z'],
  ['2023-11-14 23:13:20.000900 +0100', '2023-11-14 22:13:20'],
])('of two ratings within a second, the one at %s is the latest in either order', async (later, earlier) => {
  const rows = [`a,x,5,${later}`, 'b,x,3,', `a,x,1,${earlier}`];
  for (const lines of [rows, rows.toReversed()])
    expect((await readFiles(`user,item,rating,time\n${lines.join('\n')}`)).text).toBe(
      'a x 5 1700000000; b x 3 0',
    );
});

test.each(['3 Sept 2025 13:05', 'Sep 3, 2025 1:05:00 PM PDT', '9/3/25 1:05 p.m.', '2025年9月3日 13:05'])(
  '%s keeps its day and its time of day',
  async (time) =>
    expect((await readFiles(`user,item,rating,time\na,x,5,"${time}"\nb,x,3,"${time}"`)).rows[0][3]).toBe(
      Date.UTC(2025, 8, 3, 13, 5) / 1000,
    ),
);

describe("an order's status", () => {
  const formatOrders = (status, ...rows) => [`order_id,customer,sku,qty,${status}`, ...rows].join('\n');
  const paidLines = ['1,a,x,1,paid', '1,,y,2,', '2,b,x,1,partially_refunded'];
  const file = formatOrders(
    'Financial Status',
    ...paidLines,
    '3,b,y,1,Refunded',
    '3,,z,1,',
    '4,c,x,1,voided',
  );

  test('excludes all lines of a canceled order, and reports them', async () => {
    const { text, summary } = await readFiles(file);
    expect([text, summary.skipped]).toEqual(['a x 1; a y 2; b x 1', 3]);
    expect(summary.notes.join()).toContain('3 rows with a canceled or refunded order');
  });

  test('is ignored with columns.status set to null', async () =>
    expect((await readFiles(file, { columns: { status: null } })).summary.ratings).toBe(6));

  test('in a later export overrides an earlier one', async () => {
    const [monday, tuesday] = [paidLines, ['1,a,x,1,refunded']].map((rows) =>
      formatOrders('Order Status', ...rows),
    );
    expect((await readFiles({ monday, tuesday })).text).toBe('b x 1');
  });

  test('of one line does not affect the other lines or a return', async () => {
    const rows = ['1,a,x,3,sent', '1,a,y,1,Cancelled', '2,b,y,1,sent', '3,a,x,-1,refunded'];
    expect((await readFiles(formatOrders('Status', ...rows))).text).toBe('a x 2; b y 1');
  });

  test("is not a show's status", async () =>
    expect((await readFiles('user,show,rating,status\na,x,5,Canceled\nb,y,3,Ended')).text).toBe(
      'a x 5; b y 3',
    ));
});

test('exports that overlap give the log of one export', () =>
  checkWithSeeds(40, async ({ below }) => {
    const lines = Array.from({ length: 30 }, (_, order) => {
      const user = order % 7 === 6 ? '' : `u${order % 5}`;
      const createLine = () =>
        `${100 + order},${user},p${below(4)},${1 + below(2)},2024-01-${10 + (order >> 1)}`;
      return Array.from({ length: 1 + below(4) }, createLine);
    });
    const formatFile = (first, last) =>
      ['order_id,customer,sku,qty,date', ...lines.slice(first, last).flat()].join('\n');
    const [start, end] = [5 + below(10), 15 + below(10)];
    const expected = await readFiles(formatFile(0, 30));
    const actual = await readFiles({
      late: formatFile(start, 30),
      early: formatFile(0, end),
      overlap: formatFile(start, end),
    });
    expect([actual.rows, actual.log]).toEqual([expected.rows, expected.log]);
    expect(actual.summary.duplicates - expected.summary.duplicates).toBe(
      2 * lines.slice(start, end).flat().length,
    );
  }));

describe('the catalog', () => {
  const orders = 'user,sku,description\na,1,add stock to allocate orders\nb,1,Lamp\nc,1,Lamp\na,2,Mug';

  test("a title is the catalog's, or else the most frequent", async () => {
    const readTitles = async (files) => (await readFiles(files)).items.map(({ title }) => title);
    expect(await readTitles(orders)).toEqual(['Lamp', 'Mug']);
    expect(await readTitles({ orders, catalog: 'sku,title\n2,Cup\n3,Jug' })).toEqual(['Lamp', 'Cup']);
  });

  test('retains the items that have no events', async () => {
    const { newItems, summary } = await readFiles({
      orders,
      catalog: 'sku,title,category\n9,Jug,Clay\n2,Cup,\n10,Rug,',
    });
    expect(newItems).toEqual({
      items: ['10', '9'],
      catalog: { title: ['Rug', 'Jug'], category: [undefined, 'Clay'] },
    });
    expect(summary).toMatchObject({ items: 2, catalogItems: 3 });
  });

  test('ignoreItems matches by id or title, and reports unmatched keys', async () => {
    const files = { orders, catalog: 'sku,title\n2,Cup\n3,Jug' };
    const { text, newItems, summary } = await readFiles(files, { ignoreItems: ['lamp', 3, 'Vase'] });
    expect([text, newItems]).toEqual(['a 2 1', undefined]);
    expect(summary.codedNotes.find(({ code }) => code === 'IGNORED_NOTHING').params.names).toEqual(['Vase']);
  });
});

describe('the log', () => {
  test('is absent where it adds nothing to the matrix', async () => {
    expect((await readFiles('user,item,qty,time\na,x,2,1700000000\nb,x,1,1700000000')).log).toBe(undefined);
    expect((await readFiles('user,item,rating\na,x,2\na,x,1\nb,x,1')).log).toBe(undefined);
  });

  test('retains repeats, and their sequence within a second', async () => {
    const { log } = await readFiles('user,item,time\na,x,1700000000.7\na,y,1700000000.2\na,x,1600000000');
    expect(log).toEqual([
      ['a', 'x', undefined, 1.6e9, undefined],
      ['a', 'y', undefined, 1.7e9, undefined],
      ['a', 'x', undefined, 1.7e9, undefined],
    ]);
  });

  test('of lists has the position of each item, across rows', async () => {
    const { log } = await readFiles('b 9 3 9\na 5\nb 1', { layout: 'lists' });
    expect(log.map(([user, item, , , order]) => `${user} ${item} ${order}`).join()).toBe(
      'a 5 0,b 9 0,b 3 1,b 9 2,b 1 3',
    );
  });

  test('baskets are numbered consecutively across files', async () => {
    expect((await readFiles({ a: 'x,y\nz', b: 'y,x,,' }, { layout: 'baskets' })).text).toBe(
      '1 x 1; 1 y 1; 2 z 1; 3 x 1; 3 y 1',
    );
  });

  test('of shuffled orders with guests and returns equals a reference implementation', () =>
    checkWithSeeds(100, async ({ below, chance, pick, shuffle }) => {
      const [lines, purchases] = [[], []];
      for (let order = 95; order < 125; order++) {
        const user = order === 95 || chance(0.8) ? pick(['a', 'b', 'c']) : null;
        const time = 1.7e9 + 1000 * (order >> 1);
        const isReturn = order > 96 && user && chance(0.25);
        for (const [index, item] of shuffle([...'pqrs'])
          .slice(0, 1 + below(3))
          .sort()
          .entries()) {
          const pairPurchases = purchases.filter((line) => line.user === user && line.item === item);
          let amount = isReturn
            ? below(1 + pairPurchases.reduce((sum, line) => sum + line.amount, 0))
            : 1 + below(4);
          lines.push([
            order,
            index === 0 ? user : pick([user, '', 'NULL']),
            item,
            isReturn ? -amount : amount,
            index === 0 || chance(0.5) ? time : '',
          ]);
          if (!isReturn) purchases.push({ user, item, amount, time, order });
          for (const line of isReturn ? pairPurchases.toReversed() : []) {
            const matched = Math.min(amount, line.amount);
            [amount, line.amount] = [amount - matched, line.amount - matched];
          }
        }
      }
      const getRowKey = ({ user, order }) => user ?? `~${order}`;
      const remaining = purchases
        .filter(({ amount }) => amount > 0)
        .sort((a, b) => +(getRowKey(a) > getRowKey(b)) - +(getRowKey(a) < getRowKey(b)));
      const getOrderIndex = (line) =>
        new Set(
          remaining
            .filter((other) => getRowKey(other) === getRowKey(line) && other.order < line.order)
            .map(({ order }) => order),
        ).size;
      const { log, summary } = await readFiles(
        `order_id,customer,sku,qty,date\n${shuffle(lines).join('\n')}`,
      );
      expect(log).toEqual(
        remaining.map((line) => [line.user, line.item, line.amount, line.time, getOrderIndex(line)]),
      );
      expect(summary.guestOrders).toBe(new Set(remaining.filter(({ user }) => !user).map(getRowKey)).size);
    }));
});

describe('the unrated value', () => {
  const formatFile = (values) =>
    `user,item,rating\n${values.map((value, index) => `u${index % 3},i${index >> 1},${value}`).join('\n')}`;

  test.each([
    [[-1, 8, 6, 10, -1], -1],
    [[...Array(12).fill(0), 3, 8, 9, 10], 0],
    [[0, 0, 1, 2, 3, 4, 5], undefined],
    [[-1, 1, 1, -1], undefined],
    [[-1, 0, 2, 5], undefined],
  ])('in %j is %s', async (values, unrated) =>
    expect((await readFiles(formatFile(values))).unrated).toBe(unrated),
  );

  test('can be set or disabled', async () => {
    expect((await readFiles(formatFile([0, 1, 2, 5]), { unrated: 0 })).summary).toMatchObject({
      unrated: 1,
      min: 1,
      ratings: 4,
    });
    expect((await readFiles(formatFile([-1, 8, 6]), { unrated: false })).summary).toMatchObject({
      unrated: 0,
      min: -1,
    });
    await expect(readFiles(formatFile([1, 2, 5]), { unrated: 2 })).rejects.toMatchObject({
      code: 'BAD_OPTION',
    });
  });
});
