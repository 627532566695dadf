import { beforeAll, describe, expect, test } from 'vitest';
import { engineStatus, isModelFile, loadModel, readRatings, train } from '../../src/index.ts';
import { encodeCsv } from '../support/shop.ts';
import { HISTORIES, simulateRatings } from './simulated-ratings.ts';
import { listArrays, SETTINGS, unpackFile, USER_NEIGHBORS } from './support.ts';

const records = simulateRatings();
const ratings = await readRatings(records);
const common = [...new Set(records.map(({ item }) => item))].filter((item) => !item.includes('rare'));

describe.each([...SETTINGS, USER_NEIGHBORS])('%j', (settings) => {
  let model, published;
  beforeAll(async () => {
    model = await train(ratings, settings);
    published = await model.save();
  });

  test('saved with its users, it gives the same bits', async () => {
    const bytes = await model.save({ includeUsers: true });
    const loaded = await loadModel(bytes);
    const collectResults = async (model) => [
      await model.recommendAll({ penalizedShare: 0.5 }),
      await model.similarItemsAll(),
      await model.similarUsers('person-3-secret'),
      await model.explain('person-3-secret', 'item-1'),
      await Promise.all(HISTORIES.map((history) => model.recommendFor(history, { penalizedShare: 0.5 }))),
      model.info.predictsRatings && (await model.predict('person-3-secret', 'item-1')),
    ];
    expect(await collectResults(loaded)).toEqual(await collectResults(model));
    expect(loaded.info).toEqual({ ...model.info, timings: undefined });
    expect(await loaded.save({ includeUsers: true })).toEqual(bytes);
    expect(await loaded.save()).toEqual(published);
  });

  test('saved without them, it serves visitors alone, and saves to the same bytes', async () => {
    const loaded = await loadModel(published);
    for (const history of HISTORIES) expect(await loaded.recommendFor(history)).toHaveLength(10);
    expect(loaded.info.method).toBe(model.info.method);
    await expect(loaded.recommend('person-3-secret')).rejects.toThrow(/without its users/);
    expect(await loaded.save()).toEqual(published);
  });

  test('on one thread, it gives the same files', { tags: ['slow'] }, async () => {
    const singleThreaded = await train(ratings, { ...settings, threads: 1 });
    expect(await singleThreaded.save({ threads: 1 })).toEqual(published);
    expect(await singleThreaded.save({ includeUsers: true })).toEqual(
      await model.save({ includeUsers: true }),
    );
  });

  test('saving and loading leave no memory behind', { tags: ['slow'] }, async () => {
    const { usedBytes } = await engineStatus();
    const loaded = await loadModel(new Blob([await model.save()]));
    await loaded.recommendFor(['item-1']);
    await loaded.dispose();
    await expect(model.save({ maxBytes: 100 })).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED' });
    expect((await engineStatus()).usedBytes).toBeLessThanOrEqual(usedBytes);
  });

  test('the default file has no user, and nothing of an item that one user rated', async () => {
    const file = unpackFile(published);
    const everything = JSON.stringify(file.manifest) + Buffer.from(published).toString('latin1');
    expect(everything).not.toMatch(/userOrHistory|secret|rare|perUser|"histories/);
    expect(file.manifest.items).toEqual(common.toSorted());
    // Nothing is sized by the users or by the full catalog.
    const sizes = listArrays(file).flatMap(({ node }) => [node.rows, node.columns, node.length]);
    for (const size of [400, 401, 135, 136]) expect(sizes).not.toContain(size);
    expect(file.manifest.info).toMatchObject({ users: 0, items: 45, itemsLeftOut: 90 });
  });
});

test.each([{}, { method: 'covariance' }, { method: 'ease' }])(
  'orders with lines for shipping give the same lists after saving with users: %j',
  async (settings) => {
    const lines = records.flatMap(({ user: customer, item }, index) =>
      (index % 4 ? [item] : [item, 'Shipping']).map((name) => ({
        order: customer,
        customer,
        sku: `s-${name}`,
        name,
      })),
    );
    const dated = lines.map((line, index) => ({ ...line, date: `2024-0${1 + (index % 3)}-15` }));
    for (const rows of [lines, dated]) {
      const model = await train(await readRatings(encodeCsv(rows)), settings);
      expect((await model.recommendFor(['s-item-1'])).map(({ title }) => title)).not.toContain('Shipping');
      const loaded = await loadModel(await model.save({ includeUsers: true }));
      expect(await loaded.recommendAll()).toEqual(await model.recommendAll());
    }
  },
);

test("no user's own ν is in the file, and visitors are steered as before", async () => {
  const model = await train(ratings, { rank: 3 });
  const bytes = await model.save();
  const { view } = listArrays(unpackFile(bytes)).find(({ path }) => path === 'model.mainstream');
  expect(view).toHaveLength(400 / 5);
  expect([...view].map((value) => Number(value.toPrecision(3)))).toEqual([...view]);
  const loaded = await loadModel(bytes);
  expect(await loaded.popularItems()).toEqual(await model.popularItems());
  for (const history of HISTORIES) {
    expect(Math.abs((await loaded.steeredFrom(history)) - (await model.steeredFrom(history)))).toBeLessThan(
      0.1,
    );
  }
});

test('what was left out is reported, and what that cost', async () => {
  let reportedNotes;
  const bytes = await (
    await train(ratings, { rank: 3 })
  ).save({ onNotes: (notes) => (reportedNotes = notes) });
  expect(reportedNotes).toEqual([
    '90 of the 135 items that people have had were left out for having fewer than 5 raters.',
    expect.stringMatching(/pairs of items that at least \d+ users share/),
    expect.stringMatching(/reaches \d+% of the whole model's NDCG@20/),
  ]);
  expect((await loadModel(bytes)).info.notes).toEqual(reportedNotes);
});

test('a model file is told from ratings by its first bytes', async () => {
  expect(isModelFile((await (await train(ratings, { rank: 3 })).save()).subarray(0, 8))).toBe(true);
  for (const text of ['', 'covarec,item,rating'])
    expect(isModelFile(new TextEncoder().encode(text))).toBe(false);
});

test('options that cannot be met are rejected', async () => {
  const model = await train(ratings, { rank: 3 });
  const published = await loadModel(await model.save());
  const rejections = [
    [() => model.save({ minRaters: 1000 }), 'UNSUITABLE_DATA'],
    [() => model.save({ minRaters: -1 }), 'BAD_OPTION'],
    [() => model.save({ includeUser: true }), 'BAD_OPTION'],
    [() => model.save({ includeUsers: true, minRaters: 5 }), 'BAD_OPTION'],
    [() => published.save({ includeUsers: true }), 'UNKNOWN_USER'],
    [() => published.save({ minRaters: 200 }), 'UNSUPPORTED'],
    [() => loadModel(model), 'BAD_OPTION'],
    [() => loadModel('no-such.covarec'), 'UNREADABLE_FILE'],
  ];
  for (const [call, code] of rejections) await expect(call()).rejects.toMatchObject({ code });
});

test.each([{ alpha: 1 }, { formulation: 'user', alpha: 1 }, { method: 'wrmf' }])(
  'what one user alone adds to a sum over items cannot be taken back out: %j',
  async (settings) => {
    // The same few rare items, rated by one user or by another.
    const publishWithRater = async (user) => {
      const rareRecords = ['rare-a', 'rare-b', 'rare-c'].map((item) => ({ user, item, rating: 4 }));
      const all = [...records.filter(({ item }) => !item.includes('rare')), ...rareRecords];
      return unpackFile(await (await train(await readRatings(all), { rank: 3, ...settings })).save());
    };
    const [first, second] = [
      await publishWithRater('person-1-secret'),
      await publishWithRater('person-2-secret'),
    ];
    expect(first.manifest.info.notes[1]).toMatch(/fitted again/);
    const listLearnedArrays = (file) =>
      listArrays(file).filter(({ path }) => path.startsWith('model.fitted'));
    expect(listLearnedArrays(first)).toEqual(listLearnedArrays(second));
  },
);

test.each([{}, { method: 'wrmf' }, { method: 'covariance' }])(
  'counts near 1e20 save and load: %j',
  async (settings) => {
    const rows = records.map(({ user, item, rating }) => ({ user, item, quantity: rating * 3e19 }));
    const counts = await readRatings(encodeCsv(rows));
    expect(counts.summary.kind).toBe('counts');
    const model = await train(counts, settings);
    for (const includeUsers of [false, true]) {
      const list = await (await loadModel(await model.save({ includeUsers }))).recommendFor(['item-1']);
      expect(list.filter(({ score }) => Number.isFinite(score))).toHaveLength(10);
    }
  },
);
