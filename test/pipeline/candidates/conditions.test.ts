import { expect, test, vi } from 'vitest';
import { requireColumn } from '../../../src/data/catalog/columns.ts';
import { groupByValue } from '../../../src/data/catalog/groups.ts';
import { findFailingItems } from '../../../src/pipeline/candidates/conditions.ts';

const createTable = () => ({
  items: ['a', 'b', 'c', 'd', 'e'],
  catalog: {
    category: ['Dogs', 'Dogs > Food', 'Dogs > Food > Dry', 'Dogsleds > Parts', 'Cats > Food'],
    attributes: [{ name: 'price', type: 'number', values: [1, 2, 3, 4, 5] }],
  },
});

function listMatchingItems(table, conditions) {
  const failing = findFailingItems(table, 'where', conditions);
  return table.items.filter((_, item) => !failing[item]).join('');
}

test.each([
  ['dogs', 'abc'],
  ['Dogs > Food', 'bc'],
  ['Food', ''],
  [['Cats', 'Dogs > Food > Dry'], 'ce'],
  [{ not: 'Dogs > Food' }, 'ade'],
])('the category %j includes the paths below it', (category, expected) => {
  expect(listMatchingItems(createTable(), { category })).toBe(expected);
});

test.each([
  ['category', ['Dogs', 'Cats', { not: 'Dogs' }], ['abc', 'e', 'de'], 1],
  ['price', [1, [2, 3], { not: 4 }], ['a', 'bc', 'abce'], 0],
])('new conditions on %s do not rescan its distinct values', (name, conditions, expected, scanCount) => {
  const table = createTable();
  const { indexByKey } = groupByValue(requireColumn(table.catalog, 'where', name));
  const spies = [Symbol.iterator, 'keys', 'entries'].map((method) => vi.spyOn(indexByKey, method));
  expect(conditions.map((condition) => listMatchingItems(table, { [name]: condition }))).toEqual(expected);
  expect(spies.flatMap((spy) => spy.mock.calls)).toHaveLength(scanCount);
});
