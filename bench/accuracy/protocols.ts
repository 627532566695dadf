// The queries that both the model in memory and the published file are evaluated on.
import { randomLcg } from 'd3-random';
import {
  evaluate,
  evaluateLists,
  type EvaluateOptions,
  type Evaluation,
  type Ratings,
  readRatings,
  type Recommendation,
} from '../../src/index.ts';
import { AUTUMN, orderLines, realFile } from '../data/real.ts';

export interface QueryCase {
  user: string;
  history: string[];
  heldOut: string[];
}

/** The NDCG@10 of the lists that `recommend` gives for each case's history. */
export async function evaluateCases(
  cases: QueryCase[],
  recommend: (history: string[]) => Promise<Recommendation[]>,
): Promise<number> {
  const lists = [];
  for (const { user, history } of cases) lists.push({ user, items: await recommend(history) });
  const test = await readRatings(
    cases.flatMap(({ user, heldOut }) => heldOut.map((item) => ({ user, item }))),
  );
  return (await evaluateLists(lists, test, { count: 10 })).ndcg;
}

/** Retail before the autumn cut, and the products of each later order of a known customer. */
export async function loadCarts(): Promise<{ past: Ratings; carts: Map<string, Set<string>> }> {
  const { header, lines } = orderLines();
  const pastLines = lines.filter(({ time }) => time < AUTUMN.cut);
  const knownUsers = new Set(pastLines.map(({ user }) => user));
  // Postage and fees are no products.
  const ratings = await readRatings(realFile('retail'));
  const products = new Set(
    (await ratings.findItems('', { count: ratings.summary.items })).map(({ item }) => item),
  );
  const carts = new Map<string, Set<string>>();
  for (const { order, item, quantity, time, user } of lines)
    if (time >= AUTUMN.cut && user && knownUsers.has(user) && quantity > 0 && products.has(item))
      carts.set(order, (carts.get(order) ?? new Set<string>()).add(item));
  const text = [header, ...pastLines.map(({ line }) => line)].join('\n');
  return { past: await readRatings(new File([text], 'orders.csv')), carts };
}

const MIN_CART_SIZE = 4;

/** For each cart that is large enough, `historyLength` random items and the rest. */
export function drawCartCases(carts: Map<string, Set<string>>, historyLength: number): QueryCase[] {
  const random = randomLcg(1);
  return [...carts].flatMap(([user, items]) => {
    if (items.size < MIN_CART_SIZE) return [];
    const heldOut = [...items];
    const history = Array.from(
      { length: historyLength },
      () => heldOut.splice(Math.floor(random() * heldOut.length), 1)[0],
    );
    return { user, history, heldOut };
  });
}

/** Yoochoose's own split: each prefix of a test session predicts the next click, which may be a repeat. */
export async function evaluateNextClicks(options: EvaluateOptions): Promise<Evaluation> {
  const [ratings, test] = [
    await readRatings(realFile('yoochoose')),
    await readRatings(realFile('yoochooseTest')),
  ];
  return evaluate(ratings, { ...options, split: 'sessions', test, includeSeen: true });
}
