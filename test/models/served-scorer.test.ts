import { beforeAll, expect, test } from 'vitest';
import { loadModel, readRatings, train } from '../../src/index.ts';
import { packFile, unpackFile } from '../storage/support.ts';
import { getItemIds } from '../support/ratings.ts';
import { encodeCsv, simulateShop } from '../support/shop.ts';

const { orders, products } = simulateShop({ unsold: 24 });
const catalog = encodeCsv(products.map(({ item, title, category }) => ({ item, title, category })));
const HISTORY = ['i1', 'i5', 'i121'];

let model, bytes;
beforeAll(async () => {
  model = await train(await readRatings([encodeCsv(orders), catalog]), { method: 'auto' });
  bytes = await model.save({ includeUsers: true });
});

function loadModified(bytes, modify) {
  const file = unpackFile(bytes);
  modify(file.manifest.model.fitted.numbers);
  return loadModel(packFile(file));
}

const getLists = async (model) => [
  await model.recommendFor(HISTORY, { count: 50 }),
  await model.similarItems('i1'),
];

test('a file has the lists of its model', async () =>
  expect(await getLists(await loadModified(bytes, () => {}))).toEqual(await getLists(model)));

test.each([
  ['coldItemWeight', 5],
  ['topCount', 1],
  ['squaredCosineWeight', 0],
  ['halfColdCount', 50],
  ['minContentScore', 100],
  ['regularization', 500],
  ['denseFeatureCount', 1],
  ['maxEntryCount', 1],
])("the content mix is served with the file's %s", async (name, value) => {
  const modified = await loadModified(bytes, (numbers) => (numbers[name] = value));
  expect(await getLists(modified)).not.toEqual(await getLists(model));
});

test("a catalog that is added to a model without one is mixed in by the file's constants", async () => {
  const saved = await (
    await train(await readRatings(orders), { method: 'slim' })
  ).save({ includeUsers: true });
  const countNewItems = async (coldItemWeight) => {
    const loaded = await loadModified(saved, (numbers) => Object.assign(numbers, { coldItemWeight }));
    const list = await (await loaded.withCatalog(catalog)).recommendFor(['i1', 'i5'], { count: 5 });
    return getItemIds(list).filter((item) => item.slice(1) >= 120).length;
  };
  expect([await countNewItems(0), await countNewItems(100)]).toEqual([0, 5]);
});

test("auto's validation score includes the new items, which take slots in its lists", async () => {
  const soldItems = products.slice(0, 120).map(({ item, title, category }) => ({ item, title, category }));
  const { info } = await train(await readRatings([encodeCsv(orders), encodeCsv(soldItems)]), {
    method: 'auto',
  });
  expect(model.info.members).toEqual(info.members);
  expect(model.info.validation).toBeLessThan(info.validation);
});
