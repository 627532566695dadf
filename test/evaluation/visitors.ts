// Simulated sessions, and the metrics of a plain loop over recommendFor.
import { expect } from 'vitest';
import { createTestRandom } from '../support/job.ts';
import { computeMean, DAY, START } from './support.ts';

/** A simulated click log whose users are sessions, oldest first. A click is mostly on a neighbor of the previous item. */
export function simulateClicks({ sessions = 300, items = 40, seed = 1 } = {}) {
  const random = createTestRandom(seed);
  const drawInteger = (count) => Math.floor(count * random());
  return Array.from({ length: sessions }, (_, session) => {
    let item = Math.floor(items * random() ** 2);
    return Array.from({ length: 1 + drawInteger(7) }, (_, step) => {
      item = random() < 0.85 ? (item + drawInteger(4)) % items : drawInteger(items);
      return { user: `s${session}`, item: `i${item}`, time: START + (session * DAY) / 10 + 60 * step };
    });
  }).flat();
}

export function groupByUser(log) {
  const groups = new Map();
  for (const event of log) groups.set(event.user, [...(groups.get(event.user) ?? []), event]);
  return [...groups.values()];
}

export const omitUser = ({ user: _user, ...entry }) => entry;

/** Every prefix of each user's events, with the next event as its target. `log` is sorted by time. */
export const listPrefixQueries = (log, { includeSeen = false, minRating = -Infinity } = {}) =>
  groupByUser(log).flatMap((events) =>
    events.flatMap(({ item, rating }, index) => {
      const history = events.slice(0, index).map(omitUser);
      const isExcluded = !includeSeen && history.some((entry) => entry.item === item);
      return index === 0 || isExcluded || rating < minRating ? [] : { history, targets: [item] };
    }),
  );

const computeDcg = (ranks) => ranks.reduce((sum, rank) => sum + 1 / Math.log2(rank + 2), 0);

/** Calls `recommendFor` once for each of `queries`, and computes the metrics from their definitions. */
export async function computeLoopMetrics(model, queries, options) {
  const rows = [];
  for (const { history, targets } of queries) {
    const list = await model.recommendFor(history, { ...options, onUnknown() {} });
    const ranks = [...list.keys()].filter((rank) => targets.includes(list[rank].item));
    rows.push({ ranks, targets });
  }
  const average = (score) => computeMean(rows.map(({ ranks, targets }) => score(ranks, targets)));
  return {
    hitRate: average((ranks) => Math.sign(ranks.length)),
    mrr: average((ranks) => 1 / ((ranks[0] ?? Infinity) + 1)),
    recall: average((ranks, targets) => ranks.length / targets.length),
    ndcg: average(
      (ranks, targets) => computeDcg(ranks) / computeDcg([...targets.keys()].slice(0, options.count)),
    ),
    tested: queries.reduce((sum, { targets }) => sum + targets.length, 0),
  };
}

export function expectMetrics(actual, expected, digits = 9) {
  expect(expected.tested).toBeGreaterThan(0);
  for (const [name, value] of Object.entries(expected)) expect(actual[name], name).toBeCloseTo(value, digits);
}
