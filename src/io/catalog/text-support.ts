/** Support counts for the texts in users' rows, and the choice of the text that may be published. */
import { MIN_RATERS } from '../../min-raters.ts';
import { findMostFrequent } from '../cells/values.ts';

/** Who gave one text to one item. Each list holds distinct ids, and at most `MIN_RATERS` of them. */
export interface TextSupport {
  rowCount: number;
  users: string[];
  guestOrders: string[];
}

/** The support of each text of one item. A blank cell is the text ''. */
export type ItemTexts = Map<string, TextSupport>;

/** Guest orders support a text only if at most this fraction of the item's rows lack it. */
const MAX_DISAGREEMENT = 0.1;

export function getSupport(texts: ItemTexts, text: string): TextSupport {
  if (!texts.has(text)) texts.set(text, { rowCount: 0, users: [], guestOrders: [] });
  return texts.get(text)!;
}

export function getItemTexts(textsByItem: Map<string, ItemTexts>, item: string): ItemTexts {
  if (!textsByItem.has(item)) textsByItem.set(item, new Map());
  return textsByItem.get(item)!;
}

export function addSupporter(ids: string[], id: string): void {
  if (ids.length < MIN_RATERS && !ids.includes(id)) ids.push(id);
}

export function addSupport(target: TextSupport, { rowCount, users, guestOrders }: TextSupport): void {
  target.rowCount += rowCount;
  for (const id of users) addSupporter(target.users, id);
  for (const id of guestOrders) addSupporter(target.guestOrders, id);
}

const countSupporters = ({ users, guestOrders }: TextSupport): number => users.length + guestOrders.length;

/** The most frequent text that is not blank and passes `isAllowed`. */
export function findCommonestText(
  texts: ItemTexts,
  isAllowed: (text: string) => boolean = () => true,
): string | undefined {
  const allowed = [...texts].filter(([text]) => text && isAllowed(text));
  return allowed.length > 0
    ? findMostFrequent(allowed.map(([text, { rowCount }]) => [text, rowCount]))
    : undefined;
}

/**
 * Whether `MIN_RATERS` distinct users gave `text`. Any number of guest orders may be one user's, so they count only
 * where the item's other rows contain `text` too: a product's name is in nearly every row, and a personal text is not.
 */
function isSharedText(texts: ItemTexts, text: string): boolean {
  const support = texts.get(text)!;
  if (support.users.length >= MIN_RATERS) return true;
  if (countSupporters(support) < MIN_RATERS) return false;
  let [rowCount, disagreeingRows, disagreeingUsers] = [0, 0, 0];
  for (const [otherText, other] of texts) {
    rowCount += other.rowCount;
    if (otherText.includes(text)) continue;
    disagreeingRows += other.rowCount;
    disagreeingUsers += countSupporters(other);
    if (disagreeingUsers >= MIN_RATERS) return false;
  }
  return disagreeingRows <= MAX_DISAGREEMENT * rowCount;
}

/** Merges the URLs of one path into one URL, with no fragment and only the query parameters that all of them have. */
function mergeUrls(urls: ItemTexts): ItemTexts {
  const [supports, commonParameters] = [new Map() as ItemTexts, new Map<string, string[]>()];
  for (const [url, support] of urls) {
    const [, path, query = ''] = /^([^?#]*)(?:\?([^#]*))?/.exec(url)!;
    const parameters = query.split('&');
    const earlier = commonParameters.get(path) ?? parameters;
    commonParameters.set(
      path,
      earlier.filter((parameter) => parameter && parameters.includes(parameter)),
    );
    addSupport(getSupport(supports, path), support);
  }
  return new Map(
    [...supports].map(([path, support]) => {
      const query = commonParameters.get(path)!.sort().join('&');
      return [query ? `${path}?${query}` : path, support];
    }),
  );
}

/** The most frequent text of `field` that enough users share, or '' if there is none. */
export function findPublicText(texts: ItemTexts, field: string): string {
  const findShared = (candidates: ItemTexts): string | undefined =>
    findCommonestText(candidates, (text) => isSharedText(candidates, text));
  const isUrl = field === 'url' || field === 'image';
  return findShared(texts) ?? (isUrl ? findShared(mergeUrls(texts)) : undefined) ?? '';
}
