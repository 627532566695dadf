/** Recognizes the order lines that are not purchases: postage, fees and discounts. */
import type { Catalog } from '../../data/dataset.ts';

const CHARGE =
  'postage|carriage|shipping|delivery|freight|handling|packing|fees?|charges?|surcharge|commission|discount|coupon|tax|vat|tip|gratuity|adjustment|rounding|' +
  'versand(kosten)?|porto|rabatt|gutschein|gebühr(en)?|livraison|frais|remise|env[ií]o|descuento|spedizione|sconto|frete|desconto|verzendkosten|korting|доставка|送料|运费';
/** The words that may accompany those in the name of a charge. */
const QUALIFIER =
  'standard|express|priority|economy|free|flat|rate|next|day|ground|international|bank|card|paypal|payment|service|sales|costs?|and|de|di|port|gastos|spese|dhl|ups|dpd|gls|fedex|usps|colissimo';

const CHARGE_TYPE = new RegExp(`^\\s*(${CHARGE})([ _]?(line|item))?\\s*$`, 'i');
/** Matches "Next day carriage" and "Shipping (express)", but not "Carriage clock". */
const CHARGE_SUFFIX = new RegExp(
  `(^|[^\\p{L}])(${CHARGE})s?( costs?)?\\s*($|[-:(\\d])|^(manual|samples|adjust .*)$`,
  'iu',
);

/** Services that a checkout offers. Some shops sell products with these names. */
const CHECKOUT_ADD_ON =
  /^\s*(gift[ -]?wrap(ping)?|(\S+ )?(shipping|delivery|package|order) (protection|insurance))\s*$/i;

/** Whether a cell in a column of line types marks the line as a charge. */
export const isChargeType = (cell: string): boolean => CHARGE_TYPE.test(cell);

/** The high-recall test. It drops a line that has no product code, and only reports an item that has one. */
export const isPossibleCharge = (name: string): boolean =>
  name.length < 40 &&
  (CHARGE_SUFFIX.test(name) || CHECKOUT_ADD_ON.test(name)) &&
  name.split(/\s+/).length <= 4;

const [CHARGE_WORD, QUALIFIER_WORD] = [CHARGE, QUALIFIER].map((words) => new RegExp(`^(${words})$`, 'i'));

/** The high-precision test, which excludes an item despite its product code: "Overseas postage", but not "Piping tip". */
function isChargeName(name: string): boolean {
  if (name.length >= 40) return false;
  if (/^\S+ (postage|shipping)$/i.test(name)) return true;
  const allWords = name.replace(/[\d.,]+ ?%/, '').match(/[\p{L}\d]+/gu) ?? [];
  const words = allWords.filter((word) => !QUALIFIER_WORD.test(word));
  return words.length > 0 && words.every((word) => CHARGE_WORD.test(word));
}

/** Excludes from all lists the items whose names pass `isChargeName`, unless a catalog lists them. */
export function markCharges(items: string[], catalog: Catalog): Catalog {
  const removed = items.map((id, item) =>
    !catalog.listed?.[item] && isChargeName(catalog.title?.[item] ?? id)
      ? ('charge' as const)
      : catalog.removed?.[item],
  );
  return removed.includes('charge') ? { ...catalog, removed } : catalog;
}
