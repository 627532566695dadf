// Prints what one method costs on a usual file and on a larger one. Peak memory needs a process of its own.
import { engineStatus, loadModel, type Model, readRatings, train } from '../../src/index.ts';
import type { ListOptions, TrainOptions } from '../../src/index.ts';
import { timeOnce } from '../timing.ts';
import { historiesOf, LISTS } from './data.ts';

export interface Case {
  files: [usual: string, larger: string];
  options: Record<string, unknown>;
  rerank?: boolean;
  /** Its training and its memory grow faster than the data by their nature, so only the other calls count. */
  cubic?: boolean;
}

export type Costs = Record<string, { value: number; unit: 'ms' | 'MB' }>;

const VISITORS = 100;

const rulesOf = (item: string): Record<string, ListOptions> => ({
  where: { where: { price: { max: 20 } } },
  boost: { boost: { where: { brand: 'brand1' }, by: 1.5 } },
  quota: { penalizedShare: 1 },
  pin: { pin: [item] },
  maxPer: { maxPer: { brand: 1 } },
  collapseVariants: { collapseVariants: true },
  diversity: { diversity: 0.3 },
});

/** It lacks every tenth item, which lists then have to leave out. */
const catalogOf = (items: number): Record<string, string | number>[] =>
  Array.from({ length: items }, (_, item) => item)
    .filter((item) => item % 10 > 0)
    .map((item) => ({ item, brand: `brand${item % 50}`, price: item % 100, parent: `p${item >> 2}` }));

const { files, options, rerank, cubic }: Case = JSON.parse(process.argv[2]);
const peakMegabytes = (): number => (process.resourceUsage().maxRSS * 1024) / 1e6;

/** Each call is timed once, with whatever it builds on first use. */
async function costsOf(file: string, idle: number): Promise<Costs> {
  const costs: Costs = {};
  async function timed<T>(name: string, call: () => Promise<T>): Promise<T> {
    const { ms, value } = await timeOnce(call);
    costs[name] = { value: ms, unit: 'ms' };
    return value;
  }
  const ratings = await readRatings(file);
  const histories = await historiesOf(ratings, VISITORS);
  const serve = (model: Model, rules?: ListOptions) => async () => {
    for (const history of histories)
      await model.recommendFor(history, { ...LISTS, collapseVariants: false, ...rules });
  };

  const model = await timed('train', () => train(ratings, options as TrainOptions));
  await timed(`${VISITORS} visitors`, serve(model));
  const bytes = await timed('save', () => model.save());
  await (await timed('load', () => loadModel(bytes))).dispose();
  if (rerank) {
    const catalog = catalogOf(ratings.summary.items);
    const today = await timed('withCatalog', () => model.withCatalog(catalog));
    await timed(`${VISITORS} visitors with that catalog`, serve(today));
    for (const [name, rules] of Object.entries(rulesOf('1')))
      await timed(`${VISITORS} visitors with ${name}`, serve(today, rules));
    await today.dispose();
  }
  await Promise.all([model.dispose(), ratings.dispose()]);
  if (cubic) delete costs.train;
  else costs['peak memory'] = { value: peakMegabytes() - idle, unit: 'MB' };
  return costs;
}

await engineStatus();
const idle = peakMegabytes();
// The first round warms the compiler up, and gives the memory. The second gives the times.
const [cold, warm] = [await costsOf(files[0], idle), await costsOf(files[0], idle)];
const usual = Object.entries(warm).map(([call, cost]) => [call, cost.unit === 'MB' ? cold[call] : cost]);
console.log(JSON.stringify([Object.fromEntries(usual), await costsOf(files[1], idle)]));
