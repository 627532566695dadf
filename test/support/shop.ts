import { toCsv } from '../../src/csv.ts';
import { simulateRatings } from './ratings.ts';

export const encodeCsv = (records) => {
  const names = Object.keys(records[0]);
  const rows = records.map((record) => names.map((name) => record[name] ?? ''));
  return new TextEncoder().encode(toCsv([names, ...rows]));
};

const KINDS = ['lamp', 'teapot', 'blanket', 'shovel'];

/** A simulated shop. An item's kind is its taste group, and the last `unsold` items were never bought. */
export function simulateShop({ users = 200, items = 120, unsold = 0 } = {}) {
  const orders = simulateRatings({ users, items }).map(({ user, item }) => ({ user, item }));
  const products = Array.from({ length: items + unsold }, (_, n) => ({
    item: `i${n}`,
    title: `${['Red', 'Blue', 'Green', 'Plain', 'Striped'][n % 5]} ${KINDS[n % 4]}`,
    category: n % 7 ? `Room ${n % 4}` : `Room ${n % 4}|Gifts`,
    brand: n % 11 ? `Brand ${n % 3}` : undefined,
    price: n % 13 ? (n * 37) % 100 : undefined,
    in_stock: n % 6 !== 0,
    parent: n % 10 < 3 ? `p${Math.floor(n / 10)}` : undefined,
  }));
  return { orders, products };
}
