import { createTestRandom } from '../support/job.ts';

export const DAY = 86_400;
export const START = 1.7e9;

/** A simulated log of purchases, one a row, with repeats. With one taste, every customer draws from the same distribution. */
export function simulateLog({ users = 150, items = 60, events = 12, tastes = 3, seed = 1 } = {}) {
  const random = createTestRandom(seed);
  return Array.from({ length: users * events }, (_, row) => {
    const user = row % users;
    const drawn = Math.floor(items * random() ** 2);
    const item = random() < 0.8 ? drawn - (drawn % tastes) + (user % tastes) : drawn;
    return { user: `u${user}`, item: `i${item}`, time: START + Math.floor(100 * DAY * random()) };
  });
}

export const computeMean = (values) => values.reduce((a, b) => a + b, 0) / (values.length || 1);

export function groupIntoSets(records, key, value) {
  const sets = new Map();
  for (const record of records)
    sets.set(record[key], (sets.get(record[key]) ?? new Set()).add(record[value]));
  return sets;
}

/** Computes every metric from its definition. `lists` maps each user of `past` to their recommended items. */
export function computeReferenceMetrics(lists, past, future, { count, includeSeen = false }) {
  const [seenItems, buyers, heldOut] = [
    groupIntoSets(past, 'user', 'item'),
    groupIntoSets(past, 'item', 'user'),
    groupIntoSets(future, 'user', 'item'),
  ];
  const computeDcg = (ranks) => ranks.reduce((sum, rank) => sum + 1 / Math.log2(rank + 2), 0);
  const rows = [...seenItems].flatMap(([user, userItems]) => {
    const relevant = [...(heldOut.get(user) ?? [])].filter((item) => includeSeen || !userItems.has(item));
    const hits = relevant
      .map((item) => lists.get(user).indexOf(item))
      .filter((rank) => rank >= 0)
      .sort((a, b) => a - b);
    const idealRanks = [...relevant.keys()].slice(0, count);
    return relevant.length > 0 ? { relevant, hits, idealRanks } : [];
  });
  const computeCosine = (a, b) =>
    !buyers.has(a) || !buyers.has(b)
      ? 0
      : [...buyers.get(a)].filter((user) => buyers.get(b).has(user)).length /
        Math.sqrt(buyers.get(a).size * buyers.get(b).size);
  const tested = rows.reduce((sum, { relevant }) => sum + relevant.length, 0);
  return {
    recall: computeMean(rows.map(({ hits, relevant }) => hits.length / relevant.length)),
    precision: computeMean(rows.map(({ hits }) => hits.length / count)),
    ndcg: computeMean(rows.map(({ hits, idealRanks }) => computeDcg(hits) / computeDcg(idealRanks))),
    hitRate: computeMean(rows.map(({ hits }) => Number(hits.length > 0))),
    mrr: computeMean(rows.map(({ hits }) => 1 / ((hits[0] ?? Infinity) + 1))),
    map: computeMean(
      rows.map(
        ({ hits, idealRanks }) =>
          hits.reduce((sum, rank, k) => sum + (k + 1) / (rank + 1), 0) / idealRanks.length,
      ),
    ),
    novelty: computeMean(
      [...lists.values()].flat().map((item) => Math.log2(seenItems.size / (buyers.get(item)?.size ?? 1))),
    ),
    diversity: computeMean(
      [...lists.values()]
        .filter((list) => list.length > 1)
        .map(
          (list) => 1 - computeMean(list.flatMap((a, k) => list.slice(0, k).map((b) => computeCosine(a, b)))),
        ),
    ),
    tested,
    leftOut: [...heldOut.values()].reduce((sum, items) => sum + items.size, 0) - tested,
    testedUsers: rows.length,
    untestedUsers: new Set([...seenItems.keys(), ...heldOut.keys()]).size - rows.length,
  };
}

export const unpackLists = ({ users, items, indices, lengths, count }) =>
  new Map(
    users.map((user, row) => [
      user,
      Array.from(indices.subarray(row * count, row * count + lengths[row]), (item) => items[item]),
    ]),
  );
