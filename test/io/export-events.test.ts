import { text } from 'node:stream/consumers';
import { csvParseRows } from 'd3-dsv';
import { expect, test } from 'vitest';
import { eventsToCsv, loadModel, readRatings, toCsv, train } from '../../src/index.ts';
import { checkWithSeeds, quoteCell, toBytes } from './support.ts';

const writeCsv = (ratings) => text(eventsToCsv(ratings));

/** A model file with its users holds every id, title, pair, event and flag. */
async function getObservables(ratings) {
  const { users, items, guestOrders, kind, unrated, min, max } = ratings.summary;
  const model = await train(ratings, { method: 'popular' });
  const file = Buffer.from(await model.save({ includeUsers: true })).toString('base64');
  return { users, items, guestOrders, kind, unrated, min, max, events: await ratings.exportEvents(), file };
}

async function expectRoundTrip(ratings) {
  const csv = await writeCsv(ratings);
  const copy = await readRatings(toBytes(csv));
  expect(await getObservables(copy)).toEqual(await getObservables(ratings));
  return csv;
}

test('the columns hold each event, with guests last and returns applied', async () => {
  const records = [
    { user: '007', item: 'b', rating: 3, time: 1.7e9 + 9, order: 'B', event: 'purchase' },
    { user: '007', item: 'b', rating: 1, time: 1.7e9 + 20, order: 'C', event: 'refund' },
    { user: '007', item: '=1+1', rating: 1, time: 1.7e9, order: 'A', event: 'view' },
    { item: 'b', rating: 0.1, time: 1.7e9 + 5, order: 'D', event: 'purchase' },
  ];
  const events = await (await readRatings(records)).exportEvents();
  expect(events).toEqual({
    user: ['007', '007', null],
    item: ['=1+1', 'b', 'b'],
    rating: Float64Array.of(1, 2, 0.1),
    time: Float64Array.of(1.7e9, 1.7e9 + 9, 1.7e9 + 5),
    order: Uint32Array.of(1, 2, 3),
    event: ['view', 'purchase', 'purchase'],
    weight: Float64Array.of(0.25, 1, 1),
  });
  expect(await (await readRatings(events)).exportEvents()).toEqual(events);
});

test.each([
  ['quantities', 'user,item,quantity\nann,mug,2\nann,mug,3\nann,jug,1\nbo,mug,1\n', {}],
  [
    'event weights',
    'user,item,event\nann,mug,view\nann,mug,purchase\nann,jug,view\nbo,mug,view\n',
    { eventWeights: { view: 0.1 } },
  ],
])('columns of %s read back with the original kind and eventWeights', async (_, csv, options) => {
  const ratings = await readRatings(toBytes(csv), options);
  const copy = await readRatings(await ratings.exportEvents(), { ...options, kind: ratings.summary.kind });
  expect(await getObservables(copy)).toEqual(await getObservables(ratings));
});

const IDS = [
  '007',
  '7',
  '=1+1',
  "'=1+1",
  "''",
  '-5',
  "'-5",
  '@a',
  '+',
  'a,b',
  'a;b',
  'say "hi"',
  'é 日本',
  '1.0',
];

test('a CSV of any log reads back as the same data, and has no formula', () =>
  checkWithSeeds(60, async ({ below, chance, pick }) => {
    const kind = pick(['ratings', 'counts', 'events']);
    const [hasTimes, hasOrders, hasTypes] = [chance(0.7), chance(0.5), kind !== 'ratings' && chance(0.5)];
    const firstTime = pick([1.7e9, 40_000, 20_240_101]);
    const rows = Array.from({ length: 2 + below(25) }, (_, order) => {
      const user = hasOrders && order > 0 && chance(0.5) ? '' : pick(IDS);
      const time = firstTime + below(4);
      return Array.from({ length: 1 + below(4) }, () => ({
        user,
        item: pick(IDS),
        rating: kind === 'ratings' ? pick([-1.5, 0, 3, 4.1]) : pick([1, 2, 0.1, 1200, 1e-7]),
        ...(hasTimes && { time: chance(0.1) ? '' : time + below(3) / 4 }),
        ...(hasOrders && { order }),
        ...(hasTypes && { event: pick(['view', 'purchase', '=odd']) }),
      }));
    }).flat();
    const ratings = await readRatings(rows, { kind, eventWeights: { view: 0.3 } });
    const csv = await expectRoundTrip(ratings);
    for (const cell of csvParseRows(csv).flat())
      if (Number.isNaN(Number(cell))) expect(cell).not.toMatch(/^[=+\-@]/);
  }));

