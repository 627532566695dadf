import { defineInteger } from '../options.ts';
import type { ServedModel } from './served-model.ts';

type Popularity = Pick<ServedModel, 'raterCounts' | 'popularCount'>;

export const popularOptions = {
  popularCount: defineInteger({
    min: 0,
    help: 'How many items count as popular (100, and at most a tenth of all)',
  }),
};

export const getDefaultPopularCount = (itemCount: number): number =>
  Math.min(100, Math.floor(itemCount / 10));

/** Returns the `count` items with the most raters, with ties by id. */
export function findPopularItems(
  { raterCounts, popularCount }: Popularity,
  count = popularCount ?? getDefaultPopularCount(raterCounts.length),
): number[] {
  if (count === 0) return [];
  const minRaters = raterCounts.slice().sort()[Math.max(0, raterCounts.length - count)];
  const items = [];
  for (let item = 0; item < raterCounts.length; item++) if (raterCounts[item] >= minRaters) items.push(item);
  return items.sort((a, b) => raterCounts[b] - raterCounts[a] || a - b).slice(0, count);
}

/** Returns one byte per item, set for the popular ones. */
export function createPopularMask(model: Popularity, count?: number): Uint8Array {
  const mask = new Uint8Array(model.raterCounts.length);
  for (const item of findPopularItems(model, count)) mask[item] = 1;
  return mask;
}
