/** The texts that the log's rows give to each item, with the users who gave them. */
import type { Job } from '../../runtime/job.ts';
import {
  addSupport,
  addSupporter,
  findCommonestText,
  findPublicText,
  getItemTexts,
  getSupport,
  type ItemTexts,
  type TextSupport,
} from '../catalog/text-support.ts';
import { isCatalogField } from '../../data/dataset.ts';
import { FIELDS, type Field } from '../schema/table-schema.ts';
import { getFirstImage, type ItemColumns } from './catalog.ts';
import { GUEST, type StagingTable } from './staging.ts';

/** By field, then by item id. */
export type LogTexts = { [Name in Field]?: Map<string, ItemTexts> };

/**
 * Counts the support of the staged rows' texts, added to that in `earlier`, which is not modified. It must run after
 * each row has its customer. With `ordersAreUsers`, every staged user is a guest order.
 */
export async function countLogTexts(
  job: Job,
  staging: StagingTable,
  earlier: LogTexts[],
  ordersAreUsers: boolean,
): Promise<LogTexts> {
  const logTexts: LogTexts = {};
  for (const field of FIELDS) {
    if (!staging.hasColumn(field) && !earlier.some((texts) => texts[field])) continue;
    const target = (logTexts[field] = new Map());
    for (const [item, texts] of earlier.flatMap((texts) => [...(texts[field] ?? [])]))
      for (const [text, support] of texts) addSupport(getSupport(getItemTexts(target, item), text), support);
    await job.yieldControl();
    const { texts } = staging.texts[field];
    // Cached by code. Items may be renumbered after interning, so each entry is valid for one item code.
    const supports = new Array<TextSupport>(texts.length);
    const cachedItems = new Int32Array(texts.length).fill(-1);
    await staging.visitChunks(({ users, items, [field]: codes = [] }) => {
      for (let row = 0; row < codes.length; row++) {
        const code = codes[row];
        if (code === 0) continue;
        if (cachedItems[code] !== items[row]) {
          cachedItems[code] = items[row];
          supports[code] = getSupport(getItemTexts(target, staging.items.ids[items[row]]), texts[code]);
        }
        const support = supports[code];
        const user = staging.users.ids[users[row]];
        support.rowCount++;
        addSupporter(ordersAreUsers || user.startsWith(GUEST) ? support.guestOrders : support.users, user);
      }
    });
  }
  return logTexts;
}

/** Fills the blank fields of the items `ids` with the log's most frequent texts, and records those in `userTexts`. */
export function fillFromLog(ids: string[], columns: ItemColumns, logTexts: LogTexts): ItemColumns {
  const filled = { ...columns, ...(columns.userTexts && { userTexts: [...columns.userTexts] }) };
  for (const field of FIELDS.filter((field) => logTexts[field])) {
    const normalizeText = field === 'image' ? getFirstImage : (text: string): string => text;
    const values = ids.map((id, item) => {
      const [catalogText, texts] = [columns[field]?.[item], logTexts[field]!.get(id)];
      if (catalogText || !texts) return catalogText;
      const text = findCommonestText(texts);
      if (text && isCatalogField(field)) {
        const userTexts = (filled.userTexts ??= ids.map(() => undefined));
        userTexts[item] = { ...userTexts[item], [field]: normalizeText(findPublicText(texts, field)) };
      }
      return text && normalizeText(text);
    });
    if (values.some(Boolean)) filled[field] = values;
  }
  return filled;
}
