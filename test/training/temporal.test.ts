/** Order, recency, trends, repeats and carts. */
import { describe, expect, test } from 'vitest';
import { evaluate, loadModel, readRatings, train } from '../../src/index.ts';
import { createTestRandom } from '../support/job.ts';
import { serializeLists, matchError, getItemIds } from '../support/ratings.ts';

const [START, DAY] = [1.7e9, 86_400];

/** Everyone goes through three runs of items that follow one another, a day apart. */
function paths(random = createTestRandom(1)) {
  const records = [];
  for (let user = 0; user < 600; user++) {
    const starts = [0, 1, 2].map(() => Math.floor(150 * random()));
    const path = new Set(starts.flatMap((start) => [0, 1, 2].map((step) => (start + step) % 150)));
    const first = START + DAY * Math.floor(300 * random());
    records.push(...[...path].map((item, step) => ({ user, item: `i${item}`, time: first + DAY * step })));
  }
  return records;
}

/** Orders of a season's items, of the customer's own staple, and of a pair that goes together in one cart. */
function shop(random = createTestRandom(2)) {
  const records = [];
  const pick = (count) => Math.floor(count * random());
  for (let user = 0; user < 500; user++) {
    for (let order = 0; order < 6; order++) {
      const [day, pair] = [pick(360), pick(30)];
      const items = [`season${Math.floor(day / 120)}-${pick(8)}`, `left${pair}`, `right${pair}`];
      if (random() < 0.8) items.push(`staple${user % 25}`);
      records.push(
        ...items.map((item) => ({ user, item, order: `${user}-${order}`, time: START + DAY * day })),
      );
    }
  }
  return records;
}

describe.each(['sequence', 'auto'])('%s, where items follow one another', async (method) => {
  const model = await train(await readRatings(paths()), { method });
  const next = async (history, served = model) => (await served.recommendFor(history, { count: 1 }))[0].item;

  test('what a visitor did last counts most, in the published file too', async () => {
    for (const served of [model, await loadModel(await model.save())]) {
      expect(await next(['i10', 'i50'], served)).toBe('i51');
      expect(await next(['i50', 'i10'], served)).toBe('i11');
    }
    expect(getItemIds(await model.explain(['i10', 'i50'], 'i51'))[0]).toBe('i50');
  });

  test('times put a history in order, and weights and events weigh it', async () => {
    expect(
      await next([
        { item: 'i10', time: '2024-05-02' },
        { item: 'i50', time: new Date('2024-05-01') },
      ]),
    ).toBe('i11');
    expect(await next(['i10', { item: 'i50', weight: 0.1 }])).toBe('i11');
    expect(await next(['i10', { item: 'i50', event: 'view' }])).toBe('i11');
    expect(await next(['i10', 'i50', { item: 'i50', event: 'refund' }])).toBe('i11');
  });

  test('entries of one time are a set', async () => {
    const order = ['i10', 'i50'].map((item) => ({ item, time: START }));
    expect(await model.recommendFor(order)).toEqual(await model.recommendFor(order.toReversed()));
  });
});

test('auto validates on the future where order matters, and as evaluate judges it', async () => {
  const ratings = await readRatings(paths());
  expect((await train(ratings)).info.tuning.validation).not.toBe('random');
  expect((await train(ratings, { validation: 'random' })).info.tuning.validation).toBe('random');
  expect((await evaluate(ratings, { split: 'holdout' })).notes.join()).toMatch(/hidden at random/);
  expect((await evaluate(ratings, { split: 'last' })).notes.join()).toMatch(/chose last/);
  const timeless = await readRatings(paths().map(({ user, item }) => ({ user, item })));
  await expect(train(timeless, { validation: 'future' })).rejects.toMatchObject(
    matchError('UNSUITABLE_DATA', /needs times/),
  );
});

test('times that mean nothing change no list', async () => {
  const random = createTestRandom(3);
  const pairs = paths().map(({ user, item }) => ({ user, item }));
  const lists = async (records) =>
    serializeLists(await (await train(await readRatings(records))).recommendAll());
  const plain = await lists(pairs);
  expect(await lists(pairs.map((pair) => ({ ...pair, time: START })))).toBe(plain);
  expect(await lists(pairs.map((pair) => ({ ...pair, time: START + Math.floor(1e7 * random()) })))).toBe(
    plain,
  );
});

