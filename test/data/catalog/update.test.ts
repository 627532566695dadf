import { describe, expect, test } from 'vitest';
import { loadModel, readRatings, train } from '../../../src/index.ts';
import { packFile, unpackFile } from '../../storage/support.ts';
import { toBytes } from '../../io/support.ts';

const toCsv = (records) =>
  toBytes([Object.keys(records[0]), ...records.map(Object.values)].map((row) => row.join(',')).join('\n'));
const createSkus = (count) => Array.from({ length: count }, (_, index) => `P${10 + index}`);
const SKUS = createSkus(40);
/** Every item has 12 buyers. */
const createLines = (skus) =>
  skus.flatMap((sku, item) => Array.from({ length: 12 }, (_, buyer) => ({ user: `u${item + buyer}`, sku })));
const LOG = toCsv(createLines(SKUS));
const createFeed = (skus, getColumns = () => ({})) => toCsv(skus.map((sku) => ({ sku, ...getColumns(sku) })));
const createCatalog = (skus, getColumns = () => ({})) =>
  createFeed(skus, (sku) => ({ title: `Lamp ${sku}`, Price: 5, ...getColumns(sku) }));
const createStockFeed = (skus) => createFeed(skus, () => ({ price: 7, stock: 3 }));
const omit = (skus, ...omitted) => skus.filter((sku) => !omitted.includes(sku));

const trainPopular = (ratings) => train(ratings, { method: 'popular' });
const listItems = async (model, rules) =>
  (await model.recommendFor([], { count: 100, ...rules })).map(({ item }) => item).sort();
const findNote = (ratings, code) => ratings.summary.codedNotes.find((note) => note.code === code);

/** Each route applies catalogs in turn to ratings that were read before, and returns a model and its notes. */
const applyToModel = (prepareModel) => async (ratings, catalogs) => {
  let model = await prepareModel(await trainPopular(ratings));
  for (const catalog of catalogs) model = await model.withCatalog(catalog);
  return { model, notes: model.info.notes };
};
const ROUTES = Object.entries({
  withCatalog: applyToModel((model) => model),
  'withCatalog on a file with users': applyToModel(async (model) =>
    loadModel(await model.save({ includeUsers: true })),
  ),
  'withCatalog on a published file': applyToModel(async (model) =>
    loadModel(await model.save({ attributes: Object.keys((await model.recommendFor([]))[0].attributes) })),
  ),
  async readRatings(ratings, catalogs) {
    for (const catalog of catalogs) ratings = await readRatings([ratings, catalog]);
    return { model: await train(ratings, { method: 'content' }), notes: ratings.summary.notes };
  },
});

describe.each(ROUTES)('%s', (_, applyCatalogs) => {
  const updateCatalog = async (first, ...later) => applyCatalogs(await readRatings([LOG, first]), later);
  const createStatusCatalog = (...drafts) =>
    createCatalog([...SKUS, 'UNSOLD'], (sku) => ({ Status: drafts.includes(sku) ? 'draft' : 'active' }));

  test.each([
    ['prices and stock', createStockFeed([...SKUS, 'UNSOLD'])],
    ['a status that is about stock', createFeed([...SKUS, 'UNSOLD'], () => ({ status: 'in stock' }))],
  ])('does not list drafts after a feed of %s', async (_, feed) => {
    const { model } = await updateCatalog(createStatusCatalog('P11', 'UNSOLD'), feed);
    expect(await listItems(model)).toEqual(omit(SKUS, 'P11'));
  });

  test('lists products that became active, and not one that became a draft', async () => {
    const { model } = await updateCatalog(createStatusCatalog('P11', 'UNSOLD'), createStatusCatalog('P12'));
    expect(await listItems(model)).toEqual([...omit(SKUS, 'P12'), 'UNSOLD']);
  });

  test('does not list a dropped product until a catalog has it again', async () => {
    const dropped = createStockFeed(omit(SKUS, 'P13'));
    const { model, notes } = await updateCatalog(createCatalog([...SKUS, 'UNSOLD']), dropped);
    expect(await listItems(model)).toEqual(omit(SKUS, 'P13'));
    expect(notes.join()).toMatch(/lacks \d of the 4\d items.*in no list/);
    const restored = await updateCatalog(createCatalog(SKUS), dropped, createStockFeed(SKUS));
    expect(await listItems(restored.model)).toEqual(SKUS);
  });

  test('replaces columns that differ only in spelling', async () => {
    const { model } = await updateCatalog(
      createCatalog(SKUS, () => ({ 'In stock?': 1 })),
      createFeed(SKUS, (sku) => ({ price: 7, in_stock: sku !== 'P14' })),
    );
    for (const name of ['in_stock', 'In stock?'])
      expect(await listItems(model, { where: { [name]: true } })).toEqual(omit(SKUS, 'P14'));
    expect(await listItems(model, { where: { Price: { max: 6 } } })).toEqual([]);
    const [first] = await model.recommendFor([], { only: ['P10'] });
    expect([first.title, first.attributes]).toEqual(['Lamp P10', { price: 7, in_stock: true }]);
  });

  test('applies a feed of 2 of 40 products to those 2, keeps the others, and says so', async () => {
    const { model, notes } = await updateCatalog(createCatalog(SKUS), createStockFeed(SKUS.slice(0, 2)));
    expect(await listItems(model)).toEqual(SKUS);
    expect(await listItems(model, { where: { price: 5 } })).toEqual(SKUS.slice(2));
    expect(notes.join()).toMatch(/lacks 38 of the 40 items.*partial/);
  });
});

