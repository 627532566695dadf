// Writes the simulated shop in public/sample, as a shop would export it. Every run gives the same files.
import { writeFileSync } from 'node:fs';
import { toCsv } from '../src/csv.ts';
import { simulateOrders } from './sample/shop/orders.ts';
import { DAY, FIRST_DAY, inventProducts } from './sample/shop/products.ts';

const CUSTOMERS = 2600;
const GUESTS = 1400;

const products = inventProducts();
const orders = simulateOrders(products, CUSTOMERS, GUESTS);

const lines = orders.flatMap(({ customer, day, lines }, place) => {
  const time = new Date(FIRST_DAY + day * DAY).toISOString().slice(0, 16).replace('T', ' ');
  return lines.map(({ variant, quantity }) => [10_001 + place, time, customer, variant.sku, quantity]);
});
const catalog = products.flatMap(({ sku: parent, department, kind, brand, variants }) =>
  variants.map(({ sku, title, price, stock }) => [
    ...[sku, sku === parent ? '' : parent, title, department.name, brand, `${kind.about}.`],
    ...[price.toFixed(2), stock, String(stock > 0)],
  ]),
);

const write = (name: string, header: string, rows: Parameters<typeof toCsv>[0]): void =>
  writeFileSync(new URL(`../public/sample/${name}`, import.meta.url), `${header}\n${toCsv(rows)}`);
write('orders.csv', 'order_id,created_at,customer_id,sku,quantity', lines);
write('products.csv', 'sku,parent_sku,title,category,brand,description,price,stock,in_stock', catalog);
console.log(`${orders.length} orders, ${lines.length} lines, ${catalog.length} products`);
