import { describe, expect, test } from 'vitest';
import { getEntryValue } from '../../../src/data/dataset.ts';
import { regroupPairs, selectRows } from '../../../src/data/events/regroup.ts';
import { selectPairs } from '../../../src/data/events/select.ts';
import { splitByTime, splitLastOrders } from '../../../src/data/events/split.ts';
import { readRatings, train } from '../../../src/index.ts';
import { readDataset } from '../../../src/io/read-dataset.ts';
import { decodeModel } from '../../../src/storage/decode.ts';
import { runInJob } from '../../support/job.ts';
import { checkWithSeeds, toBytes } from '../support.ts';

const START_TIME = 1.7e9;

/** Each line is `user,item,type,quantity,seconds after START_TIME`. */
const formatCsv = (lines) =>
  ['user,item,event_type,qty,time', ...lines]
    .map((line) => line.replace(/\d+$/, (seconds) => START_TIME + Number(seconds)))
    .join('\n');
const createSource = (content) => ({ name: 'file', chunks: [toBytes(content)] });
const readLines = (job, lines, options) => readDataset(job, [createSource(formatCsv(lines))], options);

const listTypes = ({ events }) => Array.from(events.eventTypes, (code) => events.typeDictionary[code].name);
const listWeights = ({ events }) =>
  Array.from(events.eventTypes, (code) => events.typeDictionary[code].weight);
const listMatrixValues = ({ byUser, values }) =>
  Array.from(byUser.indices, (_, entry) => getEntryValue(values, entry));

const LINES = [
  'a,x,view,1,1',
  'a,x,add_to_cart,2,2',
  'a,y,view,1,3',
  'a,x,purchase,2,4',
  'b,y,wishlist,1,1',
  'b,x,purchase,3,5',
];
const TYPES = LINES.map((line) => line.split(',')[2]);

describe('the event table', () => {
  test('holds types and unweighted quantities, and the matrix holds weighted sums', () =>
    runInJob(async (job) => {
      const { dataset } = await readLines(job, LINES, { eventWeights: { view: 0.125 } });
      expect(listTypes(dataset)).toEqual(TYPES);
      expect(listWeights(dataset)).toEqual([0.125, 0.5, 0.125, 1, 0.5, 1]);
      expect([...dataset.events.values]).toEqual([1, 2, 1, 2, 1, 3]);
      expect(listMatrixValues(dataset.matrix)).toEqual([3.125, 0.125, 3, 0.5]);
    }));

  test('exists for event types even if no pair repeats', () =>
    runInJob(async (job) => {
      expect(listTypes((await readLines(job, LINES.slice(4))).dataset)).toEqual(TYPES.slice(4));
    }));

  test('has types of weight 1 for the kind events', () =>
    runInJob(async (job) => {
      const { dataset } = await readLines(job, LINES, { kind: 'events' });
      expect([listTypes(dataset), listWeights(dataset)]).toEqual([TYPES, TYPES.map(() => 1)]);
      expect([dataset.events.values, dataset.matrix.values]).toEqual([undefined, undefined]);
    }));

  test('has the remaining quantity after a partial return, and no unused type', () =>
    runInJob(async (job) => {
      const lines = ['a,x,add_to_cart,3,1', 'a,x,remove_from_cart,1,2', 'b,x,impression,1,1', 'b,x,view,1,2'];
      const { events } = (await readLines(job, lines)).dataset;
      expect([...events.values]).toEqual([2, 1]);
      expect(events.typeDictionary.map(({ name }) => name).sort()).toEqual(['add_to_cart', 'view']);
    }));

  test('does not depend on the order of the rows', () =>
    checkWithSeeds(20, ({ below, pick, shuffle }) =>
      runInJob(async (job) => {
        const createLine = () =>
          [pick([...'abc']), pick([...'xy']), pick([...TYPES, 'click']), 1 + below(2), below(3)].join();
        const lines = Array.from({ length: 40 }, createLine);
        const expected = (await readLines(job, lines)).dataset.events;
        expect((await readLines(job, shuffle(lines))).dataset.events).toEqual(expected);
      }),
    ));

  test('has weights without names if over 1,000 types are distinct', () =>
    runInJob(async (job) => {
      const lines = Array.from(
        { length: 1500 },
        (_, row) => `u${row % 7},i${row % 5},${TYPES[row % 4]} ${row},1,1`,
      );
      const { dataset } = await readLines(job, lines, { columns: { event: 'event_type' } });
      expect(dataset.events.typeDictionary).toEqual([0.25, 0.5, 1].map((weight) => ({ name: '', weight })));
      expect(listMatrixValues(dataset.matrix).reduce((a, b) => a + b)).toBe(750);
    }));
});

