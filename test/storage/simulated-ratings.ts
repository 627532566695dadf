import { createTestRandom } from '../support/job.ts';

/** 400 users in three clusters over 45 common items, the first the most popular. Each of the first 30 also has three items of their own. */
export function simulateRatings() {
  const random = createTestRandom(7);
  const records = [];
  for (let u = 0; u < 400; u++) {
    const user = `person-${u}-secret`;
    for (let i = 0; i < 45; i++) {
      const isPreferred = i % 3 === u % 3;
      if (random() < (isPreferred ? 0.6 : 0.12) * (1.5 - i / 40))
        records.push({ user, item: `item-${i}`, rating: (isPreferred ? 3 : 1) + Math.floor(3 * random()) });
    }
    for (let k = 0; k < 3 && u < 30; k++) records.push({ user, item: `item-${u}-rare-${k}`, rating: 4 });
  }
  return records;
}

export const HISTORIES = [
  ['item-0'],
  ['item-1', 'item-4', 'item-7', 'item-10'],
  [{ item: 'item-2', rating: 5 }, { item: 'item-3', rating: 1 }, { item: 'item-5', liked: false }, 'item-8'],
  [],
];
