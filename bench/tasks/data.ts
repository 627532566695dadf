// Tasks run in Node and in Chromium alike. In Chromium a file is fetched once, off the clock, as if dropped.
import { type Lists, type Ratings, readRatings } from '../../src/index.ts';
import { type Hidden, unpack } from '../data/hidden.ts';

export const LISTS = { count: 20 };

const inBrowser = typeof document !== 'undefined';

let held: { file: string; ratings: Ratings } | undefined;

export async function source(file: string): Promise<Blob | string> {
  return inBrowser ? (await fetch(file)).blob() : file;
}

/** The file's ratings, kept until another file is asked for. */
export async function ratingsOf(file: string): Promise<Ratings> {
  if (held?.file !== file) {
    await held?.ratings.dispose();
    held = { file, ratings: await readRatings(await source(file)) };
  }
  return held.ratings;
}

/** The items of the first users. */
export async function historiesOf(ratings: Ratings, count: number): Promise<string[][]> {
  const users = await ratings.findUsers('', { count });
  return Promise.all(users.map(async ({ user }) => (await ratings.history(user)).map(({ item }) => item)));
}

export async function hiddenOf(file: string): Promise<Hidden[]> {
  const blob = inBrowser ? await fetch(file) : await (await import('node:fs')).openAsBlob(file);
  return unpack(await blob.arrayBuffer());
}

/** Two programs that compute the same model agree on this. */
export function meanScore({ scores, indices }: Lists): number {
  let [sum, count] = [0, 0];
  for (let slot = 0; slot < scores.length; slot++)
    if (indices[slot] >= 0) [sum, count] = [sum + scores[slot], count + 1];
  return sum / count;
}
