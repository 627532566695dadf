// What the published file of the default model scores, for visitors whom it has never seen.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { csvParse } from 'd3-dsv';
import { randomLcg } from 'd3-random';
import {
  evaluate,
  evaluateLists,
  type HistoryEntry,
  loadModel,
  type Model,
  type Ratings,
  readRatings,
  train,
  type TrainSettings,
} from '../../src/index.ts';
import { ROOT } from '../cache.ts';
import { readText, realFile } from '../data/real.ts';
import { drawCartCases, evaluateCases, evaluateNextClicks, loadCarts } from './protocols.ts';
import type { Task } from './targets.ts';

const IGNORE_UNKNOWN = { onUnknown() {} };
const TRENDING_COUNT = 30;
const SHOP_SEEDS = [1, 2, 3];

const publishModel = async (model: Model): Promise<Model> => loadModel(await model.save());
const toViews = (items: string[]): HistoryEntry[] => items.map((item) => ({ item, event: 'view' }));

/** For 1 and 3 items of a cart, the NDCG@10 of `recommendFor` given them as views, and that of `boughtTogether`. */
async function evaluateViews(options: TrainSettings): Promise<{ viewed: number; together: number }[]> {
  const { past, carts } = await loadCarts();
  const model = await publishModel(await train(past, options));
  const results = [];
  for (const cases of [drawCartCases(carts, 1), drawCartCases(carts, 3)])
    results.push({
      viewed: await evaluateCases(cases, (items) => model.recommendFor(toViews(items), IGNORE_UNKNOWN)),
      together: await evaluateCases(cases, (items) => model.boughtTogether(items, IGNORE_UNKNOWN)),
    });
  return results;
}

/** Two rows share one measurement. */
let viewResults: ReturnType<typeof evaluateViews> | undefined;
const getViewResults: typeof evaluateViews = (options) => (viewResults ??= evaluateViews(options));

/** Over one view of each published item, the fraction of the top 10's slots that hold a trending item. */
async function measureTrendingSlots(options: TrainSettings): Promise<number> {
  const model = await publishModel(await train(await readRatings(realFile('retail')), options));
  const ranking = (await model.recommendFor([], { count: model.info.items })).map(({ item }) => item);
  const trendingItems = new Set(ranking.slice(0, TRENDING_COUNT));
  const slots = [];
  for (const item of ranking) slots.push(...(await model.recommendFor(toViews([item]))));
  return slots.filter(({ item }) => trendingItems.has(item)).length / slots.length;
}

/** The orders of `customerCount` random customers of the simulated sample shop, and those of its other customers. */
async function drawCustomers(
  customerCount: number,
  seed: number,
): Promise<Record<'drawn' | 'others', Ratings>> {
  const text = readFileSync(join(ROOT, 'public/sample/orders.csv'), 'utf8');
  const lines = csvParse(text).filter((line) => line.customer_id);
  const [customers, random] = [[...new Set(lines.map((line) => line.customer_id))], randomLcg(seed)];
  const drawnCustomers = new Set(
    Array.from(
      { length: customerCount },
      () => customers.splice(Math.floor(random() * customers.length), 1)[0],
    ),
  );
  return {
    drawn: await readRatings(lines.filter((line) => drawnCustomers.has(line.customer_id))),
    others: await readRatings(lines.filter((line) => !drawnCustomers.has(line.customer_id))),
  };
}

/** The lowest ratio, over the draws, of the published file's NDCG@10 to the unpublished model's. */
async function measureSmallShop(customerCount: number, options: TrainSettings): Promise<number> {
  const ratios = [];
  for (const seed of SHOP_SEEDS) {
    const { drawn, others } = await drawCustomers(customerCount, seed);
    const getNdcg = async (published: boolean): Promise<number> =>
      (await evaluate(drawn, { ...options, split: 'sessions', test: others, count: 10, published })).ndcg;
    ratios.push((await getNdcg(true)) / (await getNdcg(false)));
  }
  return Math.min(...ratios);
}

/** The recall@5 of each post's links among its similar items: from the published file, and from the model. */
async function measureRelatedPosts(options: TrainSettings): Promise<number[]> {
  const model = await train(await readRatings(JSON.parse(readText('blogPosts'))), options);
  const links = Object.entries<string[]>(JSON.parse(readText('blogLinks')));
  const test = await readRatings(links.flatMap(([user, items]) => items.map((item) => ({ user, item }))));
  const recalls = [];
  for (const source of [await publishModel(model), model]) {
    const lists = [];
    for (const [user] of links) lists.push({ user, items: await source.similarItems(user, { count: 5 }) });
    recalls.push((await evaluateLists(lists, test, { count: 5 })).recall);
  }
  return recalls;
}

export const PUBLISHED_TASKS: Record<string, Task> = {
  views: {
    title: 'Retail, 1 / 3 viewed items, against `boughtTogether`',
    metric: "NDCG@10, % of `boughtTogether`'s",
    must: [95, 95],
    goal: [100, 100],
    measure: async (options) =>
      (await getViewResults(options)).map(({ viewed, together }) => viewed / together),
  },
  'views-ndcg': {
    title: 'Retail, 1 / 3 viewed items',
    metric: 'NDCG@10',
    must: [],
    goal: [22, 29],
    measure: async (options) => (await getViewResults(options)).map(({ viewed }) => viewed),
  },
  trending: {
    title: 'Retail, one-view lists: slots in the top 30 trending',
    metric: '% of slots',
    must: [40],
    goal: [],
    isLowerBetter: true,
    measure: async (options) => [await measureTrendingSlots(options)],
  },
  yoochoose: {
    title: 'Yoochoose, every next click of unseen sessions',
    metric: 'hit rate at 20',
    must: [55],
    goal: [62],
    measure: async (options) => [(await evaluateNextClicks({ ...options, published: true })).hitRate],
  },
  shop: {
    title: 'Simulated sample shop, 600 / 1,000 customers',
    metric: "NDCG@10, % of the unpublished model's",
    must: [60, 80],
    goal: [85, 95],
    measure: async (options) => [await measureSmallShop(600, options), await measureSmallShop(1000, options)],
  },
  blog: {
    title: 'Rust blog, related posts: published / unpublished',
    metric: 'recall@5',
    must: [54],
    goal: [60],
    measure: measureRelatedPosts,
  },
};
