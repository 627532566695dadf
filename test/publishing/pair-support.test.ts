import { expect, test } from 'vitest';
import { findOrderStatistic } from '../../src/data/order-statistic.ts';
import { getRowIndices } from '../../src/linalg/matrix.ts';
import { transpose } from '../../src/linalg/transpose.ts';
import { createSupportTest, splitHistories } from '../../src/publishing/pair-support.ts';
import { checkForShapes, createGrid, gridToSparse } from '../support/job.ts';

const MIN_SUPPORT = 3;

/** A random log in which a pair has about MIN_SUPPORT users, with every fourth item left out. */
async function simulateLog(job, random, users, items) {
  const cells = createGrid(users, items, (_, item) =>
    Number(random() < (item < 2 ? 0.7 : Math.sqrt(1.5 / users))),
  );
  const byUser = gridToSparse(job, cells);
  const retainedItems = Uint32Array.from(cells[0].keys()).filter((item) => item % 4 !== 3);
  const supported = createGrid(
    retainedItems.length,
    retainedItems.length,
    (a, b) => cells.filter((row) => row[retainedItems[a]] && row[retainedItems[b]]).length >= MIN_SUPPORT,
  );
  const histories = cells.map((row) =>
    [...retainedItems.keys()].filter((index) => row[retainedItems[index]]),
  );
  return {
    matrix: { kind: 'events', byUser, byItem: await transpose(job, byUser) },
    retainedItems,
    supported,
    histories,
  };
}

function findComponents(history, supported) {
  let components = [];
  for (const item of history) {
    const linked = components.filter((component) => component.some((other) => supported[item][other]));
    components = [...components.filter((component) => !linked.includes(component)), [...linked.flat(), item]];
  }
  return components.map((component) => component.sort((a, b) => a - b));
}

const listRows = (split) =>
  Array.from({ length: split.matrix.byUser.rows }, (_, row) => [...getRowIndices(split.matrix.byUser, row)]);

test('histories are split into their connected components, and the largest stays in its row', () =>
  checkForShapes({ users: [12, 120], items: [2, 60] }, async (job, random, { users, items }) => {
    const { matrix, retainedItems, supported, histories } = await simulateLog(job, random, users, items);
    const split = (await splitHistories(job, { matrix }, retainedItems, MIN_SUPPORT))?.data;
    if (!split)
      return expect(supported.some((row, a) => row.some((hasSupport, b) => hasSupport && a !== b))).toBe(
        false,
      );
    const [rows, components] = [
      listRows(split),
      histories.map((history) => findComponents(history, supported)),
    ];
    expect(rows.filter((row) => row.length > 0).sort()).toEqual(components.flat().sort());
    expect(rows.slice(0, users).map((row) => row.length)).toEqual(
      components.map((rowComponents) => Math.max(0, ...rowComponents.map((component) => component.length))),
    );
    expect(split.matrix.guests).toBe(rows.length - users);
  }));

test('where items have too many raters and partners to try them all, each row is still connected, and nothing is lost', () =>
  checkForShapes(
    { users: [300, 400], items: [180, 220] },
    async (job, random, { users, items }) => {
      const { matrix, retainedItems, supported, histories } = await simulateLog(job, random, users, items);
      const rows = listRows((await splitHistories(job, { matrix }, retainedItems, MIN_SUPPORT)).data);
      expect(rows.filter((row) => findComponents(row, supported).length > 1)).toEqual([]);
      expect(rows.flat().sort()).toEqual(histories.flat().sort());
    },
    3,
  ));

test('the support test matches a direct count, in any order', () =>
  checkForShapes({ users: [1, 60], items: [2, 20] }, async (job, random, { users, items }) => {
    const { matrix, retainedItems, supported } = await simulateLog(job, random, users, items);
    const isSupported = createSupportTest(matrix.byItem, retainedItems, MIN_SUPPORT);
    const pairs = createGrid(200, 2, () => Math.floor(retainedItems.length * random()));
    expect(pairs.map(([a, b]) => isSupported(a, b))).toEqual(pairs.map(([a, b]) => supported[a][b]));
  }));

test('an order statistic is what sorting gives', () =>
  checkForShapes({ length: [1, 200], bits: [1, 32] }, async (job, random, { length, bits }) => {
    const values = Uint32Array.from({ length }, () => 2 ** bits * random());
    const index = Math.floor(length * random());
    expect(await findOrderStatistic(job, values, index)).toBe(values.toSorted()[index]);
  }));
