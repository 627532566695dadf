// @module-tag slow
/** Text from users' rows is published only where enough distinct users share it. The shops are simulated. */
import { describe, expect, test } from 'vitest';
import { describeOptions, loadModel, readRatings, train } from '../../src/index.ts';
import { toBytes, createRandomTools } from '../io/support.ts';
import { packFile, unpackFile } from '../storage/support.ts';

const { methods } = await describeOptions();
const METHODS = methods.map(({ name }) => name);
/** Matches every personal text below. */
const PERSONAL_TEXT = /private(\d| person)/i;

const toCsv = (records) =>
  toBytes([Object.keys(records[0]), ...records.map(Object.values)].map((row) => row.join(',')).join('\n'));
const createRange = (length) => Array.from({ length }, (_, index) => index);
const createEmail = (user) => `private${user}@example.com`;

/** 120 users with 4 of the 5 products of one group. `mug` and `card` have texts of their buyers' own. */
function createLines(seed) {
  const { shuffle, below } = createRandomTools(seed);
  const lines = [];
  const addLine = (user, sku, title) =>
    lines.push({
      user: `u${user}`,
      sku,
      title,
      category: sku === 'card' ? `For Private${user}` : 'Home',
      url: `https://shop.example/p?id=${sku}&email=${createEmail(user)}`,
      image: `https://shop.example/${sku}.jpg#${createEmail(user)}`,
    });
  for (const user of createRange(120)) {
    for (const index of shuffle(createRange(5)).slice(1)) {
      const sku = `P${user % 4}${index}`;
      addLine(user, sku, `Lamp ${sku}`);
    }
    if (user % 4 === 0) addLine(user, 'card', `Gift card for Private${user} (${createEmail(user)})`);
    if (user % 4 === 1) addLine(user, 'mug', 'Blue mug');
  }
  const repeater = below(120);
  for (let repeat = 0; repeat < 50; repeat++) addLine(repeater, 'mug', 'Mug for Private Person');
  return shuffle(lines);
}

/** Saves `model` for publishing, checks the inflated file for personal text, and returns the items by id. */
async function publishItems(model, options) {
  const { manifest, numbers } = unpackFile(await model.save(options));
  expect(JSON.stringify(manifest) + Buffer.from(numbers).toString('latin1')).not.toMatch(PERSONAL_TEXT);
  const { attributes = [], ...fields } = manifest.catalog;
  const columns = [...Object.entries(fields), ...attributes.map(({ name, values }) => [name, values])];
  return Object.fromEntries(
    manifest.items.map((id, item) => [
      id,
      Object.fromEntries(columns.flatMap(([name, values]) => (values[item] ? [[name, values[item]]] : []))),
    ]),
  );
}
const trainPopular = async (sources, options) =>
  train(await readRatings(sources, options), { method: 'popular' });

function expectSharedTexts(items) {
  expect(items.mug).toEqual({
    title: 'Blue mug',
    category: 'Home',
    url: 'https://shop.example/p?id=mug',
    image: 'https://shop.example/mug.jpg',
  });
  expect(Object.keys(items.card)).toEqual(['url', 'image']);
}

test.each(METHODS)('%s publishes only the shared texts', async (method) => {
  const lines = createLines(METHODS.indexOf(method) + 1).map((line, row) => ({
    ...line,
    rating: 4 + (row % 2),
  }));
  const options = 'iterations' in methods[METHODS.indexOf(method)].options ? { iterations: 10 } : {};
  expectSharedTexts(await publishItems(await train(await readRatings(toCsv(lines)), { method, ...options })));
});

describe('the shared texts alone are published', () => {
  const lines = createLines(1);

  test('from a file with users, which keeps its own titles', async () => {
    const stored = await loadModel(await (await trainPopular(toCsv(lines))).save({ includeUsers: true }));
    expect((await stored.recommendFor([], { only: ['mug'] }))[0].title).toBe('Mug for Private Person');
    expectSharedTexts(await publishItems(stored));
  });

  test('from ratings that were read in parts, with two buyers of an item in each', async () => {
    let ratings;
    for (const part of createRange(15)) {
      const rows = lines.filter(({ user }) => user.slice(1) >> 3 === part);
      ratings = await readRatings(ratings ? [ratings, toCsv(rows)] : toCsv(rows));
    }
    expectSharedTexts(await publishItems(await train(ratings, { method: 'popular' })));
  });

  test('where a catalog lists the items and has blank titles', async () => {
    const skus = [...new Set(lines.map(({ sku }) => sku))];
    const catalog = toCsv(skus.map((sku) => ({ sku, title: sku[0] === 'P' ? `Lamp ${sku}` : '', price: 3 })));
    expectSharedTexts(await publishItems(await trainPopular([toCsv(lines), catalog])));
    expectSharedTexts(await publishItems(await (await trainPopular(toCsv(lines))).withCatalog(catalog)));
    expectSharedTexts(await publishItems(await trainPopular([await readRatings(toCsv(lines)), catalog])));
  });

  test('from a file that is read on threads', async () => {
    const copies = createRange(50).flatMap(() => lines);
    expectSharedTexts(await publishItems(await trainPopular(toCsv(copies), { threads: 2 })));
  });

  test.each(['auto', 'popular'])('in the fallback file of %s for a small shop', async (method) => {
    const rows = lines.filter(({ user }) => user.slice(1) < 28);
    const items = await publishItems(await train(await readRatings(toCsv(rows)), { method }));
    expect(Object.values(items).some(({ title }) => /^Lamp/.test(title))).toBe(true);
  });
});

