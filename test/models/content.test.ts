import { inflateSync } from 'node:zlib';
import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { loadModel, readRatings, train } from '../../src/index.ts';
import { resolveDataPath, resolveFixturePath, REAL_DATA } from '../support/data.ts';
import { matchError, getItemIds } from '../support/ratings.ts';
import { encodeCsv, simulateShop } from '../support/shop.ts';

const shop = simulateShop({ unsold: 24 });
const { orders } = shop;
const products = shop.products.map(({ parent: _, ...product }) => product);
const getKind = (item) => item.slice(1) % 4;
const isNew = (item) => item.slice(1) >= 120;
const NEW = getItemIds(products).filter(isNew);
const readManifest = (bytes) => inflateSync(bytes.subarray(24)).toString();

let ratings, auto;
beforeAll(async () => {
  ratings = await readRatings([encodeCsv(orders), encodeCsv(products)]);
  auto = await train(ratings, { method: 'auto' });
});

describe('a catalog alone', () => {
  const alone = async (titles) =>
    train(await readRatings(encodeCsv(titles.map((title, id) => ({ id, title })))), { method: 'auto' });

  test.each([
    [
      'Latin',
      ['Green teas of Japan', 'A history of bicycles', 'Brewing green tea', 'Mending bicycles'],
      'green tea',
    ],
    ['Cyrillic', ['Зелёный чай', 'Ремонт велосипеда', 'Чай с мятой', 'Выбор велосипеда'], 'чай'],
    ['Chinese', ['如何冲泡绿茶', '自行车维修', '绿茶的历史', '自行车旅行'], '绿茶'],
    ['Thai', ['วิธีชงชาเขียว', 'ซ่อมจักรยาน', 'ชาเขียวเย็น', 'จักรยานพับได้'], ''],
    ['Devanagari', ['हरी चाय', 'साइकिल मरम्मत', 'चाय का इतिहास', 'साइकिल यात्रा'], 'चाय'],
  ])('in %s gives similar items, lists and reasons, when saved too', async (_, titles, word) => {
    const trained = await alone(titles);
    for (const model of [trained, await loadModel(await trained.save())]) {
      expect((await model.similarItems(0))[0].item).toBe('2');
      expect((await model.recommendFor([1]))[0].item).toBe('3');
      const [{ item, shared }] = await model.explain([0, 1], 2);
      expect([item, shared[0]]).toEqual(['0', expect.stringContaining(word)]);
    }
  });

  test('is rejected by a method that needs ratings, and content says when there is none', async () => {
    await expect(train(await readRatings(encodeCsv(products)), { method: 'ease' })).rejects.toMatchObject(
      matchError('UNSUITABLE_DATA', /content/),
    );
    const blind = await train(await readRatings(orders), { method: 'content' });
    expect(blind.info.notes).toEqual([expect.stringMatching(/No catalog.*best sellers/)]);
    expect(getItemIds(await blind.recommendFor(['i77']))).toEqual(getItemIds(await blind.recommendFor([])));
  });
});

test("content's scores are those of a reference ridge regression", async () => {
  const tags = Array.from({ length: 30 }, (_, n) => [...new Set([n % 3, 3 + (n % 5), 3 + ((n * n) % 7)])]);
  const model = await train(
    await readRatings(
      encodeCsv(tags.map((itemTags, id) => ({ id, tags: itemTags.map((tag) => `t${tag}`).join('|') }))),
    ),
    { method: 'content' },
  );
  const computeIdf = (tag) =>
    (1 + Math.log(30 / tags.filter((itemTags) => itemTags.includes(tag)).length)) ** 0.75;
  const lengths = tags.map((itemTags) => Math.hypot(...itemTags.map(computeIdf)));
  const meanLength = lengths.reduce((sum, length) => sum + length) / 30;
  const rows = tags.map((itemTags) =>
    Array.from({ length: 10 }, (_, tag) =>
      itemTags.includes(tag)
        ? computeIdf(tag) / Math.max(meanLength, Math.hypot(...itemTags.map(computeIdf)))
        : 0,
    ),
  );
  const history = [2, 7, 19];
  let weights = new Array(10).fill(0);
  const getScore = (row) => row.reduce((sum, value, tag) => sum + value * weights[tag], 0);
  // Gradient descent on ‖Fw − x‖² + 5‖w‖².
  for (let step = 0; step < 500; step++)
    weights = weights.map(
      (weight, tag) =>
        weight -
        0.04 *
          rows.reduce((sum, row, id) => sum + row[tag] * (getScore(row) - history.includes(id)), 5 * weight),
    );
  const list = await model.recommendFor(history, { count: 30 });
  expect(list).toHaveLength(27);
  for (const { item, score } of list) expect(score).toBeCloseTo(getScore(rows[item]), 5);
});