test('files that are read together share one column for two spellings', async () => {
  const model = await trainPopular(
    await readRatings([LOG, createFeed(SKUS.slice(0, 1), () => ({ price: 7 })), createCatalog(SKUS)]),
  );
  const list = await model.recommendFor([], { only: ['P10', 'P11'] });
  expect(list.map(({ attributes }) => attributes)).toEqual([{ price: 7 }, { price: 5 }]);
});

describe('items of the log that the catalog lacks', () => {
  test('count in histories and are in no list', async () => {
    const ratings = await readRatings([LOG, createCatalog(SKUS.slice(10))]);
    expect(findNote(ratings, 'CATALOG_ABSENT').params).toEqual({ count: 10, items: SKUS.slice(0, 10) });
    const model = await train(ratings, { method: 'itemknn' });
    const extended = await trainPopular(await readRatings([ratings, toBytes('user,sku\nnew,P10\nnew,P30')]));
    for (const one of [model, await loadModel(await model.save()), extended])
      expect(await listItems(one)).toEqual(SKUS.slice(10));
    expect((await model.recommendFor(['P19']))[0].item).toBe('P20');
    expect((await model.recommendFor(['P19']))[0].score).toBeGreaterThan(0);
  });

  test.each([
    ['prices for half', 20, createCatalog],
    ['only titles for 70%', 28, (skus) => createFeed(skus, (sku) => ({ title: `Film ${sku}` }))],
  ])('are listed where the file has %s of the items', async (_, count, createFile) => {
    const ratings = await readRatings([LOG, createFile(SKUS.slice(0, count))]);
    expect(findNote(ratings, 'CATALOG_PARTIAL').params.count).toBe(40 - count);
    expect(await listItems(await trainPopular(ratings))).toEqual(SKUS);
  });

  test('are in no list where they are the majority but have no recent sales', async () => {
    const current = SKUS.slice(30);
    const lines = createLines(SKUS).map((line) => ({
      ...line,
      date: current.includes(line.sku) ? '2025-06-01' : '2024-06-01',
    }));
    const ratings = await readRatings([toCsv(lines), createCatalog(current)]);
    expect(await listItems(await trainPopular(ratings))).toEqual(current);
  });
});

test('a stored `removed` flag opens as a charge or a withdrawn product', async () => {
  const lines = createLines([...SKUS, 'Postage']).map((line) => ({ order_id: `o-${line.user}`, ...line }));
  const catalog = createCatalog(SKUS, (sku) => ({ Status: sku === 'P11' ? 'draft' : 'active' }));
  const bytes = await (
    await trainPopular(await readRatings([toCsv(lines), catalog]))
  ).save({ includeUsers: true });
  const file = unpackFile(bytes);
  const { removed } = file.manifest.catalog;
  expect(removed.filter(Boolean)).toEqual(['withdrawn', 'charge']);
  file.manifest.catalog.removed = removed.map((reason) => reason && true);
  const model = await loadModel(packFile(file, 2));
  expect(await listItems(model)).toEqual(omit(SKUS, 'P11'));
  expect(unpackFile(await model.save({ includeUsers: true })).manifest.catalog.removed).toEqual(removed);
});