describe('event types survive', () => {
  test('an incremental read, each with the weight that it had', () =>
    runInJob(async (job) => {
      const previous = await readLines(job, LINES, { eventWeights: { view: 0.125 } });
      const files = [formatCsv(['b,x,view,1,6', 'b,y,checkout,1,7'])].map(createSource);
      const extended = await readDataset(job, [previous, ...files]);
      const { dataset } = await readDataset(job, [extended, createSource('user,item,qty\nc,x,2\nc,y,1')]);
      expect(listTypes(dataset)).toEqual([...TYPES, 'view', 'checkout', '', '']);
      expect(listMatrixValues(dataset.matrix)).toEqual([3.125, 0.125, 3.25, 1, 2, 1]);
    }));

  test('an incremental read whose return cancels the purchase, and not the later view', () =>
    runInJob(async (job) => {
      const previous = await readLines(job, ['a,x,purchase,1,1', 'a,x,view,1,2', 'b,x,purchase,1,1']);
      const returns = createSource(`user,item,qty,time\na,x,-1,${START_TIME + 3}`);
      expect(listTypes((await readDataset(job, [previous, returns])).dataset)).toEqual(['view', 'purchase']);
    }));

  test('splits, whose matrices are weighted', () =>
    runInJob(async (job) => {
      const { dataset } = await readLines(job, LINES);
      const byTime = await splitByTime(job, dataset, { cut: START_TIME + 3 });
      expect(listTypes(byTime.train)).toEqual(['view', 'add_to_cart', 'wishlist']);
      expect(listMatrixValues(byTime.train.matrix)).toEqual([1.25, 0.5]);
      expect(listMatrixValues(byTime.test)).toEqual([2, 0.25, 3]);
      expect(listTypes((await splitLastOrders(job, dataset)).train)).toEqual([
        'view',
        'add_to_cart',
        'view',
        'wishlist',
      ]);
    }));

  test('selections and regrouping', () =>
    runInJob(async (job) => {
      const { dataset } = await readLines(job, LINES);
      const subset = await selectPairs(job, dataset, job.copy(Uint8Array, [0, 1, 1, 0]));
      expect(listTypes(subset)).toEqual(['view', 'purchase']);
      expect(listTypes(await selectRows(job, dataset, [1]))).toEqual(['wishlist', 'purchase']);
      const regrouped = await regroupPairs(job, dataset, {
        rows: 2,
        rowByEntry: Int32Array.of(1, -1, -1, 0),
      });
      expect(listTypes(regrouped)).toEqual(['wishlist', 'view', 'add_to_cart', 'purchase']);
    }));

  test('saving a model with its users', async () => {
    const model = await train(await readRatings(toBytes(formatCsv(LINES))), { method: 'popular' });
    const bytes = await model.save({ includeUsers: true });
    await runInJob(async (job) => {
      const { histories } = await decodeModel(job, createSource(bytes));
      expect(listTypes(histories)).toEqual(TYPES);
      expect(histories.events).toEqual((await readLines(job, LINES)).dataset.events);
    });
  });
});
