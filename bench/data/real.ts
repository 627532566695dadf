// The real data sets, as lines that can be cut into parts and read again.
import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { csvParseRows } from 'd3-dsv';
import { ROOT } from '../cache.ts';
import { Unavailable } from '../result.ts';

const FILES = {
  filmtrust: 'filmtrust/ratings.txt',
  movielens: 'movielens-small/ratings.csv',
  movies: 'movielens-small/movies.csv',
  ciao: 'ciao/ratings.csv',
  groceries: 'groceries/baskets.csv',
  retail: 'online-retail/orders.csv.gz',
  beauty: 'beauty/sequences.txt',
  beautyItems: 'beauty/items.csv',
  gowalla: 'gowalla/train.txt.gz',
  gowallaTest: 'gowalla/test.txt.gz',
  yoochoose: 'yoochoose/train.tsv.gz',
  yoochooseTest: 'yoochoose/test.tsv.gz',
  blogPosts: 'rust-blog/posts.json.gz',
  blogLinks: 'rust-blog/links.json',
};

export type RealName = keyof typeof FILES;

export const LABELS: Record<string, string> = {
  filmtrust: 'FilmTrust',
  movielens: 'MovieLens-small',
  ciao: 'Ciao',
  groceries: 'Groceries',
  retail: 'Retail',
  beauty: 'Beauty',
  gowalla: 'Gowalla',
};

export function realFile(name: RealName): string {
  const path = resolve(ROOT, process.env.COVAREC_DATA ?? '../shared/data', FILES[name]);
  if (!existsSync(path)) throw new Unavailable(`there is no ${FILES[name]} under COVAREC_DATA`);
  return path;
}

export function readText(name: RealName): string {
  const bytes = readFileSync(realFile(name));
  return String(FILES[name].endsWith('.gz') ? gunzipSync(bytes) : bytes);
}

export const readLines = (name: RealName): string[] => readText(name).trimEnd().split(/\r?\n/);

/** Beauty: each user, and then their items in order. */
export const sequences = (): string[][] => readLines('beauty').map((line) => line.split(' '));

/** Retail's two test months: 30 days in spring, and the 30 that end the log. */
export const SPRING = { cut: '2011-04-01', until: '2011-05-01' };
export const AUTUMN = { cut: '2011-11-10', until: '2011-12-10' };

export interface OrderLine {
  line: string;
  order: string;
  item: string;
  quantity: number;
  time: string;
  /** Empty for a guest. */
  user: string;
}

/** Retail's lines. */
export function orderLines(): { header: string; lines: OrderLine[] } {
  const [header, ...rest] = readLines('retail');
  const lines = rest.map((line) => {
    const [[order, item, , quantity, time, , user]] = csvParseRows(line);
    return { line, order, item, quantity: Number(quantity), time, user: user.replace(/\.0$/, '') };
  });
  return { header, lines };
}
