/** What a catalog column's name says of its values. Schema inference records it, so that parsing reads no name. */
import type { Attribute } from '../../data/dataset.ts';
import { normalizeName } from '../../data/names.ts';

const PATTERNS = {
  isList:
    /(tags?|genres?|categories|keywords|labels|topics|subjects|authors|artists|actors|cast|directors|colou?rs|sizes|collections|materials|ingredients)$/,
  isProse:
    /(description|title|summary|overview|abstract|synopsis|plot|body|bodyhtml|content|text|excerpt|beschreibung|descripcion)$/,
  isAmount: /price|cost|qty|quantity|count$|inventory|^stock(level)?$|preis|prix|precio/,
  isActiveFlag: /^(is)?(published|active|enabled|visible)$/,
  isStatus: /^(post|product)?status$|^visibility/,
};
const CODE = /([\s_.-]|^)(id|ids|sku|code|isbn\d*|ean|upc|gtin|barcode)$/i;

/** `name` only labels the attribute. With `isCode`, the numbers are identifiers and not measurements. */
export type ColumnHints = { name: string; isCode: boolean } & Record<keyof typeof PATTERNS, boolean>;

export function inferColumnHints(name: string): ColumnHints {
  const matches = Object.entries(PATTERNS).map(([hint, pattern]) => [
    hint,
    pattern.test(normalizeName(name)),
  ]);
  return { name, isCode: CODE.test(name) || /[a-z]I[dD]$/.test(name), ...Object.fromEntries(matches) };
}

/** Whether a column holds a price, a stock level or a status. */
export const isOfferColumn = ({ name, type }: Attribute): boolean =>
  type === 'flag' ||
  /price|preis|prix|precio|stock|inventory|qty|quantity|availab|status/.test(normalizeName(name));
