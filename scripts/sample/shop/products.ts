import { randomLcg, randomLogNormal } from 'd3-random';
import { DEPARTMENTS, type Department, type Kind } from './range.ts';

/** The shop's days are counted from this one. */
export const FIRST_DAY = Date.UTC(2024, 5, 1);
export const DAYS = 730;
export const DAY = 86_400_000;

export interface Variant {
  sku: string;
  title: string;
  price: number;
  stock: number;
}

export interface Product {
  /** Its variants' parent, or the sku of its only one. */
  sku: string;
  department: Department;
  kind: Kind;
  style: string;
  brand: string;
  variants: Variant[];
  /** How well it sells against the others of its kind. */
  appeal: number;
  /** The day on which it goes on sale. From `DAYS` on, it is in the catalog and not yet sold. */
  launch: number;
  /** The day on which a craze for it peaks, if it has one. */
  craze?: number;
}

const random = randomLcg(1871);
const appeal = randomLogNormal.source(random)(0, 0.6);
const markup = randomLogNormal.source(random)(0, 0.17);

function variantsOf(sku: string, title: string, { price, sizes }: Kind): Variant[] {
  const base = price * markup();
  const stock = (): number => (random() < 0.07 ? 0 : Math.ceil(120 * random() ** 2));
  if (!sizes) return [{ sku, title, price: Math.round(base) - 0.05, stock: stock() }];
  return sizes.map((size, place) => ({
    sku: `${sku}-${size.replace(/\W/g, '').toUpperCase()}`,
    title: `${title}, ${size}`,
    // Clothes cost the same in every size, and other goods more in a larger one.
    price: Math.round(base * (/^[SML]\b/.test(size) ? 1 : 1 + 0.6 * place)) - 0.05,
    stock: stock(),
  }));
}

/** The first of each kind was there from the start. Some of the others come later, and a few are still to come. */
function launchDay(place: number): number {
  const luck = random();
  return place === 0 || luck < 0.75 ? 0 : luck < 0.92 ? Math.floor(DAYS * random()) : DAYS;
}

export function inventProducts(): Product[] {
  return DEPARTMENTS.flatMap((department) => {
    let number = 100;
    return department.kinds.flatMap((kind) =>
      kind.styles.map((style, place) => {
        const sku = `${department.code}-${++number}`;
        return {
          sku,
          department,
          kind,
          style,
          brand: department.brands[place % department.brands.length],
          variants: variantsOf(sku, `${style} ${kind.name}`, kind),
          appeal: appeal(),
          launch: launchDay(place),
          craze: random() < 0.08 ? (DAYS + 30) * Math.sqrt(random()) : undefined,
        };
      }),
    );
  });
}

const bell = (distance: number, width: number): number => Math.exp(-0.5 * (distance / width) ** 2);

/** From about 0 out of season to above 1 in it, so that a short season is a busy one. */
export function inSeason({ season }: Kind, day: number): number {
  if (!season) return 1;
  const [peak, width] = season;
  const date = new Date(FIRST_DAY + day * DAY);
  const months = Math.abs(date.getUTCMonth() + 1 + date.getUTCDate() / 31 - peak) % 12;
  return 0.01 + (3.5 / width) * bell(Math.min(months, 12 - months), width);
}

/** How much a product is wanted on a day: by its season, while it is new, and during a craze. */
export function demand({ kind, appeal, launch, craze }: Product, day: number): number {
  if (day < launch) return 0;
  const novelty = launch > 0 ? 2 * Math.exp((launch - day) / 40) : 0;
  return appeal * inSeason(kind, day) * (1 + novelty + (craze ? 7 * bell(day - craze, 22) : 0));
}