test("a catalog's title replaces a personal one, and is published", async () => {
  const model = await trainPopular(toCsv(createLines(1)));
  const items = await publishItems(await model.withCatalog([{ sku: 'card', title: 'Gift card' }]));
  expect(items.card.title).toBe('Gift card');
});

test('a user counts once across reads, and a text needs five users', async () => {
  const createGiftLines = (users, title) => users.map((user) => ({ user: `u${user}`, sku: 'box', title }));
  const base = createLines(1).map(({ user, sku }) => ({ user, sku, title: '' }));
  const gifts = createGiftLines([1, 2, 3, 4], 'Box for Private Person');
  const first = await readRatings(
    toCsv([...base, ...gifts, ...createGiftLines(createRange(40).slice(10), '')]),
  );
  expect((await publishItems(await trainPopular([first, toCsv(gifts)]))).box).toEqual({});
  const five = toCsv(createGiftLines([5, 6, 7, 8, 9], 'Box'));
  expect((await publishItems(await trainPopular([first, five]))).box).toEqual({ title: 'Box' });
});

describe.each([
  ['some orders have a customer', (user) => (user % 4 === 3 ? `u${user}` : '')],
  ['no order has a customer', () => ''],
])('where %s', (_, getCustomer) => {
  // Orders that are nearly identical count as one customer, so each user's has six items of its own.
  const ownLines = createRange(6 * 120).map((index) => ({
    user: `u${index % 120}`,
    sku: `own${index}`,
    title: 'Rare',
  }));
  const shop = [...createLines(2), ...ownLines]
    .filter(({ title }) => !title.startsWith('Mug for'))
    .map(({ user, sku, title }) => ({
      order_id: `o-${user}`,
      customer_id: getCustomer(+user.slice(1)),
      sku,
      title,
    }));

  test.each([8, 26, 100])(
    "%i guest orders do not publish one user's text, and other titles stay",
    async (count) => {
      const { pick } = createRandomTools(count);
      const products = shop.filter(({ sku }) => sku[0] === 'P');
      const guestLines = createRange(count).flatMap((order) =>
        [{ sku: 'card', title: 'Gift card for Private Person' }, pick(products), pick(products)].map(
          ({ sku, title }) => ({ order_id: `g-${order}`, customer_id: '', sku, title }),
        ),
      );
      // Near-duplicate guest orders count as one rater, which would leave these items out.
      const items = await publishItems(await trainPopular(toCsv([...shop, ...guestLines])), { minRaters: 1 });
      expect([items.card, items.mug, items.P00]).toEqual([{}, { title: 'Blue mug' }, { title: 'Lamp P00' }]);
    },
  );
});

test('a file of tags publishes only the tags that five users gave', async () => {
  const tags = [
    ...createRange(5).map((user) => ({ userId: `u${user}`, sku: 'mug', tag: 'ceramic' })),
    ...createRange(9).map(() => ({ userId: 'u1', sku: 'mug', tag: 'from Private Person' })),
  ];
  const model = await trainPopular([toCsv(createLines(1)), new File([toCsv(tags)], 'tags.csv')]);
  expect((await publishItems(model, { attributes: ['tag'] })).mug.tag).toBe('ceramic');
});

test("a stored file with users and no support counts publishes its catalog's texts alone", async () => {
  const lines = createLines(1);
  const catalog = toCsv([
    { sku: 'P00', title: 'Tall lamp', price: 3 },
    { sku: 'card', title: '', price: 3 },
  ]);
  const file = unpackFile(await (await trainPopular([toCsv(lines), catalog])).save({ includeUsers: true }));
  const { userTexts, listed } = file.manifest.catalog;
  delete file.manifest.catalog.userTexts;
  file.manifest.catalog.borrowed = userTexts.map(
    (texts, item) => listed[item] && Object.keys(texts).join('|'),
  );
  const stored = await loadModel(packFile(file, 2));
  expect((await stored.recommendFor([], { only: ['card'] }))[0].title).toMatch(PERSONAL_TEXT);
  const items = await publishItems(stored);
  expect([items.P00, items.card, items.mug]).toEqual([{ title: 'Tall lamp' }, {}, {}]);
});
