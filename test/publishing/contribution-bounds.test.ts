import { expect, test } from 'vitest';
import { getEntryValue } from '../../src/data/dataset.ts';
import { getRowIndices } from '../../src/linalg/matrix.ts';
import { transpose } from '../../src/linalg/transpose.ts';
import { deduplicateGuestOrders, getRequiredOverlap } from '../../src/publishing/guest-orders.ts';
import { topCodeUsers } from '../../src/publishing/top-coding.ts';
import { checkForShapes, createGrid, gridToSparse } from '../support/job.ts';

const MIN_SUPPORT = 3;

const listRows = (matrix) => Array.from({ length: matrix.rows }, (_, row) => [...getRowIndices(matrix, row)]);

const areDuplicates = (a, b) =>
  a.length > 0 &&
  a.filter((item) => b.includes(item)).length >= getRequiredOverlap(Math.max(a.length, b.length));

test('guest orders are deduplicated as a comparison of all pairs would, and users are left alone', () =>
  checkForShapes(
    { users: [0, 5], guests: [1, 30], items: [1, 14] },
    async (job, random, { users, guests, items }) => {
      const density = random();
      const byUser = gridToSparse(
        job,
        createGrid(users + guests, items, () => Number(random() < density)),
      );
      const matrix = { kind: 'events', byUser, byItem: await transpose(job, byUser), guests };
      const rows = listRows(byUser);
      const leaders = [];
      for (const order of rows.slice(users).sort((a, b) => b.length - a.length))
        if (!leaders.some((leader) => areDuplicates(leader, order))) leaders.push(order);

      const actual = (await deduplicateGuestOrders(job, { matrix })).matrix;
      expect(listRows(actual.byUser)).toEqual(
        rows.filter((row, index) => index < users || leaders.includes(row)),
      );
      expect(actual.guests).toBe(leaders.length);
    },
  ));

test("a user's purchases and quantity of an item are capped at what three users reach", () =>
  checkForShapes({ users: [3, 20], items: [1, 8] }, async (job, random, { users, items }) => {
    const counts = createGrid(users, items, () => Math.floor(1 / (0.05 + random())));
    const quantities = createGrid(users, items, () => 1 + Math.floor(4 * random()));
    const { values, ...byUser } = gridToSparse(
      job,
      createGrid(users, items, (u, i) => counts[u][i] * quantities[u][i]),
      true,
    );
    const log = counts.map((row) => row.flatMap((count, item) => Array(count).fill(item)));
    const events = {
      rowOffsets: Uint32Array.from({ length: users + 1 }, (_, user) => log.slice(0, user).flat().length),
      items: Uint32Array.from(log.flat()),
      values: Float32Array.from(log.flatMap((row, user) => row.map((item) => quantities[user][item]))),
    };
    const matrix = { kind: 'counts', byUser, byItem: await transpose(job, byUser), values: { data: values } };
    const capCells = (cells) =>
      createGrid(users, items, (user, item) => {
        const column = cells
          .map((row) => row[item])
          .filter(Boolean)
          .sort((a, b) => b - a);
        return Math.min(cells[user][item], column.slice(0, MIN_SUPPORT).at(-1) ?? 0);
      });
    const expectedCounts = capCells(counts);
    const expectedValues = capCells(
      createGrid(users, items, (u, i) => expectedCounts[u][i] * quantities[u][i]),
    );

    const actual = await topCodeUsers(job, { matrix, events }, MIN_SUPPORT);
    const getEvents = (user) =>
      actual.events.items.subarray(actual.events.rowOffsets[user], actual.events.rowOffsets[user + 1]);
    expect(
      createGrid(users, items, (user, item) => getEvents(user).filter((other) => other === item).length),
    ).toEqual(expectedCounts);
    expect(Array.from(byUser.indices, (_, entry) => getEntryValue(actual.matrix.values, entry))).toEqual(
      expectedValues.flat().filter(Boolean),
    );
  }));
