import { expect, test } from 'vitest';
import {
  compare,
  CovarecError,
  describeOptions,
  evaluate,
  readPairs,
  readRatings,
  sweep,
  train,
} from '../../src/index.ts';
import { samplePaths } from '../support/data.ts';
import { serializeLists, matchError, getItemIds, simulateRatings } from '../support/ratings.ts';

const ratings = await readRatings(simulateRatings());
const model = await train(ratings);

test.each([
  [{ rank: 0 }, /rank must be a whole number from 1 to 512, not 0/],
  [{ rank: 513 }, /from 1 to 512/],
  [{ rank: 2.5 }, /whole number/],
  [{ rank: '20' }, /not "20"/],
  [{ alpha: NaN }, /alpha must be a number/],
  [{ alpha: 0, unknownWeight: 0 }, /alpha must be at least 0.001/],
  [{ formulation: 'users' }, /one of item, user/],
  [{ method: 'constructor' }, /method must be one of covariance/],
  [{ method: 'popular', rank: 5 }, /rank is an option of covariance.*not of popular/],
  [{ neighbours: 5 }, /no option "neighbours".*neighbors/],
  [{ threads: 0 }, /threads/],
  [{ signal: true }, /AbortSignal/],
  [{ rank: () => 3 }, /not plain data/],
  [20, /must be an object/],
])('train refuses %j', async (options, message) => {
  const error = await train(ratings, options).catch((error) => error);
  expect(error).toBeInstanceOf(CovarecError);
  expect(error).toMatchObject(matchError('BAD_OPTION', message));
});

test('train needs awaited ratings, and a rating that reaches minRating', async () => {
  await expect(train(Promise.resolve(ratings))).rejects.toMatchObject(matchError('BAD_OPTION', /awaited/));
  await expect(train(ratings, { minRating: 6 })).rejects.toMatchObject(
    matchError('UNSUITABLE_DATA', /minRating of 6/),
  );
});

test('the defaults are those that are declared', async () => {
  const { options } = (await describeOptions()).methods.find(({ name }) => name === 'covariance');
  const used = (await train(ratings, { method: 'covariance' })).info.options;
  const declared = Object.entries(options).map(([name, option]) => [
    name,
    option.default ?? expect.anything(),
  ]);
  expect(used).toEqual({ ...Object.fromEntries(declared), seed: 1, minRating: 2.5 });
});

test('the seed decides the random start', async () => {
  const bits = async (seed) =>
    serializeLists(await (await train(ratings, { reduction: 'nmf', seed })).recommendAll());
  expect([(await bits(7)) === (await bits(7)), (await bits(7)) === (await bits(8))]).toEqual([true, false]);
});

test('ids go in as numbers or strings, and come out as strings', async () => {
  const numeric = await train(
    await readRatings(
      [
        [1, 10],
        [1, 9],
        [2, 10],
        [2, 100],
        [3, 10],
      ].map(([user, item]) => ({ user, item })),
    ),
    { method: 'popular' },
  );
  // Ties go by code unit, so 100 comes before 9.
  expect(await numeric.recommend(3)).toEqual([
    { item: '100', score: 1 },
    { item: '9', score: 1 },
  ]);
  expect(await numeric.recommendFor([10], { exclude: [100] })).toEqual(
    await numeric.recommend('3', { only: ['9'] }),
  );
  await expect(numeric.recommend(undefined)).rejects.toMatchObject(
    matchError('BAD_OPTION', /user must be a string or a number/),
  );
});

test('unknown items of a history are passed over and reported, but never all in silence', async () => {
  const reported = [];
  const onUnknown = (items) => reported.push(items);
  expect(await model.recommendFor(['i1', 'new'], { onUnknown })).toEqual(await model.recommendFor(['i1']));
  expect(await model.recommendFor(['typo'], { onUnknown })).toEqual(await model.recommendFor([]));
  expect(reported).toEqual([['new'], ['typo']]);
  await expect(model.recommendFor(['typo'])).rejects.toMatchObject(matchError('UNKNOWN_ITEM', /typo/));
  await expect(model.recommendFor('i1')).rejects.toMatchObject(matchError('BAD_OPTION', /list of item ids/));
});

