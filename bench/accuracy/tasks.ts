// What the default model scores at the tasks that people set it, through the public interface alone.
import { randomLcg } from 'd3-random';
import {
  evaluate,
  type EvaluateOptions,
  type Item,
  type Ratings,
  readRatings,
  toCsv,
  train,
  type TrainSettings,
} from '../../src/index.ts';
import { AUTUMN, readLines, orderLines, realFile, type RealName, sequences, SPRING } from '../data/real.ts';
import { drawCartCases, evaluateCases, evaluateNextClicks, loadCarts } from './protocols.ts';
import type { Task } from './targets.ts';

const read = (...names: RealName[]): Promise<Ratings> => readRatings(names.map(realFile));
const fileOf = (name: string, lines: string[]): File => new File([lines.join('\n')], name);
const itemsIn = (ratings: Ratings): Promise<Item[]> =>
  ratings.findItems('', { count: ratings.summary.items });

async function each<T>(parts: T[], measure: (part: T) => Promise<number>): Promise<number[]> {
  const scores = [];
  for (const part of parts) scores.push(await measure(part));
  return scores;
}

const ndcgOf = async (ratings: Promise<Ratings>, options: EvaluateOptions): Promise<number> =>
  (await evaluate(await ratings, options)).ndcg;

/** Each user's second last item is never trained on, but is part of the history that the last is predicted from. */
async function asPapersRunIt(catalog: RealName[], options: TrainSettings): Promise<number> {
  const all = sequences();
  const trained = fileOf(
    'sequences.txt',
    all.map((cells) => cells.slice(0, -2).join(' ')),
  );
  const model = await train(await readRatings([trained, ...catalog.map(realFile)]), options);
  const cases = all.map(([user, ...items]) => ({
    user,
    history: items.slice(0, -1),
    heldOut: items.slice(-1),
  }));
  return evaluateCases(cases, (history) => model.recommendFor(history, { onUnknown() {} }));
}

async function restOfCart(options: TrainSettings): Promise<number> {
  const { past, carts } = await loadCarts();
  const model = await train(past, options);
  // `recommendForCart` goes by orders whatever the method, so a named method answers by its own list.
  const ask = options.method ? model.recommendFor : model.boughtTogether;
  return evaluateCases(drawCartCases(carts, 2), (items) => ask(items, { onUnknown() {} }));
}

/** A data set's file with only the rows of some items, and the catalog that describes them all. */
interface Described {
  rowsOf(keep: (item: string) => boolean): File;
  catalog: File | string;
}

const DESCRIBED = {
  retail(items: Item[]): Described {
    const { header, lines } = orderLines();
    return {
      rowsOf: (keep) =>
        fileOf('orders.csv', [header, ...lines.filter(({ item }) => keep(item)).map(({ line }) => line)]),
      catalog: new File(
        [toCsv([['item', 'title'], ...items.map(({ item, title }) => [item, title])])],
        'items.csv',
      ),
    };
  },
  beauty: (): Described => ({
    rowsOf: (keep) =>
      fileOf(
        'sequences.txt',
        sequences()
          .map(([user, ...items]) => [user, ...items.filter(keep)])
          .filter(({ length }) => length > 1)
          .map((cells) => cells.join(' ')),
      ),
    catalog: realFile('beautyItems'),
  }),
  movielens: (): Described => ({
    rowsOf: (keep) =>
      fileOf(
        'ratings.csv',
        readLines('movielens').filter((line, row) => row === 0 || keep(line.split(',')[1])),
      ),
    catalog: realFile('movies'),
  }),
};

/** A random tenth of the items loses all its rows, and is ranked among itself. */
async function newItems(set: keyof typeof DESCRIBED, options: TrainSettings): Promise<number> {
  const whole = await read(set);
  const items = (await itemsIn(whole)).sort((a, b) => (a.item < b.item ? -1 : 1));
  const random = randomLcg(1);
  const fresh = new Set(items.filter(() => random() < 0.1).map(({ item }) => item));
  const { rowsOf, catalog } = DESCRIBED[set](items);
  const { layout } = whole.files[0];
  const test = await readRatings(
    rowsOf((item) => fresh.has(item)),
    { layout },
  );
  return ndcgOf(readRatings([rowsOf((item) => !fresh.has(item)), catalog]), {
    ...options,
    test,
    only: [...fresh],
  });
}

const nextMonth = (options: EvaluateOptions): Promise<number[]> => {
  const ratings = read('retail');
  return each([SPRING, AUTUMN], (month) => ndcgOf(ratings, { ...options, ...month }));
};

export const TASKS: Record<string, Task> = {
  gowalla: {
    title: 'Gowalla, its own test file',
    metric: 'recall@20',
    published: 'ChebyCF 19.41',
    must: [18.8],
    goal: [20],
    measure: async (options) => [
      (await evaluate(await read('gowalla'), { ...options, test: await read('gowallaTest') })).recall,
    ],
  },
  beauty: {
    title: 'Beauty, last item: without / with its catalog',
    metric: 'NDCG@10',
    published: 'PCTM 6.35, SASRec with softmax 5.37',
    must: [6.75, 7.15],
    goal: [7.5, 8],
    measure: (options) =>
      each<RealName[]>([[], ['beautyItems']], (catalog) =>
        ndcgOf(read('beauty', ...catalog), { ...options, split: 'last', count: 10 }),
      ),
  },
  papers: {
    title: 'Beauty, as papers run it: without / with its catalog',
    metric: 'NDCG@10',
    published: 'BSARec 6.11',
    must: [5.9],
    goal: [6.6],
    measure: (options) =>
      each<RealName[]>([[], ['beautyItems']], (catalog) => asPapersRunIt(catalog, options)),
  },
  retail: {
    title: 'Retail, next month, items new to the customer: spring / autumn',
    metric: 'NDCG@20',
    must: [13.3, 16.2],
    goal: [15, 18],
    measure: nextMonth,
  },
  repeats: {
    title: 'Retail, next month, with repeats: spring / autumn',
    metric: 'NDCG@20',
    must: [32.2, 38],
    goal: [34, 40],
    measure: (options) => nextMonth({ ...options, includeSeen: true }),
  },
  cart: {
    title: 'Retail, the rest of a cart',
    metric: 'NDCG@10',
    must: [26.2],
    goal: [29],
    measure: async (options) => [await restOfCart(options)],
  },
  yoochoose: {
    title: 'Yoochoose, every next click of unseen sessions',
    metric: 'hit rate / MRR at 20',
    must: [70.5, 38.5],
    goal: [73, 41],
    async measure(options) {
      const { hitRate, mrr } = await evaluateNextClicks(options);
      return [hitRate, mrr];
    },
  },
  'new-items': {
    title: 'New items: Retail / Beauty / MovieLens-small',
    metric: 'NDCG@20',
    must: [39.8, 13.1, 18.9],
    goal: [45, 15, 21],
    measure: (options) => each(['retail', 'beauty', 'movielens'] as const, (set) => newItems(set, options)),
  },
  folds: {
    title: 'Ten random folds, `minRating: 0`: FilmTrust / MovieLens-small / Ciao',
    metric: 'NDCG@20',
    must: [64.6, 30.7, 10.4],
    goal: [65.5, 32, 11],
    measure: (options) =>
      each<RealName>(['filmtrust', 'movielens', 'ciao'], (set) =>
        ndcgOf(read(set), { ...options, minRating: 0 }),
      ),
  },
};
