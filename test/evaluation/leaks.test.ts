// @module-tag slow
// No ranking method leaks future data into training.
import { describe, expect, test } from 'vitest';
import { describeOptions, evaluate, readRatings } from '../../src/index.ts';
import '../support/single-thread.ts';
import { createTestRandom } from '../support/job.ts';
import { DAY, groupIntoSets, simulateLog, START } from './support.ts';

const cut = START + 75 * DAY;
const SPLITS = [{ split: 'last' }, { cut }, { cut, includeSeen: true }];
const { methods } = await describeOptions();

function shuffleValues(values, seed) {
  const random = createTestRandom(seed);
  return values
    .map((value) => [random(), value])
    .sort(([a], [b]) => a - b)
    .map(([, value]) => value);
}

/** Reads the log with a catalog whose words are independent of taste. `hasRatings` adds explicit ratings. */
function readLog(log, hasRatings, rename = (item) => item) {
  const parseIdNumber = (id) => Number(id.slice(1));
  const formatRating = ({ user, item }) =>
    hasRatings ? `,${4 + ((7 * parseIdNumber(user) + parseIdNumber(item) ** 2) % 5 < 2)}` : '';
  const rows = log.map((event) => `${event.user},${rename(event.item)},${event.time}${formatRating(event)}`);
  const titles = Array.from(
    { length: 60 },
    (_, k) => `${rename(`i${k}`)},shade${k % 7} form${k % 11},kind${k % 5}`,
  );
  const createFile = (header, lines) => new Blob([[header, ...lines].join('\n')]);
  return readRatings([
    createFile(`user,item,time${hasRatings ? ',rating' : ''}`, rows),
    createFile('item,title,category', titles),
  ]);
}

/** A rating that is repeated replaces the earlier one, so logs of ratings have each pair once. */
const deduplicatePairs = (log) => [
  ...new Map(
    log.toSorted((a, b) => b.time - a.time).map((event) => [event.user + event.item, event]),
  ).values(),
];

