import { randomExponential, randomLcg, randomLogNormal } from 'd3-random';
import { drawWith } from '../draw.ts';
import { DAYS, demand, inSeason, type Product, type Variant } from './products.ts';
import { DEPARTMENTS, type Department } from './range.ts';

export interface Order {
  /** A guest has none. */
  customer?: string;
  /** With the time of day as its fraction. */
  day: number;
  /** A return's quantity is negative. */
  lines: { variant: Variant; quantity: number }[];
}

interface Shopper {
  interests: Map<Department, number>;
  /** From 0 for the smallest variant to 1 for the largest. */
  size: number;
  /** The day on which each product was last bought. */
  bought: Map<Product, number>;
}

/** The chances, at each opportunity, of what a shopper does. */
const CHANCE = { reorder: 0.45, followUp: 0.5, companion: 0.55, another: 0.33, return: 0.012 };

const random = randomLcg(1964);
const draw = drawWith(random);
const wait = randomExponential.source(random)(1);
const daysBetweenOrders = randomLogNormal.source(random)(Math.log(75), 0.65);

function inventShopper(): Shopper {
  const [first, second] = draw(DEPARTMENTS, 2, ({ share }) => share);
  const interests = new Map(DEPARTMENTS.map((department) => [department, department.share ? 0.035 : 0.3]));
  return { interests: interests.set(first, 1).set(second, 0.45), size: random(), bought: new Map() };
}

function fillCart(products: Product[], { interests, bought }: Shopper, day: number): Set<Product> {
  const cart = new Set<Product>();
  const owned = new Set([...bought.keys()].map(({ kind }) => kind));
  const add = (from: Product[], liking: (product: Product) => number): void => {
    const fresh = from.filter((product) => !cart.has(product));
    // Few people need a second tent.
    const need = ({ kind }: Product): number => (owned.has(kind) ? 0.3 : 1);
    for (const product of draw(fresh, 1, (one) => demand(one, day) * need(one) * liking(one)))
      cart.add(product);
  };
  /** Perhaps adds one of a kind, most likely in the same style or from the same brand as `first`. */
  const addToGoWith = (first: Product, name: string, chance: number): void => {
    const choices = products.filter(({ kind }) => kind.name === name);
    const [{ kind }] = choices;
    if (random() < chance * (owned.has(kind) ? 0.2 : 1) * Math.min(1, inSeason(kind, day)))
      add(choices, ({ style, brand }) => (style === first.style ? 12 : brand === first.brand ? 3 : 1));
  };

  const lastVisit = Math.max(...bought.values());
  for (const [product, when] of bought) {
    const { lasts, next = [] } = product.kind;
    // The chance of a reorder is highest as the last one runs out, and fades if the habit has lapsed.
    const used = lasts ? (day - when) / lasts : 0;
    const due = Math.min(used, 1, 2 / used) * Math.min(1, inSeason(product.kind, day));
    if (random() < CHANCE.reorder * due) cart.add(product);
    if (when === lastVisit) for (const name of next) addToGoWith(product, name, CHANCE.followUp);
  }
  while (cart.size === 0 || random() < CHANCE.another)
    add(products, ({ department, kind }) => interests.get(department)! * (kind.with ? 1 : 0.35));
  for (const product of [...cart])
    for (const name of product.kind.with ?? []) addToGoWith(product, name, CHANCE.companion);
  for (const product of cart) bought.set(product, day);
  return cart;
}

/** An order, and any returns from it. */
function visit(products: Product[], shopper: Shopper, date: number, customer?: string): Order[] {
  const day = Math.floor(date) + (7 + 8 * (random() + random())) / 24;
  const lines = [...fillCart(products, shopper, day)].map(({ kind, variants }) => ({
    variant: variants[Math.floor(shopper.size * variants.length)],
    quantity: kind.price < 20 ? 1 + Math.floor(0.7 * wait()) : 1,
  }));
  const returns = lines
    .filter(({ variant }) => random() < CHANCE.return * (variant.price > 25 ? 3 : 0.3))
    .map(({ variant, quantity }) => ({
      customer,
      day: Math.floor(day + 4 + 14 * random()) + (9 + 8 * random()) / 24,
      lines: [{ variant, quantity: -quantity }],
    }));
  return [{ customer, day, lines }, ...returns];
}

/** Made-up customers, each with two favorite departments, and guests who order once. Oldest order first. */
export function simulateOrders(products: Product[], customers: number, guests: number): Order[] {
  const days = Array.from({ length: DAYS }, (_, day) => day);
  const traffic = days.map((day) => products.reduce((sum, product) => sum + demand(product, day), 0));
  const arrival = (): number => draw(days, 1, (day) => traffic[day])[0];

  const arrivals = Array.from({ length: customers }, arrival).sort((a, b) => a - b);
  const orders = arrivals.flatMap((first, place) => {
    const [shopper, gap, leaves] = [inventShopper(), daysBetweenOrders(), first + 600 * wait()];
    const visits: Order[] = [];
    for (let day = first; day < Math.min(leaves, DAYS); day += 2 + (gap * (wait() + wait())) / 2)
      visits.push(...visit(products, shopper, day, `C${1001 + place}`));
    return visits;
  });
  for (let guest = 0; guest < guests; guest++) orders.push(...visit(products, inventShopper(), arrival()));
  return orders.filter(({ day }) => day < DAYS).sort((a, b) => a.day - b.day);
}
