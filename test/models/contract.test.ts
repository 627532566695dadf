/** The contract that every method passes. */
import { beforeAll, describe, expect, test } from 'vitest';
import { compare, describeOptions, engineStatus, readRatings, train } from '../../src/index.ts';
import { formats } from '../../src/models/formats.ts';
import { inspectors } from '../../src/models/inspectors.ts';
import { resolveQuery } from '../../src/pipeline/ids.ts';
import { createUserQueries } from '../../src/pipeline/queries.ts';
import { openServedModel } from '../../src/pipeline/served-model.ts';
import { decodeModel } from '../../src/storage/decode.ts';
import { resolveFixturePath } from '../support/data.ts';
import { measurePairError } from '../support/fitting.ts';
import { createTestRandom, runInJob } from '../support/job.ts';
import {
  serializeLists,
  matchError,
  getSimulatedHistory,
  getItemIds,
  simulateRatings,
} from '../support/ratings.ts';

const { methods } = await describeOptions();
const variants = [
  ...methods.map(({ name }) => ({ method: name })),
  { formulation: 'user' },
  { formulation: 'user', reduction: 'nmf', neighbors: 10, unknownWeight: 0.3 },
  { formulation: 'item', reduction: 'nmf', neighbors: 10 },
];
const records = simulateRatings();
const untitled = await readRatings(records);
const users = Array.from({ length: 20 }, (_, user) => `u${user}`);
const getTimedHistory = (id) =>
  records.filter(({ user }) => user === id).map(({ user: _, ...entry }) => entry);
const getGroup = (id) => Number(id.slice(1)) % 4;
const getTitle = (item) => `Kind${getGroup(item)} shade${item.slice(1) % 7} form${item.slice(1) % 11}`;
const titled = await readRatings(records.map((record) => ({ ...record, title: getTitle(record.item) })));
// Large enough that the kernels are cut into blocks.
const large = simulateRatings({ users: 900, items: 500, density: 0.05 });
const [forward, backward] = [await readRatings(large), await readRatings(large.toReversed())];
const computeFraction = (values) => values.filter(Boolean).length / values.length;

/** `scorePairs` is internal, so the model is reopened in this thread from its file. */
async function expectPairsToMatchScores(model) {
  const file = { name: 'model', chunks: [await model.save({ includeUsers: true })] };
  await runInJob(async (job) => {
    const served = openServedModel(job, await decodeModel(job, file));
    const random = createTestRandom(1);
    // Unsorted, with repeats and seen items, and of any length including 0.
    const drawItems = (length) => Array.from({ length }, () => Math.floor(served.items.length * random()));
    for (const [queries, candidateRows] of [
      [createUserQueries(served, 5, 25), users.map((_, row) => drawItems(25 * (row % 5)))],
      [resolveQuery(job, served, getTimedHistory('u3')), [drawItems(100)]],
    ])
      expect(await measurePairError(job, served.scorer, queries, candidateRows)).toBeLessThan(1e-5);
  });
}

test('every format has an inspector', () => {
  expect(Object.keys(inspectors).sort()).toEqual(Object.keys(formats).sort());
});

test('scorePairs equals computeScores under the content mix', async () =>
  expectPairsToMatchScores(await train(titled, { method: 'auto' })));

