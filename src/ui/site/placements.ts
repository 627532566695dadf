/** Which lists stand on which page of a site. The preview, the snippets and the zip are all made from this. */
import type { RuleOptions } from '../../index.ts';

export const MODEL_FILE = 'model.covarec';
export const PAGES = { product: 'Product page', cart: 'Cart', home: 'Home page' };
export type PageName = keyof typeof PAGES;

export type Attributes = Record<string, string | undefined>;

export interface Placement {
  heading: string;
  /** An empty one is written with no value. */
  attributes: Attributes;
}

export interface Visit {
  product: string;
  cart: readonly string[];
}

export function placements(
  page: PageName,
  { product, cart }: Visit,
  { where, maxPer, diversity, boost, pin }: RuleOptions,
): Placement[] {
  const json = (value: unknown): string | undefined => (value ? JSON.stringify(value) : undefined);
  const list = (heading: string, own: Attributes): Placement => ({
    heading,
    attributes: {
      model: MODEL_FILE,
      ...own,
      count: '4',
      where: json(where),
      'max-per': json(maxPer),
      diversity: json(diversity),
      boost: json(boost),
      pin: json(pin),
    },
  });
  if (page === 'product') return [list('You may also like', { 'similar-to': product, remember: '' })];
  if (page === 'cart') return [list('Often bought together', { 'bought-together': json(cart) })];
  return [list('For you', { remember: '' }), list('Trending', { trending: '' })];
}

/** Whatever an id holds, it stays inside its attribute. */
export function markupOf({ heading, attributes }: Placement): string {
  const written = Object.entries(attributes).flatMap(([name, value]) => {
    if (!value) return value === undefined ? [] : name;
    const quote = value.includes('"') ? "'" : '"';
    return `${name}=${quote}${value.replace(/[&'<>\r]/g, (sign) => `&#${sign.charCodeAt(0)};`)}${quote}`;
  });
  return `<h2>${heading}</h2>\n<covarec-list ${written.join(' ')}></covarec-list>`;
}

const SCRIPT_TAG = '<script type="module" src="element.js"></script>';

export const snippetOf = (lists: Placement[]): string => [SCRIPT_TAG, ...lists.map(markupOf)].join('\n');