describe('auto', () => {
  test('ranks cold items by taste, finds items similar to them, and folds them in', async () => {
    expect(auto.info.items).toBe(144);
    expect(getItemIds(await auto.recommend('u1', { only: NEW, count: 3 })).map(getKind)).toEqual([1, 1, 1]);
    expect(getItemIds(await auto.similarItems('i122', { count: 5 })).map(getKind)).toEqual([2, 2, 2, 2, 2]);
    expect(getItemIds(await auto.recommendFor(['i123'], { count: 5 })).map(getKind)).toEqual([3, 3, 3, 3, 3]);
    const among = async (history) =>
      getItemIds(await auto.recommendFor(history)).filter((item) => getKind(item) === 3).length;
    expect(await among(['i40', 'i123', 'i127'])).toBeGreaterThan(await among(['i40']));
    expect(getItemIds(await auto.similarItems('i41', { count: 30 })).some(isNew)).toBe(true);
  });

  test('gives the same list whatever it was asked before', async () => {
    const file = await (await train(ratings, { method: 'content' })).save();
    const [fresh, used] = [await loadModel(file), await loadModel(file)];
    for (const item of ['i2', 'i7', 'i125']) await used.recommendFor([item, 'i40']);
    expect(await used.recommendFor(['i1', 'i7'])).toEqual(await fresh.recommendFor(['i1', 'i7']));
  });

  test('lists substitutes as similar items, and complements only for carts', async () => {
    const kinds = ['Coffee Dripper', 'Gooseneck Kettle', 'Garden Trowel', 'Watering Can'];
    const makes = ['Glass', 'Copper', 'Enamel', 'Steel'];
    const catalog = kinds.flatMap((kind, k) =>
      makes.map((make, m) => ({ item: `${k}-${m}`, title: `${make} ${kind}` })),
    );
    // Each has one thing of a kind, and one of the kind that goes with it.
    const bought = Array.from({ length: 320 }, (_, n) => [
      { user: `u${n}`, item: `${2 * (n % 2)}-${(n >> 1) % 4}` },
      { user: `u${n}`, item: `${2 * (n % 2) + 1}-${(n >> 3) % 4}` },
    ]).flat();
    const model = await train(await readRatings([encodeCsv(bought), encodeCsv(catalog)]));
    const kindsIn = (list) => getItemIds(list).map((item) => item[0]);
    expect(kindsIn(await model.similarItems('0-0', { count: 4 }))).toEqual(['0', '0', '0', '1']);
    expect(kindsIn(await model.boughtTogether(['0-0'], { count: 3 }))).toEqual(['1', '1', '1']);
  });

  test('explains the scores of old and new items', async () => {
    const history = ['i1', 'i5', 'i125'];
    for (const only of [['i9'], ['i129']]) {
      const [{ item, score }] = await auto.recommendFor(history, { only });
      const parts = await auto.explain(history, item);
      expect(parts.reduce((sum, { contribution }) => sum + contribution, 0) / score).toBeCloseTo(1, 0);
      expect(parts[0].shared.join()).toContain('teapot');
    }
  });

  test('leaves the methods that are named as they were', async () => {
    const [bare, described] = await Promise.all(
      [await readRatings(orders), ratings].map((data) => train(data, { method: 'ease' })),
    );
    expect((await described.recommendAll()).indices).toEqual((await bare.recommendAll()).indices);
  });
});

