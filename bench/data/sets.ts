import { randomLcg } from 'd3-random';
import { hash } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { cachedFile } from '../cache.ts';
import { readLines, type RealName } from './real.ts';
import { type Shape, synthesize } from './synthetic.ts';
import { Triples } from './triples.ts';

/** A shape, and how its file is written. */
interface Simulated extends Shape {
  longIds?: boolean;
  /** The described file has each pair this many times. */
  repeats?: number;
}

const ONE_MILLION = { users: 6040, items: 3706, ratings: 1e6 };

const AWKWARD_SHAPES: Record<string, Simulated> = {
  dense: { users: 2000, items: 1000, ratings: 1e6 },
  sparse: { users: 30_000, items: 41_000, ratings: 1e6 },
  'very-sparse': { users: 100_000, items: 50_000, ratings: 4e5 },
  wide: { users: 2000, items: 100_000, ratings: 1e6 },
  glutton: { users: 20_000, items: 100_000, ratings: 5e5, glutton: true },
  'long-ids': { ...ONE_MILLION, longIds: true },
  'long-log': { ...ONE_MILLION, ratings: 2e5, repeats: 20 },
};

const GROWING_SHAPES: Record<string, Simulated> = {
  usual: { users: 3000, items: 2000, ratings: 1e5 },
  'few-items': { users: 3000, items: 400, ratings: 6e4 },
  'heavy-user': { users: 1000, items: 10_000, ratings: 3e4, glutton: true },
};

/** Each shape with its users, items and ratings multiplied. */
const scaled = (shapes: Record<string, Simulated>, prefix: string, by: number): Record<string, Simulated> =>
  Object.fromEntries(
    Object.entries(shapes).map(([name, { users, items, ratings, ...rest }]) => [
      `${prefix}-${name}`,
      { ...rest, users: Math.round(users * by), items: Math.round(items * by), ratings: ratings * by },
    ]),
  );

const SYNTHETIC: Record<string, Simulated> = {
  '100K': { users: 943, items: 1682, ratings: 1e5 },
  '1M': ONE_MILLION,
  '1M-12K': { users: 6400, items: 12_000, ratings: 1e6 },
  '10M': { users: 71_567, items: 10_681, ratings: 1e7 },
  '100M': { users: 480_189, items: 17_770, ratings: 1e8 },
  ...AWKWARD_SHAPES,
  ...scaled(AWKWARD_SHAPES, 'small', 0.1),
  'small-dense': { users: 500, items: 400, ratings: 1e5 },
  ...GROWING_SHAPES,
  ...scaled(GROWING_SHAPES, 'tenfold', 10),
};

export const AWKWARD = Object.keys(AWKWARD_SHAPES);

const REAL = ['filmtrust', 'movielens', 'ciao'];

export const SIZES = [...REAL, ...Object.keys(SYNTHETIC)];

/** Accuracy is judged on a tenth of the ratings of this many users, which keeps judging quick at any size. */
const JUDGED_USERS = 3000;
const ROWS_A_WRITE = 50_000;

function loadReal(size: string): Triples {
  const lines = readLines(size as RealName);
  const rows = lines.filter((line) => /^\d/.test(line)).map((line) => line.split(/[ ,]/));
  const distinct = [...new Map(rows.map((row) => [`${row[0]} ${row[1]}`, row])).values()];
  const [users, items] = [0, 1].map(
    (column) => new Map([...new Set(distinct.map((row) => row[column]))].map((id, code) => [id, code])),
  );
  const triples = Triples.allocate(distinct.length);
  distinct.forEach(([user, item, rating], row) =>
    triples.set(row, users.get(user)!, items.get(item)!, Number(rating)),
  );
  return triples;
}

export function writeCsv(path: string, header: string, length: number, line: (row: number) => string): void {
  let text = `${header}\n`;
  for (let row = 0; row < length; row++) {
    text += `${line(row)}\n`;
    if ((row + 1) % ROWS_A_WRITE === 0 || row === length - 1) {
      appendFileSync(path, text);
      text = '';
    }
  }
}

function writePlain(path: string, triples: Triples): void {
  const line = (row: number): string => `${triples.user(row)},${triples.item(row)},${triples.rating(row)}`;
  writeCsv(path, 'user,item,rating', triples.length, line);
}

/** As a shop would export it: times, titles, and no grouping by user. */
function writeLog(path: string, triples: Triples, { longIds, repeats = 1 }: Partial<Simulated> = {}): void {
  const PRIME_STRIDE = 611_953;
  const random = randomLcg(1);
  const hashes: string[] = [];
  const id = (kind: string, code: number): string | number =>
    longIds ? `${kind}-${(hashes[code] ??= hash('md5', String(code)))}` : code;
  // Repeated pairs are purchases, which have no stars.
  const header = `user,item,time,title${repeats > 1 ? '' : ',rating'}`;
  writeCsv(path, header, repeats * triples.length, (place) => {
    const row = (place * PRIME_STRIDE) % triples.length;
    const [item, time] = [triples.item(row), Math.floor(16e8 + 3e7 * random())];
    const line = `${id('customer', triples.user(row))},${id('product', item)},${time},shade${item % 37} form${item % 101}`;
    return repeats > 1 ? line : `${line},${triples.rating(row)}`;
  });
}

/** Every rating, packed. */
export function packedFile(size: string): string {
  return cachedFile(`${size}.bin`, (path) =>
    (REAL.includes(size) ? loadReal(size) : synthesize(SYNTHETIC[size])).save(path),
  );
}

/** Every rating, as the CSV that covarec and the peers are timed on. */
export function csvFile(size: string): string {
  if (SYNTHETIC[size]?.longIds || SYNTHETIC[size]?.repeats) return describedFile(size);
  return cachedFile(`${size}.csv`, (path) => writePlain(path, Triples.load(packedFile(size))));
}

/** The same with made-up times and titles, which some methods need. */
export function describedFile(size: string): string {
  return cachedFile(`${size}.described.csv`, (path) =>
    writeLog(path, Triples.load(packedFile(size)), SYNTHETIC[size]),
  );
}

export interface HoldOut {
  trainPacked: string;
  trainCsv: string;
  testPacked: string;
}

/** One split for covarec and the peers. A user's and an item's first rating always stay in training. */
export function holdOut(size: string): HoldOut {
  const part = (name: string, wanted: boolean): string =>
    cachedFile(`${size}.${name}.bin`, (path) => {
      const all = Triples.load(packedFile(size));
      const random = randomLcg(1);
      const [users, items] = [new Set<number>(), new Set<number>()];
      const isHidden = (row: number): boolean => {
        const [user, item] = [all.user(row), all.item(row)];
        if (user >= JUDGED_USERS) return false;
        if (users.has(user) && items.has(item) && random() < 0.1) return true;
        users.add(user);
        items.add(item);
        return false;
      };
      all.filter((row) => isHidden(row) === wanted).save(path);
    });
  const trainPacked = part('train', false);
  const trainCsv = cachedFile(`${size}.train.csv`, (path) => writePlain(path, Triples.load(trainPacked)));
  return { trainPacked, trainCsv, testPacked: part('test', true) };
}
