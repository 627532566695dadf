/** Adds a model file of the current version for each case that has none, with its results. It never replaces one. */
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { randomLcg } from 'd3-random';
import { loadModel, readRatings, train, type Model, type TrainSettings } from '../src/index.ts';
import { VERSION } from '../src/storage/layout.ts';

const DIRECTORY = `test/fixtures/models/v${VERSION}`;
const HISTORY = ['i00', { item: 'i02', rating: 2 }, { item: 'i05', rating: 5 }];

/** Few users keep a private file small. A public one needs enough to pass its audit. */
const [PRIVATE_USER_COUNT, PUBLIC_USER_COUNT] = [40, 400];
const [ITEM_COUNT, DAY] = [36, 86_400];

const HEADERS = {
  ratings: 'user,item,rating',
  orders: 'user,item,order,time',
  events: 'user,item,event,time',
  baskets: 'order_id,sku,title',
};
type LogKind = keyof typeof HEADERS;

/** A case with `userCount` is only saved with its users. With 15, EASE is solved on the users' side. */
const CASES: Record<string, TrainSettings & { userCount?: number; log?: LogKind }> = {
  'covariance-item': { unknownWeight: 0, rank: 4, minRating: 2 },
  'covariance-user': { formulation: 'user', reduction: 'nmf', rank: 3, neighbors: 10 },
  covariance: { rank: 4 },
  'ease-items': { method: 'ease' },
  'ease-users': { method: 'ease', userCount: 15 },
  auto: { method: 'auto' },
  'auto-shop': { method: 'auto', log: 'orders' },
  baskets: { method: 'popular', log: 'baskets', userCount: 10 },
  bayesian: { method: 'bayesian', rank: 3 },
  bprmf: { method: 'bprmf', rank: 4 },
  content: { method: 'content' },
  ensemble: { method: 'ensemble' },
  events: { method: 'itemknn', log: 'events', userCount: 15 },
  klnmf: { method: 'klnmf', rank: 3 },
  mmmf: { method: 'mmmf', rank: 3 },
  sequence: { method: 'sequence', log: 'orders' },
  trending: { method: 'trending', log: 'orders' },
  wrmf: { method: 'wrmf', rank: 4 },
};

async function collectResults(model: Model, log: LogKind): Promise<object[]> {
  const options = { count: 5 };
  const calls: [keyof Model, ...unknown[]][] = [
    ['recommendFor', HISTORY, options],
    ['similarItems', 'i00', options],
  ];
  if (log === 'orders') {
    // A file with users stores no cart model: that is fitted on first use.
    if (model.info.users === 0) calls.push(['boughtTogether', ['i00'], options]);
    calls.push(
      ['trending', options],
      ['recommendFor', ['i00', 'i03', 'i00'], { ...options, includeSeen: true }],
    );
  }
  if (model.info.users > 0) calls.push(['recommend', log === 'baskets' ? 'o1-0' : 'u1', options]);
  if (model.info.predictsRatings) calls.push(['predict', HISTORY, 'i01']);
  return Promise.all(
    calls.map(async ([call, ...args]) => ({
      call,
      args,
      gives: await Reflect.apply(model[call] as () => unknown, model, args),
    })),
  );
}

const formatItemId = (item: number): string => `i${String(item).padStart(2, '0')}`;

/** Simulated users in three clusters, who place three orders each, repeat purchases, and drift towards later items. */
function simulateLog(userCount: number, log: LogKind): Blob {
  const random = randomLcg(1);
  const drawBelow = (count: number): number => Math.floor(count * random());
  const lines = [HEADERS[log]];
  for (let user = 0; user < userCount; user++) {
    const seenItems: number[] = [];
    for (let order = 0, day = drawBelow(300); order < 3; order++, day += 1 + drawBelow(20)) {
      for (let line = 0; line < 3; line++) {
        const isLiked = random() < 0.85;
        const group = Math.min(ITEM_COUNT / 3 - 1, drawBelow(6) + Math.floor(day / 45));
        const drawnItem = 3 * group + (isLiked ? user % 3 : drawBelow(3));
        const isRepeat = log === 'orders' && order > 0 && line === 0;
        const item = user === 0 ? seenItems.length : isRepeat ? seenItems[0] : drawnItem;
        seenItems.push(item);
        const [itemId, orderId, time] = [formatItemId(item), `o${user}-${order}`, 1.7e9 + day * DAY];
        const cells = {
          ratings: [`u${user}`, itemId, log === 'ratings' && (isLiked ? 3 : 1) + drawBelow(3)],
          orders: [`u${user}`, itemId, orderId, time],
          events: [`u${user}`, itemId, ['view', 'add_to_cart', 'purchase'][line], time],
          baskets: [orderId, itemId, `Article ${item}`],
        };
        lines.push(cells[log].join());
      }
    }
  }
  return new Blob([lines.join('\n')]);
}

const products = Array.from({ length: ITEM_COUNT + 2 }, (_, item) => {
  const [color, kind] = [['vert', 'noir', 'blanc', 'rouge'][item % 4], ['Thé', 'Café', 'Miel'][item % 3]];
  const status = item === 7 ? 'draft' : 'active';
  return `${formatItemId(item)},${kind} ${color},${kind}|Shelf ${item % 5},/${item},https://example.com/${item}.png,${status}`;
});
const catalog = new Blob([['item,title,category,url,image,status', ...products].join('\n')]);

mkdirSync(DIRECTORY, { recursive: true });
for (const [name, { userCount, log = 'ratings', ...settings }] of Object.entries(CASES)) {
  for (const includeUsers of userCount ? [true] : [false, true]) {
    const path = `${DIRECTORY}/${name}${includeUsers ? '-with-users' : ''}`;
    if (existsSync(`${path}.covarec`)) continue;
    const source = simulateLog(userCount ?? (includeUsers ? PRIVATE_USER_COUNT : PUBLIC_USER_COUNT), log);
    // The baskets have their titles in the log.
    const model = await train(await readRatings(log === 'baskets' ? source : [source, catalog]), settings);
    const bytes = await model.save({ includeUsers });
    writeFileSync(`${path}.covarec`, bytes);
    writeFileSync(`${path}.json`, `${JSON.stringify(await collectResults(await loadModel(bytes), log))}\n`);
  }
}
