import { expect, test } from 'vitest';
import { getEntryValue } from '../../../src/data/dataset.ts';
import { splitLastOrders, splitRandomly, splitByTime } from '../../../src/data/events/split.ts';
import { transpose } from '../../../src/linalg/transpose.ts';
import { checkForShapes, createGrid, gridToSparse } from '../../support/job.ts';

const [ITEMS, GUESTS] = [7, 2];

/** Returns random rows of events. There are few distinct times, so that many tie; some are unknown, and some orders span two. */
const createLog = (random, rows, { orders, times, repeats }) =>
  Array.from({ length: rows }, () => {
    const randomBelow = (count) => Math.floor(count * random());
    let time = randomBelow(2);
    return Array.from({ length: randomBelow(5) }, (_, order) => {
      time += randomBelow(3);
      return Array.from({ length: 1 + randomBelow(3) }, (_, line) => ({
        item: randomBelow(ITEMS),
        value: 1 + randomBelow(4),
        time: times ? 70_000 * (time && time + Number(orders && line === 2)) : 0,
        order,
      }));
    })
      .flat()
      .filter(({ item }, index, all) => repeats || all.findIndex((other) => other.item === item) === index);
  });

async function buildTrainingSet(job, log, { orders, times, repeats }) {
  const aggregatePairs = (reducer) =>
    createGrid(log.length, ITEMS, (row, item) =>
      log[row].filter((event) => event.item === item).reduce(reducer, 0),
    );
  const sums = aggregatePairs((sum, { value }) => sum + value);
  const latest = aggregatePairs((max, { time }) => Math.max(max, time)).flat();
  const { values, ...byUser } = gridToSparse(job, sums, true);
  const levels = Float64Array.from(new Set(values)).sort();
  const createColumn = (name, Type = Uint32Array) => Type.from(log.flat(), (event) => event[name]);
  const renumberOrders = (row) =>
    row.map(({ order }) => [...new Set(row.map((event) => event.order))].indexOf(order));
  return {
    matrix: {
      kind: 'counts',
      guests: GUESTS,
      byUser,
      byItem: await transpose(job, byUser),
      values: {
        levels,
        data: job.copy(
          Uint8Array,
          values.map((value) => levels.indexOf(value)),
        ),
      },
      times: times ? Uint32Array.from(latest.filter((_, index) => sums.flat()[index])) : undefined,
    },
    events: repeats
      ? {
          rowOffsets: Uint32Array.from([...log, []], (_, row) => log.slice(0, row).flat().length),
          items: createColumn('item'),
          values: createColumn('value', Float32Array),
          times: times ? createColumn('time') : undefined,
          orders: orders ? Uint32Array.from(log.flatMap(renumberOrders)) : undefined,
        }
      : undefined,
  };
}

const listPairs = ({ byUser, values, times }) =>
  Array.from(byUser.indices, (item, index) => [
    byUser.rowOffsets.findLastIndex((start) => start <= index),
    item,
    getEntryValue(values, index),
    times?.[index],
  ]);

/** Returns the shortest suffix of a row that shares no order with the rest, and whose times all come after the rest's. */
function findLastOrder(row, { orders, times }) {
  const isSeparable = (a, b) =>
    (!orders || a.order !== b.order) && (!times || a.time < b.time || (orders && !b.time));
  const start = row.findLastIndex((_, index) =>
    row.slice(0, index).every((a) => row.slice(index).every((b) => isSeparable(a, b))),
  );
  return start > 0 ? row.slice(start) : [];
}

test.each([
  { orders: true, times: true, repeats: true },
  { orders: true, times: false, repeats: true },
  { orders: false, times: true, repeats: true },
  { orders: false, times: true, repeats: false },
])('both sides of a split equal the data built from their events, with %o', (features) =>
  checkForShapes({ users: [1, 12] }, async (job, random, { users }) => {
    const log = createLog(random, users + GUESTS, features);
    const data = await buildTrainingSet(job, log, features);
    const buildSubset = (predicate) =>
      buildTrainingSet(
        job,
        log.map((row, user) => row.filter((event) => predicate(event, user))),
        features,
      );
    const expectSplit = async ({ train, test }, isHeldOut, isTested = () => true) => {
      const expected = await buildSubset((event, user) => !isHeldOut(event, user));
      expect(train).toEqual(expected);
      const { matrix } = await buildSubset(
        (event, user) => user < users && isHeldOut(event, user) && isTested(event),
      );
      expect(listPairs(test)).toEqual(listPairs(matrix));
    };

    await expectSplit(
      await splitLastOrders(job, data),
      (event, user) => user < users && findLastOrder(log[user], features).includes(event),
    );
    const randomSplit = await splitRandomly(job, data, 0, 0.4, 1, 0);
    await expectSplit(randomSplit, (event, user) =>
      listPairs(randomSplit.test).some(([row, item]) => row === user && item === event.item),
    );
    if (!features.times)
      return expect(splitByTime(job, data, { testFraction: 0.3 })).rejects.toThrow(/time column/);
    await expectSplit(
      await splitByTime(job, data, { cut: 210_000, until: 350_000 }),
      ({ time }) => time >= 210_000,
      ({ time }) => time < 350_000,
    );
    const times = log
      .slice(0, users)
      .flatMap((row) => row.map(({ time }) => time))
      .sort((a, b) => a - b);
    const lastTrained = times[Math.ceil(0.75 * times.length) - 1] ?? Infinity;
    await expectSplit(await splitByTime(job, data, { testFraction: 0.25 }), ({ time }) => time > lastTrained);
  }),
);