const repeatRows = (count, createRow) => Array.from({ length: count }, (_, row) => createRow(row));
const toRatings = (rows, options) =>
  readRatings(toBytes(rows.map((row) => row.map((cell) => quoteCell(String(cell)))).join('\n')), options);

test.each([
  [
    'lists',
    { layout: 'lists' },
    [
      ['ann', 'c', 'postage', 'c', 'a'],
      ['bo', 'a', 'c'],
    ],
  ],
  ['baskets', { layout: 'baskets' }, repeatRows(12, (row) => ['milk', `item ${row % 3}`])],
  ['sessions as users', {}, [['session', 'item'], ...repeatRows(12, (row) => [`=s${row >> 1}`, row % 3])]],
  [
    'a marker of unrated items',
    { unrated: 2 },
    [['user', 'item', 'rating'], ...repeatRows(9, (row) => [row % 4, row % 3, 2 + (row % 3)])],
  ],
  [
    'a rating of −1',
    { unrated: false },
    [['user', 'item', 'rating'], ...repeatRows(9, (row) => [row % 4, row % 3, [-1, 3, 5][row % 3]])],
  ],
  [
    'charges and titles',
    {},
    [
      ['order', 'user', 'item', 'title'],
      ...repeatRows(24, (row) => [
        row >> 1,
        `u${(row % 14) >> 1}`,
        ...(row % 2 ? ['P', 'POSTAGE'] : [row % 4, `-${row % 4}% mug`]),
      ]),
    ],
  ],
])('a CSV keeps %s', async (_, options, rows) => expectRoundTrip(await toRatings(rows, options)));

test.each([
  ['one item for each user', repeatRows(30, (row) => [`u${row}`, `i${row}`])],
  ['one user', repeatRows(5, (row) => ['ann', row])],
  ['ids that look like floats', repeatRows(6, (row) => [`${row % 2}.0`, `${row % 3}.0`])],
  [
    'a comment mark, a repeated header and a totals label',
    [
      ['# a', 'x'],
      ['user', 'item'],
      ['ä', 'x'],
      ['合計', 'x'],
    ],
  ],
  ['a placeholder of guests', [['ann', 'i0'], ...repeatRows(9, (row) => ['guest', `i${row}`])]],
])('the ids of an exported file are never reinterpreted: %s', async (_, pairs) => {
  const csv = toCsv([['user', 'item', 'covarec:v1'], ...pairs.map((pair) => [...pair, ''])]);
  const { user, item } = await (await readRatings(toBytes(csv))).exportEvents();
  expect(user.map((id, row) => `${id} ${item[row]}`).sort()).toEqual(
    pairs.map((pair) => pair.join(' ')).sort(),
  );
});

test("one customer's text is not made publishable by an export", async () => {
  const records = repeatRows(60, (row) => ({ user: `u${row >> 1}`, item: row % 2 ? 'mug' : 'tea' }));
  records[1].title = 'Mug for Ann Smith';
  const copy = await readRatings(toBytes(await writeCsv(await readRatings(records))));
  expect(await copy.findItems('mug')).toMatchObject([{ title: 'Mug for Ann Smith' }]);
  const published = await loadModel(await (await train(copy, { method: 'popular' })).save());
  const [mug] = await published.recommendFor(['tea']);
  expect([mug.item, mug.title]).toEqual(['mug', undefined]);
});