describe.each(variants)('%j', (options) => {
  const ratings = options.method === 'content' ? titled : untitled;
  const isPersonalized = !['popular', 'trending'].includes(options.method);
  const predictsRatings = methods.find(({ name }) => name === options.method)?.predictsRatings;
  let model;
  beforeAll(async () => {
    model = await train(ratings, options);
  });

  test('a list is sorted, finite, free of rated items, and short rather than padded', async () => {
    const list = await model.recommend('u7', { count: 1000 });
    const rated = getItemIds(getSimulatedHistory(records, 'u7'));
    expect(list).toHaveLength(ratings.summary.items - rated.length);
    expect(list.filter(({ item, score }) => rated.includes(item) || !Number.isFinite(score))).toEqual([]);
    expect(list).toEqual(list.toSorted((a, b) => b.score - a.score || (a.item < b.item ? -1 : 1)));
    expect(await model.recommend('u7')).toEqual(list.slice(0, 10));
    expect(await model.recommend('u7', { count: 1000, includeSeen: true })).toHaveLength(
      ratings.summary.items,
    );
  });

  test.each([0, 0.5])('recommendAll equals recommend for each user, at nᵤ = %d', async (penalizedShare) => {
    const all = await model.recommendAll({ count: 7, penalizedShare });
    for (const user of users) {
      const first = 7 * all.users.indexOf(user);
      const list = Array.from({ length: 7 }, (_, rank) => ({
        item: all.items[all.indices[first + rank]],
        score: all.scores[first + rank],
      }));
      expect(await model.recommend(user, { count: 7, penalizedShare })).toMatchObject(list);
    }
  });

  test('scorePairs equals computeScores, for training users and for fold-in', () =>
    expectPairsToMatchScores(model));

  test('filters', async () => {
    const [a, b, c, d] = getItemIds(await model.recommend('u1'));
    expect(getItemIds(await model.recommend('u1', { count: 2, exclude: [a, c, 'absent'] }))).toEqual([b, d]);
    expect(getItemIds(await model.recommend('u1', { only: [d, b, a], exclude: [a] }))).toEqual([b, d]);
    expect(await model.recommend('u1', { only: [] })).toEqual([]);
  });

  test('the quota about halves the fraction of popular items', async () => {
    const { shares } = await model.popularityByRank({ popularCount: 40 });
    const [unsteered, steered] = [shares[0], shares[100]].map((row) => row.reduce((a, b) => a + b));
    expect(Math.abs(steered / unsteered - 0.5)).toBeLessThan(0.06);
  });

  test("fold-in of a user's history gives nearly that user's list", async () => {
    const overlaps = [];
    for (const user of users) {
      const userItems = getItemIds(await model.recommend(user, { count: 15 }));
      overlaps.push(
        ...getItemIds(await model.recommendFor(getTimedHistory(user))).map((item) =>
          userItems.includes(item),
        ),
      );
    }
    expect(computeFraction(overlaps)).toBeGreaterThan(0.85);
  });

  test('a disliked item is only excluded, and an empty history gets the most rated', async () => {
    const history = ['i1', 'i5', 'i9'];
    const [first, ...rest] = await model.recommendFor(history, { count: 11 });
    expect(await model.recommendFor([...history, { item: first.item, liked: false }])).toEqual(rest);
    expect(getItemIds(await model.recommendFor([]))).toEqual((await model.popularItems()).slice(0, 10));
  });

  if (isPersonalized)
    test('lists and similar items follow the user groups in the data', async () => {
      const matches = [];
      for (const user of users)
        matches.push(
          ...getItemIds(await model.recommend(user)).map((item) => getGroup(item) === getGroup(user)),
        );
      // By chance, a quarter would.
      expect(computeFraction(matches)).toBeGreaterThan(0.45);
      const similar = await Promise.all(
        ['i4', 'i9', 'i14', 'i19'].map(async (id) =>
          getItemIds(await model.similarItems(id)).map((item) => getGroup(item) === getGroup(id)),
        ),
      );
      expect(computeFraction(similar.flat())).toBeGreaterThan(0.6);
    });

  test('similar items and users exclude the query item or user', async () => {
    const similar = await model.similarItems('i3', { count: 1000 });
    expect(getItemIds(similar)).not.toContain('i3');
    const all = await model.similarItemsAll({ count: 5 });
    const first = 5 * all.items.indexOf('i3');
    expect([...all.indices.subarray(first, first + 5)].map((index) => all.items[index])).toEqual(
      getItemIds(similar).slice(0, 5),
    );
    const similarUsers = await model.similarUsers('u2');
    expect(similarUsers.map(({ user }) => user)).not.toContain('u2');
    expect(computeFraction(similarUsers.map(({ user }) => getGroup(user) === 2))).toBeGreaterThan(0.5);
  });

  test('an explanation covers the positive entries, largest first', async () => {
    const [{ item }] = await model.recommend('u3');
    for (const query of ['u3', getSimulatedHistory(records, 'u3')]) {
      const contributions = await model.explain(query, item);
      const liked = getSimulatedHistory(records, 'u3').filter(({ rating }) => predictsRatings || rating > 2);
      expect(getItemIds(contributions).sort()).toEqual(getItemIds(liked).sort());
      expect(contributions).toEqual(contributions.toSorted((a, b) => b.contribution - a.contribution));
      expect(contributions.every(({ contribution }) => Number.isFinite(contribution))).toBe(true);
      expect(contributions[0].contribution > 0).toBe(isPersonalized);
    }
  });

  test('unknown users, items and options are errors', async () => {
    await expect(model.recommend('nobody')).rejects.toMatchObject(matchError('UNKNOWN_USER', /nobody/));
    await expect(model.similarItems('nothing')).rejects.toMatchObject(matchError('UNKNOWN_ITEM', /nothing/));
    await expect(model.recommend('u1', { cuont: 3 })).rejects.toMatchObject(
      matchError('BAD_OPTION', /cuont/),
    );
    await expect(train(ratings, { ...options, rnak: 3 })).rejects.toMatchObject(
      matchError('BAD_OPTION', /rnak/),
    );
  });

  test('the same bits at one thread and at two, and in any row order', { tags: ['slow'] }, async () => {
    const fractions = [];
    const one = await train(forward, {
      ...options,
      threads: 1,
      onProgress: ({ fraction }) => fractions.push(fraction),
    });
    const two = await train(backward, { ...options, threads: 2 });
    expect(
      serializeLists(await two.recommendAll({ threads: 2 })) ===
        serializeLists(await one.recommendAll({ threads: 1 })),
    ).toBe(true);
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
    expect(fractions.at(-1)).toBe(1);
    await Promise.all([one, two].map((handle) => handle.dispose()));
  });

  test('canceling frees the memory of the training, and leaves other models intact', async () => {
    const before = await model.recommend('u1');
    const { usedBytes, handles } = await engineStatus();
    const controller = new AbortController();
    const training = train(ratings, { ...options, signal: controller.signal });
    controller.abort();
    await expect(training).rejects.toMatchObject(matchError('CANCELED'));
    await expect
      .poll(async () => (await engineStatus()).usedBytes, { timeout: 30_000 })
      .toBeLessThanOrEqual(usedBytes);
    expect((await engineStatus()).handles).toBeLessThanOrEqual(handles);
    expect(await model.recommend('u1')).toEqual(before);
  });

  test('minRating: a low rating is still never recommended back', async () => {
    const strict = await train(ratings, { ...options, minRating: 4 });
    const rated = getItemIds(getSimulatedHistory(records, 'u5'));
    expect(
      getItemIds(await strict.recommend('u5', { count: 1000 })).filter((item) => rated.includes(item)),
    ).toEqual([]);
    expect(await strict.recommend('u5', { count: 1000 })).toHaveLength(ratings.summary.items - rated.length);
    await strict.dispose();
  });

  test.each([
    'nothing-in-common.csv',
    'already-rated.csv',
    'zero-and-negative.csv',
    'one rating',
    'one user',
    'all rated',
  ])('degenerate data gives finite scores: %s', async (name) => {
    const inlineRecords = {
      'one rating': [{ user: 1, item: 1, rating: 3 }],
      'one user': [1, 2, 3].map((item) => ({ user: 1, item, rating: item })),
      'all rated': [0, 1, 2, 3, 4, 5].map((cell) => ({
        user: cell % 2,
        item: cell % 3,
        rating: 1 + (cell % 4),
      })),
    };
    const tiny = await readRatings(inlineRecords[name] ?? resolveFixturePath(`inputs/${name}`));
    if (predictsRatings && tiny.summary.min === tiny.summary.max) {
      return expect(train(tiny, options)).rejects.toMatchObject(matchError('UNSUITABLE_DATA'));
    }
    const fitted = await train(tiny, options);
    const { lengths, scores, items } = await fitted.recommendAll({ includeSeen: true, penalizedShare: 1 });
    expect([...lengths].every((length) => length === items.length)).toBe(true);
    const others = [await fitted.recommendFor([items[0]]), await fitted.similarItems(items[0])].flat();
    expect(await fitted.recommendFor([items[0]])).toHaveLength(items.length - 1);
    expect([...scores, ...others.map(({ score }) => score)].every(Number.isFinite)).toBe(true);
  });
});

test(
  'nothing leaks: on ratings with no structure, no method beats popular beyond the noise',
  { tags: ['slow'] },
  async () => {
    const random = createTestRandom(5);
    const noise = [];
    for (let user = 0; user < 500; user++) {
      for (let item = 0; item < 200; item++)
        if (random() < 0.03 + 3 / (item + 10)) noise.push({ user, item, rating: Math.ceil(5 * random()) });
    }
    const [popular, ...others] = await compare(
      await readRatings(noise),
      [{ method: 'popular' }, ...variants],
      {
        folds: 3,
      },
    );
    expect(
      others
        .filter(({ recall }) => recall > popular.recall + 2 * popular.recallError)
        .map(({ settings }) => settings),
    ).toEqual([]);
  },
);
