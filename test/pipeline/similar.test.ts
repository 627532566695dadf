import { expect, test } from 'vitest';
import { readRatings, train } from '../../src/index.ts';
import { getItemIds } from '../support/ratings.ts';

const histories = { ann: 'ab', bob: 'ab', cy: 'cd', dee: 'cd', eve: 'e' };
const ratings = await readRatings(
  Object.entries(histories).flatMap(([user, items]) => [...items].map((item) => ({ user, item }))),
);

test.each(['bprslim', 'ease'])('%s lists no item or user with a similarity of 0', async (method) => {
  const model = await train(ratings, { method });
  expect(getItemIds(await model.similarItems('c'))).toEqual(['d']);
  expect([...(await model.similarItemsAll()).lengths]).toEqual([1, 1, 1, 1, 0]);
  expect((await model.similarUsers('cy')).map(({ user }) => user)).toEqual(['dee']);
});