describe('withCatalog', () => {
  const today = [
    ...products
      .filter((_, n) => n % 10 !== 3)
      .map(({ item, title, price }) => ({ item, title, price: price + 100 || '' })),
    { item: 'fresh', title: 'Green teapot', price: 500 },
  ];
  const gone = (item) => item.slice(1) % 10 === 3;

  test.each([
    ['auto', true],
    ['auto', false],
    ['wrmf', true],
    ['rmf', false],
  ])(
    'over %s (published: %s) has the new prices and products, and never lists the removed',
    async (method, published) => {
      const data =
        method === 'rmf'
          ? await readRatings(orders.map((order, index) => ({ ...order, rating: 1 + (index % 5) })))
          : ratings;
      const trained = await train(data, { method });
      const earlier = published ? await loadModel(await trained.save()) : trained;
      const before = await earlier.recommendFor(['i1', 'i13']);
      const updated = await earlier.withCatalog(encodeCsv(today));
      expect(await earlier.recommendFor(['i1', 'i13'])).toEqual(before);
      const saved = await loadModel(
        await updated.save(published ? { attributes: ['price'] } : { includeUsers: true }),
      );
      await earlier.dispose();
      for (const model of [updated, saved]) {
        expect((await model.popularItems({ popularCount: 50 })).filter(gone)).toEqual([]);
        for (const history of [[], ['i13'], ['fresh']])
          expect(
            getItemIds(await model.recommendFor(history, { count: 200, pin: ['i3'] })).filter(gone),
          ).toEqual([]);
        expect(await model.recommendFor(['i1'], { where: { price: { min: 200 } } })).toMatchObject([
          { item: 'fresh', attributes: { price: 500 } },
        ]);
        expect((await model.similarItems('fresh'))[0].title).toBe('Green teapot');
      }
      const listKnownItems = (list) =>
        getItemIds(list)
          .filter((item) => item !== 'fresh' && !gone(item) && !isNew(item))
          .slice(0, 5);
      if (method !== 'auto')
        expect(listKnownItems(await updated.recommendFor(['i1', 'i13']))).toEqual(listKnownItems(before));
      if (method === 'rmf') expect((await updated.predict('u1', 'fresh')).baseline).toBe(true);
    },
  );

  test('of stock alone keeps the titles', async () => {
    const model = await auto.withCatalog(
      products.map(({ item }) => ({ item, stock: item === 'i8' ? 4 : 0 })),
    );
    expect(await model.recommendFor(['i4'], { where: { stock: { min: 1 } } })).toMatchObject([
      { item: 'i8', title: 'Plain lamp' },
    ]);
  });

  test('works on a version 1 file', async () => {
    const earlier = await loadModel(readFileSync(resolveFixturePath('models/v1/auto.covarec')));
    const [first, second] = await earlier.popularItems({ popularCount: 2 });
    const titles = { [first]: 'Brass lamp', [second]: 'Wool rug', added: 'Tall lamp' };
    const model = await earlier.withCatalog(
      encodeCsv(Object.entries(titles).map(([id, title]) => ({ id, title }))),
    );
    // Two items are a partial catalog, so the others stay.
    const before = getItemIds(await earlier.recommendFor([first], { count: 100 }));
    expect(getItemIds(await model.recommendFor([first], { count: 100 })).sort()).toEqual(
      [...before, 'added'].sort(),
    );
    expect(getItemIds(await model.similarItems('added'))[0]).toBe(first);
  });

  test('rejects a catalog of other ids, with examples', () =>
    expect(
      auto.withCatalog(
        encodeCsv([
          { item: 'X-1', title: 'Lamp' },
          { item: 'X-2', title: 'Rug' },
        ]),
      ),
    ).rejects.toMatchObject(matchError('UNSUITABLE_DATA', /"X-1".*"i0"/)));
});

