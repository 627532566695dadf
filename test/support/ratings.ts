import { createTestRandom } from './job.ts';

/** Simulated ratings: each user and item is in one of `tastes` groups, and low item numbers are popular. */
export function simulateRatings({ users = 300, items = 200, tastes = 4, density = 0.08, seed = 1 } = {}) {
  const random = createTestRandom(seed);
  const records = [];
  for (let user = 0; user < users; user++) {
    for (let item = 0; item < items; item++) {
      const matches = user % tastes === item % tastes;
      if (random() > density * (matches ? 3 : 0.4) * (0.5 + 25 / (item + 10))) continue;
      const rating = Math.max(1, Math.min(5, Math.round((matches ? 4 : 2.3) + 2 * random() - 1)));
      records.push({ user: `u${user}`, item: `i${item}`, rating, time: 1.6e9 + Math.floor(1e6 * random()) });
    }
  }
  return records;
}

export const getSimulatedHistory = (records, id) =>
  records.filter(({ user }) => user === id).map(({ item, rating }) => ({ item, rating }));

export const getItemIds = (list) => list.map(({ item }) => item);

/** Every list's indices and score bits, as one string. */
export const serializeLists = ({ indices, scores }) =>
  Buffer.from(indices.buffer).toString('base64') + Buffer.from(scores.buffer).toString('base64');

export const matchError = (code, message = /./) => ({
  name: 'CovarecError',
  code,
  message: { asymmetricMatch: (text) => message.test(text) },
});