describe.each(methods)('$name', ({ name: method, predictsRatings: hasRatings }) => {
  const createLog = (shape) => (hasRatings ? deduplicatePairs(simulateLog(shape)) : simulateLog(shape));
  const evaluateSplit = async (ratings, split) => evaluate(await ratings, { method, count: 5, ...split });
  const splits = hasRatings ? SPLITS.slice(0, 2) : SPLITS;

  test('does not beat best sellers on a log with no structure', async () => {
    const ratings = await readLog(createLog({ users: 500, tastes: 1, events: 8 }), hasRatings);
    for (const split of splits) {
      const [actual, popular] = [
        await evaluateSplit(ratings, split),
        await evaluateSplit(ratings, { ...split, method: 'popular' }),
      ];
      expect(actual.recall).toBeLessThan(popular.recall + 2.5 * popular.recallError);
    }
  });

  test('makes the same lists regardless of the held-out events', async () => {
    const log = createLog({ users: 80 });
    const seenItems = groupIntoSets(log, 'user', 'item');
    const latest = new Map(
      [...groupIntoSets(log, 'user', 'time')].map(([user, times]) => [user, Math.max(...times)]),
    );
    for (const split of splits) {
      const isHeldOut = ({ user, time }) => (split.cut ? time >= cut : time === latest.get(user));
      const pickUnseenItem = ({ user }) => listUnseenItems(seenItems.get(user))[Number(user.slice(1)) % 9];
      const changed = log.map((event) =>
        isHeldOut(event) ? { ...event, item: pickUnseenItem(event), time: event.time + 400 * DAY } : event,
      );
      const [a, b] = [
        await evaluateSplit(readLog(log, hasRatings), split),
        await evaluateSplit(readLog(changed, hasRatings), split),
      ];
      // These are sums over every rank of every list, tested or not.
      expect([b.novelty, b.diversity, b.coverage]).toEqual([a.novelty, a.diversity, a.coverage]);
      expect(b.recall).not.toBe(a.recall);
    }
  });

  test("makes each cut's lists in a backtest regardless of the events from that cut on", async () => {
    const log = createLog({ users: 80 });
    const seenItems = groupIntoSets(log, 'user', 'item');
    const cuts = [START + 50 * DAY, cut];
    // The set of item ids determines the indices and the denominator of coverage, so both logs end with every item.
    const lastEvents = listUnseenItems(new Set()).map((item) => ({
      user: 'u80',
      item,
      time: START + 100 * DAY,
    }));
    const runBacktest = async (events) =>
      (await evaluateSplit(readLog([...events, ...lastEvents], hasRatings), { cut: cuts })).cuts;
    const getListSums = ({ novelty, diversity, coverage }) => [novelty, diversity, coverage];
    const expected = await runBacktest(log);
    for (const [index, start] of cuts.entries()) {
      const pickUnseenItem = ({ user, time }) => listUnseenItems(seenItems.get(user))[time % 9];
      const changed = log.map((event) =>
        event.time >= start ? { ...event, item: pickUnseenItem(event) } : event,
      );
      const actual = await runBacktest(changed);
      expect(getListSums(actual[index])).toEqual(getListSums(expected[index]));
      expect(actual[index].recall).not.toBe(expected[index].recall);
      // The first cut's test period is training data for the second.
      if (index === 0) expect(getListSums(actual[1])).not.toEqual(getListSums(expected[1]));
    }
  });

  test(
    'ranks for sessions and from the published file regardless of the other events from the cut on',
    { tags: ['slow'] },
    async () => {
      const past = createLog({ users: 80 }).filter(({ time }) => time < cut);
      const seenItems = groupIntoSets(past, 'user', 'item');
      // Each user has one later session. Those of even users are the probes, and the others change.
      const isProbe = (user) => Number(user.slice(1)) % 2 === 0;
      const createSessions = (shift) =>
        [...seenItems].flatMap(([user, items], index) => {
          const [offset, days] = isProbe(user) ? [index % 9, 1] : [shift, 1 + 40 * shift];
          return listUnseenItems(items)
            .slice(offset, offset + 4)
            .map((item, step) => ({ user, item, time: cut + days * DAY + 60 * step }));
        });
      const logs = [0, 10].map((shift) => readLog([...past, ...createSessions(shift)], hasRatings));
      for (const options of [
        { split: 'sessions' },
        { split: 'sessions', published: true },
        { published: true },
      ]) {
        const results = [];
        for (const log of logs)
          results.push((await evaluateSplit(log, { ...options, cut, perUser: true })).perUser);
        // The full NDCG depends on the exact rank of each held-out item.
        const [a, b] = results.map(({ user, ndcgFull }) => ndcgFull.filter((_, row) => isProbe(user[row])));
        expect(a.filter(Boolean).length).toBeGreaterThan(20);
        expect(b).toEqual(a);
        expect(results[1].ndcgFull).not.toEqual(results[0].ndcgFull);
      }
    },
  );

  test('has the same metrics in any row order, and similar ones with other item ids', async () => {
    // Rounding makes many events share a time, where id or row order could be mistaken for a sequence.
    const log = createLog({ users: 200 }).map((event) => ({
      ...event,
      time: event.time - (event.time % (10 * DAY)),
    }));
    const names = shuffleValues(
      Array.from({ length: 60 }, (_, k) => `p${k}`),
      2,
    );
    for (const split of splits.slice(0, 2)) {
      const expected = await evaluateSplit(readLog(log, hasRatings), split);
      expect(await evaluateSplit(readLog(shuffleValues(log, 1), hasRatings), split)).toEqual(expected);
      const renamed = await evaluateSplit(
        readLog(log, hasRatings, (item) => names[item.slice(1)]),
        split,
      );
      expect(renamed).toMatchObject({ tested: expected.tested, testedUsers: expected.testedUsers });
      // Ties and a method's random draws depend on ids.
      expect(Math.abs(renamed.recall - expected.recall)).toBeLessThan(2 * expected.recallError);
    }
  });
});

function listUnseenItems(seenItems) {
  return Array.from({ length: 60 }, (_, k) => `i${k}`).filter((item) => !seenItems.has(item));
}