test('lists that are sorted by id have no order', async () => {
  const lines = new Map();
  for (const { user, item } of paths()) lines.set(user, [...(lines.get(user) ?? []), Number(item.slice(1))]);
  const read = (arrange) =>
    readRatings(
      new TextEncoder().encode(
        [...lines].map(([user, items]) => `${user} ${arrange(items).join(' ')}\n`).join(''),
      ),
      { layout: 'lists' },
    );
  expect((await train(await read((items) => items))).info.tuning.validation).toBe('last');
  expect((await train(await read((items) => items.toSorted((a, b) => a - b)))).info.tuning.validation).toBe(
    'random',
  );
});

describe('in a shop with seasons, staples and pairs', async () => {
  const ratings = await readRatings(shop());
  const model = await train(ratings);
  const published = await loadModel(await model.save());
  const seasonOf = (list) =>
    getItemIds(list)
      .filter((item) => item.startsWith('season'))
      .slice(0, 8)
      .map((item) => item[6])
      .join('');

  test.each([
    ['model', model],
    ['file', published],
  ])('the %s lists what sells now, also for someone with no history', async (_, served) => {
    const trending = await served.trending({ count: 200 });
    expect(seasonOf(trending)).toBe('22222222');
    expect(await served.recommendFor([], { count: 200 })).toEqual(trending);
    expect(seasonOf(await served.recommendFor(['season0-1', 'left3'], { count: 200 }))).toBe('22222222');
  });

  test.each([
    ['model', model],
    ['file', published],
  ])('the %s completes a cart, and repeats what is bought often', async (_, served) => {
    expect(getItemIds(await served.boughtTogether(['left7'], { count: 1 }))).toEqual(['right7']);
    const history = [1, 2, 3].flatMap((week) =>
      ['staple4', `left${week}`].map((item) => ({ item, time: START + 7 * DAY * week })),
    );
    expect(getItemIds(await served.recommendFor(history, { includeSeen: true, count: 1 }))).toEqual([
      'staple4',
    ]);
  });

  test("a customer's next order starts with their staple", async () => {
    const { indices, items, users } = await model.recommendAll({ includeSeen: true, count: 1 });
    const right = users.filter((user, at) => items[indices[at]] === `staple${user % 25}`);
    expect(right.length).toBeGreaterThan(0.9 * users.length);
  });

  test('a stray date does not decide what now is, and missing times are neither old nor new', async () => {
    const strays = [4e9, 1e6].map((time, user) => ({ user, item: 'season0-1', order: `stray${user}`, time }));
    const undated = Array.from({ length: 60 }, (_, user) => ({
      user,
      item: 'undated',
      order: `undated${user}`,
    }));
    const trending = await (
      await train(await readRatings([...shop(), ...strays, ...undated]), { method: 'trending' })
    ).recommendFor([], { count: 200 });
    expect(seasonOf(trending)).toBe('22222222');
    const getRank = (item) => getItemIds(trending).indexOf(item);
    expect(getRank('undated')).toBeGreaterThan(getRank('season2-1'));
    expect(getRank('undated')).toBeLessThan(getRank('season0-2'));
  });

  test('training from a model, or from its file, keeps its blend with no search', async () => {
    const yesterday = Array.from({ length: 20 }, (_, user) => ({
      user,
      item: 'brand-new',
      order: `new${user}`,
      time: START + 360 * DAY,
    }));
    const newer = await readRatings([yesterday, ratings]);
    for (const from of [model, published]) {
      const next = await train(newer, { from });
      expect(next.info).toMatchObject({
        method: 'auto',
        members: model.info.members,
        items: model.info.items + 1,
      });
      expect(next.info.notes[0]).toMatch(/^Kept/);
    }
    expect(serializeLists(await (await train(ratings, { from: model })).recommendAll())).toBe(
      serializeLists(await model.recommendAll()),
    );
    await expect(train(newer, { from: model, method: 'ease' })).rejects.toMatchObject(
      matchError('BAD_OPTION', /from keeps/),
    );
  });

  test('guest orders are learned from, and are not users', async () => {
    const guests = Array.from({ length: 30 }, (_, order) =>
      ['kettle', 'tea'].map((item) => `,g${order},${item},2024-01-01`),
    ).flat();
    const lines = shop().map(
      ({ user, order, item, time }) => `c${user},${order},${item},${new Date(1000 * time).toISOString()}`,
    );
    const slim = await train(
      await readRatings(
        new TextEncoder().encode(['customer,order,product,date', ...lines, ...guests].join('\n')),
      ),
      { method: 'slim' },
    );
    const again = await loadModel(await slim.save({ includeUsers: true }));
    expect(getItemIds(await again.recommendFor(['kettle'], { count: 1 }))).toEqual(['tea']);
    expect((await again.recommendAll({ penalizedShare: 0.5 })).lengths).toHaveLength(500);
    expect((await again.similarUsers('c1', { count: 1000 })).every(({ user }) => user)).toBe(true);
  });
});