describe('a published file', () => {
  const publish = async (orders, products, options) =>
    (await train(await readRatings([encodeCsv(orders), encodeCsv(products)]), { method: 'content' })).save(
      options,
    );
  const secret = (salt) =>
    products.map((product, n) => ({
      ...product,
      supplier: `Hidden ${(n * salt) % 7}`,
      cost: 7654.25 + salt,
      parent: `Style${salt}-${n >> 1}`,
    }));

  test('is the same whatever the columns that are not named hold', async () => {
    const [first, second] = await Promise.all(
      [1, 3].map((salt) => publish(orders, secret(salt), { attributes: ['price'] })),
    );
    expect(first).toEqual(second);
    const model = await loadModel(first);
    expect(
      Object.keys((await model.similarItems('i4', { where: { price: { max: 50 } } }))[0].attributes),
    ).toEqual(['price']);
    expect(getItemIds(await model.recommendFor(['i4'], { count: 200 }))).toHaveLength(71);
  });

  test('of auto holds no such column, and a private one holds them all', async () => {
    const model = await train(await readRatings([encodeCsv(orders), encodeCsv(secret(1))]), {
      method: 'auto',
    });
    expect(readManifest(await model.save())).not.toMatch(/supplier|hidden|cost|7655|style|brand/i);
    const again = await loadModel(await model.save({ includeUsers: true }));
    expect(await again.recommend('u1')).toEqual(await model.recommend('u1'));
    await expect(model.save({ attributes: ['margin'] })).rejects.toMatchObject(
      matchError('BAD_OPTION', /"margin".*"supplier"/),
    );
  });

  test('is the same whether or not one user had an item of the catalog, or one outside it', async () => {
    const lines = orders.map((order) => ({ ...order, title: '' }));
    const catalog = products.map((product) =>
      product.item === 'i130' ? { ...product, title: '' } : product,
    );
    const rare = [
      { user: 'u1', item: 'i130', title: 'For Ann' },
      { user: 'u1', item: 'custom', title: 'For Bo' },
    ];
    const [withoutRare, withRare] = await Promise.all(
      [lines, [...lines, ...rare]].map(async (all) => JSON.parse(readManifest(await publish(all, catalog)))),
    );
    for (const part of ['items', 'catalog', 'newItems']) expect(withRare[part]).toEqual(withoutRare[part]);
    expect(withoutRare.newItems.items).toContain('i130');
  });

  test('of a shop with too few orders to publish falls back to content', async () => {
    const model = await train(await readRatings([encodeCsv(orders.slice(0, 30)), encodeCsv(products)]), {
      method: 'auto',
    });
    const published = await loadModel(await model.save());
    expect(published.info).toMatchObject({ method: 'content', items: 144 });
    expect(getItemIds(await published.recommendFor(['i2'], { count: 3 })).map(getKind)).toEqual([2, 2, 2]);
  });
});

test(
  'the published goodbooks model knows every book, and an unrated Harry Potter is like the others',
  REAL_DATA,
  async () => {
    const books = await readRatings(
      ['ratings.csv', 'books.csv'].map((name) => resolveDataPath(`goodbooks/${name}`)),
    );
    const model = await loadModel(await (await train(books, { method: 'auto' })).save());
    expect(model.info.items).toBe(10_000);
    const unrated = (await books.findItems('harry potter')).filter(({ ratings }) => ratings === 0);
    expect(unrated.length).toBeGreaterThan(0);
    for (const { item, title } of unrated.filter(({ title }) => /^(The )?Harry Potter/.test(title)))
      expect((await model.similarItems(item))[0].title, title).toMatch(/Harry Potter/);
  },
);
