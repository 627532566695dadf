/** By default, a published file holds nothing that was learned of an item with fewer raters. */
export const MIN_RATERS = 5;