test('a category filter needs a catalog, and ignores case', async () => {
  await expect(model.recommend('u1', { category: 'Horror' })).rejects.toMatchObject(
    matchError('BAD_OPTION', /titles file/),
  );
  const withCatalog = await train(await readRatings(samplePaths), { method: 'covariance' });
  const list = await withCatalog.recommendFor([], { category: 'horror' });
  expect(list.filter(({ category, title }) => title && category.includes('Horror'))).toHaveLength(10);
});

test('a user with no rating that reaches minRating gets the most rated items', async () => {
  const records = [...simulateRatings(), { user: 'grump', item: 'i0', rating: 1 }];
  const strict = await train(await readRatings(records), { minRating: 4 });
  const expected = (await strict.popularItems()).filter((item) => item !== 'i0').slice(0, 10);
  expect((await strict.recommend('grump')).map(({ item }) => item)).toEqual(expected);
  const { users, items, indices } = await strict.recommendAll();
  expect(users[0]).toBe('grump');
  expect(Array.from(indices.subarray(0, 10), (index) => items[index])).toEqual(expected);
});

test('users with and without a liked item get the same lists together as alone', async () => {
  const strict = await train(await readRatings(simulateRatings({ users: 40, density: 0.03 })), {
    minRating: 5,
  });
  const options = { penalizedShare: 0.7, exclude: ['i0'] };
  const { users, items, indices, count } = await strict.recommendAll(options);
  const liked = await Promise.all(
    users.map(async (user) => (await strict.explain(user, items[0])).length > 0),
  );
  expect(new Set(liked).size).toBe(2);
  for (const [row, user] of users.entries()) {
    const together = Array.from(indices.subarray(row * count, (row + 1) * count), (index) => items[index]);
    expect(together).toEqual(getItemIds(await strict.recommend(user, options)));
  }
});

test.each([
  [/readPairs has no option "delimiter"/, () => readPairs(Buffer.from('a,b\n'), { delimiter: ';' })],
  [/onUnknown must be a function/, () => model.recommendFor(['new'], { onUnknown: true })],
  [/onNotes must be a function/, () => model.save({ onNotes: true })],
  [/onResult must be a function/, () => compare(ratings, [{}], { onResult: true })],
  [/list of options/, () => compare(ratings, [null])],
  [/must be an object/, () => sweep(ratings, 'rank', [2], 5)],
])('other calls refuse bad options too: %s', (message, call) =>
  expect(call()).rejects.toMatchObject(matchError('BAD_OPTION', message)),
);

test("a candidate's undefined option leaves the common one in force", async () => {
  const candidates = [{ reduction: 'nmf' }, { reduction: 'nmf', minRating: undefined, seed: undefined }];
  const [without, blank] = await compare(ratings, candidates, { split: 'holdout', minRating: 4, seed: 5 });
  expect(blank.folds).toEqual(without.folds);
});

test('an evaluation names the minRating or the times that left it nothing to judge', async () => {
  await expect(evaluate(ratings, { minRating: 6 })).rejects.toMatchObject(
    matchError('UNSUITABLE_DATA', /minRating of 6/),
  );
  const atOnce = await readRatings(simulateRatings().map((record) => ({ ...record, time: 1.6e9 })));
  await expect(evaluate(atOnce, { split: 'time' })).rejects.toMatchObject(
    matchError('UNSUITABLE_DATA', /different times/),
  );
});

test('numbers too large for float32 never give an empty list', async () => {
  const huge = simulateRatings().map((record) => ({ ...record, rating: 1e20 * record.rating }));
  await expect(
    train(await readRatings(huge, { kind: 'ratings' }), { method: 'klnmf' }),
  ).rejects.toMatchObject(matchError('UNSUITABLE_DATA', /trillion/));
  const counts = await train(await readRatings(simulateRatings(), { kind: 'counts' }), { method: 'wrmf' });
  expect(await counts.recommendFor([{ item: 'i1', rating: 1e40 }])).toHaveLength(10);
});
