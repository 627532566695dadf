/** The default weight of each event type. A negative weight cancels earlier events, and 0 excludes the event. */
const EVENT_WEIGHTS = {
  impression: 0,
  view: 0.25,
  wishlist: 0.5,
  add_to_cart: 0.5,
  checkout: 0.5,
  purchase: 1,
  remove_from_cart: -0.5,
  return: -1,
};

/** An event type with an unrecognized name is weighted as a view. */
export const UNKNOWN_EVENT_WEIGHT = EVENT_WEIGHTS.view;

/** Patterns of the normalized names that analytics tools use for each type. The first match applies. */
const NAME_PATTERNS: [keyof typeof EVENT_WEIGHTS, RegExp][] = [
  ['return', /\b(return|refund|cancel|retour|reembols|credit (memo|note))/],
  ['remove_from_cart', /\b(remov|delet|un(like|fav|follow|save))/],
  ['impression', /\b(impression|dislike|skip|view (item list|promotion|cart)|(list|cart|promotion) viewed)/],
  [
    'purchase',
    /\b(purchas|buy|bought|order|transaction|sale|paid|checkout complete|kauf|achat|compra)|^(payment|invoice)$/,
  ],
  ['checkout', /checkout|(payment|shipping) info/],
  ['wishlist', /\b(wish|fav|like|save|bookmark|collect|follow|share)|towishlist/],
  ['add_to_cart', /cart|basket|\b(bag|product added|warenkorb|panier|carrito)/],
  ['view', /view|click|\b(pv|watch|play|listen|stream|read|visit|open|detail|select|brows)/],
];

const normalizeTypeName = (name: string): string =>
  name
    .slice(0, 80)
    .replace(/(?<=[a-z])(?=[A-Z])|[\s_.:-]+/g, ' ')
    .trim()
    .toLowerCase();

/** The weight of the event type `name`, if it is recognized. A key of `overrides` matches that name or its type. */
export function getEventWeight(name: string, overrides: Record<string, number> = {}): number | undefined {
  const normalizedName = normalizeTypeName(name);
  const type = NAME_PATTERNS.find(([, pattern]) => pattern.test(normalizedName))?.[0];
  const findOverride = (expected: string): number | undefined =>
    Object.entries(overrides).find(([key]) => normalizeTypeName(key) === expected)?.[1];
  return (
    findOverride(normalizedName) ?? (type && (findOverride(normalizeTypeName(type)) ?? EVENT_WEIGHTS[type]))
  );
}
