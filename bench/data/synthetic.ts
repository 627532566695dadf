import { randomLcg, randomLogNormal, randomNormal } from 'd3-random';
import { Triples } from './triples.ts';

export interface Shape {
  users: number;
  items: number;
  ratings: number;
  /** The first user rates nearly everything. */
  glutton?: boolean;
}

const TASTES = 48;
const TASTES_A_USER = 3;
const TASTES_AN_ITEM = 2;
/** The share of choices that follow fame alone. */
const MAINSTREAM = 0.35;
const TRAITS = 8;
/** After this many draws of items that a user already has, any item will do. */
const PATIENCE = 8;

type Random = () => number;

/** Draws from `choices`, with odds in proportion to their weights. */
function sampler(choices: number[], weight: (choice: number) => number, random: Random): () => number {
  let total = 0;
  const upTo = Float64Array.from(choices, (choice) => (total += weight(choice)));
  return () => {
    const point = random() * total;
    let [low, high] = [0, choices.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (upTo[middle] < point) low = middle + 1;
      else high = middle;
    }
    return choices[low];
  };
}

const range = (length: number): number[] => Array.from({ length }, (_, n) => n);

/** How many ratings each user gives: log-normal, and adding up to the shape's total. */
function dealCounts({ users, items, ratings, glutton }: Shape, random: Random): number[] {
  const activity = Array.from({ length: users }, randomLogNormal.source(random)(0, 1));
  const total = activity.reduce((sum, share) => sum + share);
  const most = Math.floor(0.6 * items);
  const counts = activity.map((share) =>
    Math.min(most, 1 + Math.floor(((ratings - users - items) * share) / total)),
  );
  if (glutton) counts[0] = Math.floor(0.98 * items);
  let left = ratings - counts.reduce((sum, count) => sum + count);
  for (let user = 0; left > 0; user = (user + 1) % users)
    if (counts[user] < most) [counts[user], left] = [counts[user] + 1, left - 1];
  return counts;
}

/** Stars from 1 to 5: biases, a few hidden traits, and noise. */
function rater({ users, items }: Shape, random: Random): (user: number, item: number) => number {
  const normal = randomNormal.source(random)();
  const [ofUser, ofItem] = [users, items].map((rows) => Float32Array.from({ length: rows * TRAITS }, normal));
  return (user, item) => {
    const [u, i] = [user * TRAITS, item * TRAITS];
    let stars = 3.55 + 0.4 * ofUser[u] + 0.45 * ofItem[i] + 0.75 * normal();
    for (let trait = 1; trait < TRAITS; trait++)
      stars += (0.32 / Math.sqrt(trait)) * ofUser[u + trait] * ofItem[i + trait];
    return Math.min(5, Math.max(1, Math.round(stars)));
  };
}

/** Seeded ratings with long-tailed popularity and overlapping taste clusters, grouped by user. */
export function synthesize(shape: Shape): Triples {
  const { users, items } = shape;
  const random = randomLcg(2007);
  const fame = range(items).map(() => (random() + 0.006) ** -1.25);
  const drawTaste = sampler(range(TASTES), (taste) => 1 / (taste + 6), random);
  const tastesOfItem = fame.map(() => Array.from({ length: TASTES_AN_ITEM }, drawTaste));
  const drawFamous = sampler(range(items), (item) => fame[item], random);
  const drawWithin = range(TASTES).map((taste) => {
    const members = range(items).filter((item) => tastesOfItem[item].includes(taste));
    return sampler(members, (item) => fame[item], random);
  });
  const rate = rater(shape, random);

  const counts = dealCounts(shape, random);
  const triples = Triples.allocate(counts.reduce((sum, count) => sum + count));
  const lastRater = new Int32Array(items).fill(-1);
  let [row, neverRated] = [0, 0];
  for (let user = 0; user < users; user++) {
    const draws = Array.from({ length: TASTES_A_USER }, () => drawWithin[drawTaste()]);
    for (let place = 0; place < counts[user]; place++, row++) {
      // Each item is handed out once, at an even pace, so that none is left without a rating.
      let item = neverRated < Math.min(items, (1.02 * row * items) / triples.length) ? neverRated++ : -1;
      for (let tries = 0; item < 0 || lastRater[item] === user; tries++) {
        if (tries >= PATIENCE) item = Math.floor(random() * items);
        else item = random() < MAINSTREAM ? drawFamous() : draws[Math.floor(random() ** 2 * TASTES_A_USER)]();
      }
      lastRater[item] = user;
      triples.set(row, user, item, rate(user, item));
    }
  }
  return triples;
}
