/** A rating in the bottom two fifths of the scale is not positive feedback. */
import { expect, test } from 'vitest';
import { describeOptions, readRatings, train } from '../../src/index.ts';
import { matchError, getItemIds, simulateRatings } from '../support/ratings.ts';

const records = simulateRatings();
const readOnScale = (scale) =>
  readRatings(
    records.map((record) => ({ ...record, rating: scale(record.rating) })),
    { kind: 'ratings' },
  );

test.each([
  ['five stars', (stars) => stars, 2.5],
  ['ten points', (stars) => 2 * stars, 5],
  ['thumbs', (stars) => Number(stars > 2), 0.5],
  ['votes', (stars) => (stars > 2 ? 1 : -1), 0],
  ['only fours and fives', (stars) => (stars > 2 ? 5 : 4), undefined],
  ['fours and fives, with −1 for not rated', (stars) => [-1, -1, 4, 4, 5][stars - 1], undefined],
])('the default minRating on %s', async (_, scale, minRating) => {
  const { options } = (await train(await readOnScale(scale), { method: 'popular' })).info;
  if (minRating === undefined) expect(options).not.toHaveProperty('minRating');
  else expect(options.minRating).toBeCloseTo(minRating, 3);
});

const { methods } = await describeOptions();
test.each(methods.filter(({ predictsRatings }) => !predictsRatings).map(({ name }) => name))(
  '%s excludes a disliked item from the list and from explanations, and otherwise ignores it',
  async (method) => {
    const model = await train(await readOnScale((stars) => stars), { method });
    const [liked, disliked] = [['i1', 'i5'], { item: 'i2', rating: 1 }];
    expect(await model.recommendFor([...liked, disliked])).toEqual(
      await model.recommendFor(liked, { exclude: ['i2'] }),
    );
    expect(getItemIds(await model.explain([...liked, disliked], 'i9')).sort()).toEqual(liked);
  },
);

test('an unrated interaction is positive feedback, and is not used as a rating', async () => {
  const ratings = await readOnScale((stars) => (stars === 1 ? -1 : stars));
  const { user, item } = records.find(({ rating }) => rating === 1);
  expect(getItemIds(await (await train(ratings, { method: 'slim' })).explain(user, 'i9'))).toContain(item);
  const predictions = await (
    await train(ratings, { method: 'rmf' })
  ).predict(records.map(({ user, item }) => ({ user, item })));
  expect(Math.min(...predictions.ratings)).toBeGreaterThanOrEqual(2);
});

test('a history with an unknown key, or with no known item, is an error', async () => {
  const model = await train(await readOnScale((stars) => stars), { method: 'slim' });
  await expect(model.recommendFor([{ item: 'i1', like: false }])).rejects.toMatchObject(
    matchError('BAD_OPTION', /"like".*liked/),
  );
  await expect(model.recommendFor([{ item: 'i1', time: 'soon' }])).rejects.toMatchObject(
    matchError('BAD_OPTION', /time must be/),
  );
  await expect(model.explain(['unknown'], 'i1')).rejects.toMatchObject(matchError('UNKNOWN_ITEM', /unknown/));
});

test("a user's history, a list and an explanation are each valid as a history", async () => {
  const ratings = await readOnScale((stars) => stars);
  const model = await train(ratings, { method: 'slim' });
  const list = await model.recommendFor(['i1'], { count: 2 });
  const toHistory = (entries) => entries.map(({ item, rating }) => ({ item, rating }));
  const history = await ratings.history((await model.recommendAll()).users[0]);
  for (const entries of [
    history.map((entry) => ({ ...entry, title: 'A' })),
    list,
    await model.explain(['i1'], list[0].item),
  ])
    expect(await model.recommendFor(entries)).toEqual(await model.recommendFor(toHistory(entries)));
});
