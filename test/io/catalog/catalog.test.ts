import { describe, expect, test } from 'vitest';
import { inferColumnHints } from '../../../src/io/catalog/column-hints.ts';
import { parseAttribute } from '../../../src/io/catalog/parse-attributes.ts';
import { loadModel, readRatings, train } from '../../../src/index.ts';
import { toBytes, checkWithSeeds, readFiles } from '../support.ts';

const orders = 'user,sku\na,1\na,2\nb,2\nb,3';
const readAttributes = async (files) =>
  (await readFiles({ orders, ...files })).items.map(({ attributes }) => attributes);

describe('columns', () => {
  test('are typed as text, categories, numbers and flags', async () => {
    const catalog = [
      'sku,title,Price,In stock,stock,authors,zip,description',
      '1,Lamp,"$1,299.50",yes,1,"Ann Lee, Bo Wu",007,"Bright, tall"',
      '2,Cup,12,no,0,Bo Wu,012,NA',
      '3,Jug,on request,,1,,,',
    ].join('\n');
    expect(await readAttributes({ catalog })).toEqual([
      {
        Price: 1299.5,
        'In stock': true,
        stock: 1,
        authors: 'Ann Lee|Bo Wu',
        zip: '007',
        description: 'Bright, tall',
      },
      { Price: 12, 'In stock': false, stock: 0, authors: 'Bo Wu', zip: '012' },
      { stock: 1 },
    ]);
  });

  test('may have decimal commas, any name, and no title beside them', async () => {
    const [first] = await readAttributes({
      stock: 'sku;Preis;__proto__\n1;1.299,50 €;a\n2;3,5 €;a\n3;1 €;a',
    });
    expect(Object.entries(first)).toEqual([
      ['Preis', 1299.5],
      ['__proto__', 'a'],
    ]);
  });

  test('hold the prices that a shop wrote, in its own currency and locale', () =>
    checkWithSeeds(100, async ({ pick, below }) => {
      const [locale, currency] = pick([
        ['en-US', 'USD'],
        ['en-GB', 'GBP'],
        ['de-DE', 'EUR'],
        ['fr-FR', 'EUR'],
        ['pt-BR', 'BRL'],
        ['sv-SE', 'SEK'],
        ['de-CH', 'CHF'],
        ['en-US', 'JPY'],
      ]);
      const { format } = new Intl.NumberFormat(locale, { style: 'currency', currency });
      const prices = Array.from(
        { length: 1 + below(6) },
        () => below(10 ** (1 + below(8))) / (currency === 'JPY' ? 1 : 100),
      );
      expect(parseAttribute(inferColumnHints('price'), prices.map(format)), locale).toMatchObject({
        type: 'number',
        values: prices,
      });
    }));

  test("a file of users' tags gives its tags alone, in any row order, and lists no item", async () => {
    const rows = ['a,1,warm,1600000000', 'b,1,brass,1600000001', 'c,1,warm,1600000002', 'a,9,odd,1600000003'];
    for (const lines of [rows, rows.toReversed()]) {
      const { items, newItems } = await readFiles({
        orders,
        'tags.csv': ['userId,sku,tag,timestamp', ...lines].join('\n'),
      });
      expect([items[0].attributes, newItems]).toEqual([{ tag: 'brass|warm' }, undefined]);
    }
  });

  test("variants take what their product's first row says", async () => {
    const catalog =
      'Handle,Title,Vendor,Variant SKU,Variant Price\ntee,Tee,Acme,1,5\ntee,,,2,6\ncap,Cap,Bolt,3,7';
    expect((await readFiles({ orders, catalog })).items[1]).toEqual({
      item: '2',
      title: 'Tee',
      attributes: { Vendor: 'Acme', 'Variant Price': 6 },
    });
  });
});

test.each([
  ['only 1', 'sku,title\n1,Lamp\nS-2,Cup\nS-3,Jug', ['S-2', 'S-3'], ['2', '3']],
  ['none', 'sku,title\nS-1,Lamp\nS-2,Cup', ['S-1', 'S-2'], ['1', '2', '3']],
])(
  'a catalog that has %s of the ids says so, with examples',
  async (amount, catalog, inCatalog, inRatings) => {
    const { summary } = await readFiles({ orders, catalog });
    expect(summary.codedNotes.find(({ code }) => code === 'CATALOG_MISMATCH')).toMatchObject({
      params: { inCatalog, inRatings },
      message: expect.stringContaining(`has ${amount} of the 3 items`),
    });
  },
);

test.each([
  'id,title,price\n1,Lamp,3\n2,Cup,4',
  'slug,title,tags\n1,Lamp,a\n2,Cup,b',
  '[{"id":1,"title":"Lamp","tags":["a","b"]},{"id":2,"title":"Cup"}]',
])('a catalog alone has items and no users: %s', async (catalog) => {
  const { summary, items } = await readFiles(catalog);
  expect(summary).toMatchObject({ users: 0, ratings: 0, catalogItems: 2 });
  expect(items.map(({ item, title }) => `${item} ${title}`)).toEqual(['1 Lamp', '2 Cup']);
});

