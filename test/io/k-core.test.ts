import { expect, test } from 'vitest';
import { readRatings, train } from '../../src/index.ts';
import { matchError } from '../support/ratings.ts';
import { checkWithSeeds, readFiles } from './support.ts';

const HEADER = 'user,item,quantity,time,order\n';
const toFile = (rows) => HEADER + rows.map((row) => row.join()).join('\n');
const COLUMNS = { user: 'user', item: 'item', order: 'order' };

/** Removes rows until nothing changes. A guest's order stands for its user. */
function filterByLoop(rows, minUserRatings, minItemRatings) {
  const getOwner = ([user, , , , order]) => user || order;
  const countDistinct = (subset, getKey) => new Set(subset.map(getKey)).size;
  const retained = rows.filter((row) => {
    const ownerRows = rows.filter((other) => getOwner(other) === getOwner(row));
    const itemRows = rows.filter((other) => other[1] === row[1]);
    return (
      countDistinct(ownerRows, ([, item]) => item) >= minUserRatings &&
      countDistinct(itemRows, getOwner) >= minItemRatings
    );
  });
  return retained.length === rows.length ? rows : filterByLoop(retained, minUserRatings, minItemRatings);
}

test('the k-core equals a read of the rows that a plain loop retains', async () => {
  const outcomes = { empty: 0, filtered: 0 };
  await checkWithSeeds(60, async ({ below, chance }) => {
    const rows = Array.from({ length: 20 + below(30) }, (_, order) => {
      const user = order > 0 && chance(0.2) ? '' : `u${below(20)}`;
      const createLine = () => [user, `i${below(1 + below(40))}`, 1 + below(3), 1.7e9 + order, `o${order}`];
      return Array.from({ length: 1 + below(5) }, createLine);
    }).flat();
    const [minUserRatings, minItemRatings] = [below(6), 1 + below(5)];
    const retained = filterByLoop(rows, minUserRatings, minItemRatings);
    const reading = readFiles(toFile(rows), { columns: COLUMNS, minUserRatings, minItemRatings });
    if (!retained.some(([user]) => user)) {
      outcomes.empty++;
      await expect(reading).rejects.toMatchObject(matchError('UNSUITABLE_DATA'));
      return;
    }
    const [actual, expected] = [await reading, await readFiles(toFile(retained), { columns: COLUMNS })];
    for (const name of ['rows', 'log', 'items', 'levels']) expect(actual[name]).toEqual(expected[name]);
    for (const name of ['users', 'items', 'ratings', 'guestOrders', 'min', 'max'])
      expect(actual.summary[name]).toBe(expected.summary[name]);
    if (retained.length < rows.length) outcomes.filtered++;
  });
  expect(outcomes.empty).toBeGreaterThan(0);
  expect(outcomes.filtered).toBeGreaterThan(20);
});

const toRecords = (pairs) => pairs.map(([user, item]) => ({ user, item }));
const SQUARE = ['ax', 'ay', 'bx', 'by'];

test('a removal cascades along a chain, and a note counts what was removed', async () => {
  const chain = Array.from({ length: 2000 }, (_, link) => [
    [`u${link}`, link ? `i${link}` : 'x'],
    [`u${link}`, `i${link + 1}`],
  ]).flat();
  const records = toRecords([...SQUARE, ...chain]);
  const { summary } = await readRatings(records, { minUserRatings: 2, minItemRatings: 2 });
  expect(summary).toMatchObject({ users: 2, items: 2, ratings: 4 });
  expect(summary.codedNotes.at(-1)).toEqual({
    code: 'K_CORE',
    params: { users: 2000, items: 2000, ratings: 4000, guestOrders: 0, newItems: 0 },
    message:
      'Removed 2,000 users, 2,000 items, 4,000 ratings. Of the 4 ratings left, each user has at least 2 and each item has at least 2.',
  });
});

test('minItemRatings removes catalog items too, and minUserRatings alone leaves them as cold-start items', async () => {
  const catalog = new File(['item,title\nx,Red mug\ny,Blue mug\nz,Green mug\nw,Black mug\n'], 'items.csv');
  const sources = [toRecords([...SQUARE, 'cz']), catalog];
  const strict = await readRatings(sources, { minItemRatings: 2 });
  expect((await strict.profile()).newItems).toEqual([]);
  expect(strict.summary.codedNotes.at(-1).params).toMatchObject({ items: 1, newItems: 1 });
  expect(await strict.history('a')).toMatchObject([{ title: 'Red mug' }, { title: 'Blue mug' }]);
  expect(await (await train(strict)).recommend('a')).toEqual([]);
  const lenient = await readRatings(sources, { minUserRatings: 2 });
  expect((await lenient.profile()).newItems).toEqual(['w', 'z']);
});

test('an empty core and a bad minimum are errors that name the option', async () => {
  const records = toRecords(SQUARE);
  await expect(readRatings(records, { minUserRatings: 3, minItemRatings: 2 })).rejects.toMatchObject(
    matchError(
      'UNSUITABLE_DATA',
      /^No rating is left under the minUserRatings of 3 and minItemRatings of 2\. .* 4 ratings/,
    ),
  );
  await expect(readRatings(records, { minItemRatings: 1.5 })).rejects.toMatchObject(
    matchError('BAD_OPTION', /^minItemRatings/),
  );
});
