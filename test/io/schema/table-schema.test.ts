import { readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { VOCABULARY } from '../../../src/io/column-names/vocabulary.ts';
import { selectLogTables } from '../../../src/io/schema/select-tables.ts';
import { resolveFixturePath } from '../../support/data.ts';
import { formatShopCsv, generateOrderLines, SHOP_FORMATS } from '../shops.ts';
import { createRandomTools, readFiles } from '../support.ts';

const SELECT_TABLES = '../../../src/io/schema/select-tables.ts';
vi.mock('../../../src/io/schema/select-tables.ts', { spy: true });

/** Order 1 has a status on its first line only. */
const createOrders = (statusName) =>
  `order_id,customer,sku,qty,${statusName}\n1,a,x,1,cancelled\n1,a,y,1,\n2,b,x,1,paid\n2,b,y,1,\n3,a,z,1,paid`;
const WITHOUT_ORDER = 'a z 1; b x 1; b y 1';
const WITHOUT_LINE = `a y 1; ${WITHOUT_ORDER}`;
const NESTED_ORDERS = '[{"email":"a","items":[{"sku":"x"},{"sku":"y"}]},{"email":"b","items":[{"sku":"x"}]}]';

/** Each has content, and the part of its schema that it exercises. */
const CASES = {
  'an order status': [createOrders('Order Status'), { statusScope: 'order' }],
  'a line status': [createOrders('Item status'), { statusScope: 'line' }],
  'a repeated header': ['user,item\na,x\nuser,item\nb,x', { headerKeys: { user: 'user', item: 'item' } }],
  'digit groups': ['user;item;qty\na;x;1.200\nb;x;3', { thousandsSeparators: ',.' }],
  'spreadsheet dates': ['user,item,date\na,x,45322.5\nb,x,45323', { timeEncoding: 'serial' }],
  'compact dates': ['user,item,date\na,x,20240131\nb,x,20240201', { timeEncoding: 'yyyymmdd' }],
  'unquoted text': [
    'user,item,rating,review\na,x,4,ok\na,y,2,ok\nb,x,1,no, not this',
    { allowsExtraCells: true },
  ],
  'blank order keys': ['order_id,customer,sku\n1,a,x\n,,y\n2,b,x\n,,z', { fillsOrderDown: true }],
  'a grid': ['user,x,y\na,4,2.5\nb,1,\nc,,\n', { grid: { columnIds: ['user', 'x', 'y'] } }],
  baskets: ['a,b,c\na,b\nb,c,d,a\na,c\nb,d,a\nc,a', { layout: 'baskets' }],
  'nested JSON': [NESTED_ORDERS, { isPositional: false }],
  Parquet: [new Uint8Array(readFileSync(resolveFixturePath('parquet/orders.parquet'))), { kind: 'counts' }],
};
const orderLines = generateOrderLines(createRandomTools(3));
for (const [shop, { columns }] of Object.entries(SHOP_FORMATS))
  CASES[shop] = [formatShopCsv(Object.entries(columns), orderLines), { kind: 'counts' }];

describe('ingestion gives the same data from a JSON copy of the schema and a table with blank names', () => {
  test.each(Object.entries(CASES))('%s', async (_, [content, expectedFacts]) => {
    const readData = async () => {
      const { rows, log, items, summary, files } = await readFiles(content);
      return { rows, log, items, summary, problems: files[0].problems };
    };
    const expected = await readData();
    const original = await vi.importActual(SELECT_TABLES);
    selectLogTables.mockImplementationOnce(async (...args) => {
      const { logTables, otherFrames } = await original.selectLogTables(...args);
      const [{ frame, schema, ...inferred }] = logTables;
      const copy = JSON.parse(JSON.stringify(schema));
      expect(copy).toEqual(schema);
      expect(copy).toMatchObject(expectedFacts);
      const names = frame.names.map(() => '');
      const table = { ...frame.table, names: frame.table.names && names, sample: [] };
      return {
        logTables: [{ ...inferred, schema: copy, frame: { ...frame, table, names, rows: [] } }],
        otherFrames,
      };
    });
    expect(await readData()).toEqual(expected);
    expect.assertions(3);
  });
});

describe('rescoring a name does not change', () => {
  function rescoreNames(meaning, mapScore) {
    const original = VOCABULARY[meaning];
    const entries = Object.entries(original).map(([score, pattern]) => [mapScore(Number(score)), pattern]);
    VOCABULARY[meaning] = Object.fromEntries(entries);
    onTestFinished(() => void (VOCABULARY[meaning] = original));
  }

  test('the scope of a status', async () => {
    rescoreNames('status', (score) => 14 - score);
    expect((await readFiles(createOrders('Order Status'))).text).toBe(WITHOUT_ORDER);
    expect((await readFiles(createOrders('Item status'))).text).toBe(WITHOUT_LINE);
  });

  test('which JSON list is unnested', async () => {
    rescoreNames('item', (score) => score / 2);
    expect((await readFiles(NESTED_ORDERS)).text).toBe('a x 1; a y 1; b x 1');
  });
});