test.each([', ', ',', '|', ' | ', ';', '\n'])(
  'of pictures parted by %j, the first is the image',
  async (mark) => {
    const [main, back] = ['w_200,h_200/lamp 1.jpg', 'back.jpg'].map((path) => `https://shop.example/${path}`);
    const catalog = `sku,title,Images\n1,Lamp,"${main}${mark}${back}"\n2,Cup,"${main}"\n3,Jug,`;
    expect((await readFiles({ orders, catalog })).items.map(({ image }) => image)).toEqual([
      main,
      main,
      undefined,
    ]);
  },
);

test('search finds a brand after the titles, and cold items', async () => {
  const catalog = 'sku,title,brand\n1,Lamp,Acme\n2,Cup,Bolt\n3,Jug,Bolt\n4,Rug,Acme\n5,Acme guide,Bolt';
  const ratings = await readRatings([orders, catalog].map(toBytes));
  const actual = async (text) => (await ratings.findItems(text)).map(({ item, ratings }) => [item, ratings]);
  expect(await actual('acme')).toEqual([
    ['5', 0],
    ['1', 1],
    ['4', 0],
  ]);
  expect(await actual('bolt ju')).toEqual([['3', 1]]);
});

describe('a product that the site does not show', () => {
  const lines = Array.from({ length: 40 }, (_, user) =>
    [1, 2, 3 + (user % 2)].map((sku) => `u${user},${sku}`),
  );
  const log = toBytes(['user,sku', ...lines.flat(), 'late,2'].join('\n'));
  /** Item 2 has sold well, and 6 never. */
  const createCatalog = (name, shown, unshown) =>
    toBytes(
      [
        `sku,title,${name}`,
        ...[1, 2, 3, 4, 5, 6].map(
          (sku) => `${sku},Lamp ${'abcdez'[sku - 1].repeat(4)},${sku % 4 === 2 ? unshown : shown}`,
        ),
      ].join('\n'),
    );
  const offered = async (model) =>
    (await model.recommendFor(['1']))
      .map(({ item }) => item)
      .sort()
      .join(' ');

  test.each([
    ['Published', '1', '-1'],
    ['Published', 'TRUE', 'FALSE'],
    ['Status', 'active', 'archived'],
    ['post_status', 'publish', 'draft'],
    ['Visibility in catalog', 'visible', 'hidden'],
  ])('is in no list, and its sales still count: %s', async (...column) => {
    const ratings = await readRatings([log, createCatalog(...column)]);
    const notes = ratings.summary.codedNotes.filter(({ code }) => /WITHDRAWN|CHARGES/.test(code));
    expect(notes).toMatchObject([{ code: 'WITHDRAWN', params: { items: ['2', '6'] } }]);
    const model = await train(ratings);
    const published = await loadModel(await model.save());
    const older = await train(await readRatings([log, createCatalog('Color', 'red', 'blue')]));
    const added = await train(await readRatings([ratings, toBytes('user,sku\nnew,1\nnew,3')]));
    const reloaded = await loadModel(await model.save({ includeUsers: true }));
    for (const candidate of [
      model,
      published,
      reloaded,
      added,
      await older.withCatalog(createCatalog(...column)),
    ])
      expect(await offered(candidate)).toBe('3 4 5');
    await expect(published.similarItems('6')).rejects.toMatchObject({ code: 'UNKNOWN_ITEM' });
    const [reason] = await (await train(ratings, { method: 'itemknn' })).explain('late', '1');
    expect(reason.contribution).toBeGreaterThan(0);
  });

  test.each([
    ['Published', 'FALSE', 'FALSE'],
    ['Published', '1999', '0'],
    ['Status', 'Running', 'Ended'],
  ])('is not meant by %s %s %s', async (...column) =>
    expect(await offered(await train(await readRatings([log, createCatalog(...column)])))).toBe('2 3 4 5 6'),
  );

  test("takes its variants with it, where only the product's row says so", async () => {
    const catalog =
      'Handle,Title,Variant SKU,Published\nlamp,Lamp,1,true\ncup,Cup,2,false\ncup,,3,\njug,Jug,4,true';
    expect(await offered(await train(await readRatings([log, toBytes(catalog)])))).toBe('4');
  });
});

test("rules find a WooCommerce export's columns and its paths of categories", async () => {
  const catalog = [
    'SKU,Name,In stock?,Categories',
    '1,Lead,1,Dogs',
    '2,Kibble,0,Dogs > Food > Dry',
    '3,Tuna,1,Cats > Food',
    '4,Guide,1,Dogsledding',
  ].join('\n');
  const model = await train(await readRatings([orders, catalog].map(toBytes)));
  const offered = async (rules) =>
    (await model.recommendFor([], rules))
      .map(({ item }) => item)
      .sort()
      .join(' ');
  expect(await offered({ where: { in_stock: true } })).toBe('1 3 4');
  expect(await offered({ category: 'dogs' })).toBe('1 2');
  expect(await offered({ category: ['Dogs > Food', 'Food'] })).toBe('2');
  expect(await offered({ where: { category: { not: 'Dogs' } } })).toBe('3 4');
});
