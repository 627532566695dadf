// What ranking is raced on: one file that covarec and a peer both read, and the pairs that their lists should find.
import { writeFileSync } from 'node:fs';
import { cachedFile } from '../cache.ts';
import { AUTUMN, readLines, orderLines, sequences } from './real.ts';
import { holdOut, writeCsv } from './sets.ts';
import { Triples } from './triples.ts';

export interface Log {
  train: string;
  /** A CSV of users and items. */
  test: string;
}

/** Of Gowalla's users, every sixth is judged, which keeps a peer's search for its settings short. */
const JUDGED_EVERY = 6;

const ofLines = (name: string, lines: () => string[]): string =>
  cachedFile(name, (path) => writeFileSync(path, `${lines().join('\n')}\n`));

const ofPairs = (size: string, pairs: () => string[][]): string =>
  ofLines(`${size}.hidden.csv`, () => ['user,item', ...pairs().map(String)]);

const REAL: Record<string, () => Log> = {
  beauty: () => ({
    train: ofLines('beauty.log.txt', () => sequences().map((cells) => cells.slice(0, -1).join(' '))),
    test: ofPairs('beauty', () => sequences().map((cells) => [cells[0], cells.at(-1)!])),
  }),
  gowalla: () => ({
    train: ofLines('gowalla.log.txt', () => readLines('gowalla')),
    test: ofPairs('gowalla', () =>
      readLines('gowallaTest')
        .filter((_, row) => row % JUDGED_EVERY === 0)
        .map((line) => line.trim().split(' '))
        .flatMap(([user, ...items]) => items.map((item) => [user, item])),
    ),
  }),
  retail: () => ({
    train: ofLines('retail.log.csv', () => {
      const { header, lines } = orderLines();
      return [header, ...lines.filter(({ time }) => time < AUTUMN.cut).map(({ line }) => line)];
    }),
    test: ofPairs('retail', () =>
      orderLines()
        .lines.filter(({ time, user, quantity }) => time >= AUTUMN.cut && user && quantity > 0)
        .map(({ user, item }) => [user, item]),
    ),
  }),
};

export const REAL_LOGS = Object.keys(REAL);

/** Other sets lose their stars, so that both sides learn from the same pairs. */
export function logOf(size: string): Log {
  if (size in REAL) return REAL[size]();
  const pairs = (name: string, part: 'trainPacked' | 'testPacked'): string =>
    cachedFile(`${size}.${name}.csv`, (path) => {
      const triples = Triples.load(holdOut(size)[part]);
      writeCsv(path, 'user,item', triples.length, (row) => `${triples.user(row)},${triples.item(row)}`);
    });
  return { train: pairs('log', 'trainPacked'), test: pairs('hidden', 'testPacked') };
}
