/** What may be published from a table beside the log whose rows are users' own, such as tags or reviews. */
import { MIN_RATERS } from '../../min-raters.ts';
import { CATALOG_FIELDS, splitCategories, type Catalog } from '../../data/dataset.ts';
import { detachString, isMissingId } from '../cells/values.ts';
import type { Roles } from '../schema/table-schema.ts';
import type { ColumnHints } from './column-hints.ts';
import { parseCategoryColumn } from './parse-attributes.ts';
import { getAttributeKey } from '../../data/catalog/columns.ts';
import { addSupporter, findPublicText, getSupport, type ItemTexts } from './text-support.ts';

export class UserRowCounter {
  /** By field, then by item index. */
  private readonly fieldTexts = new Map<string, ItemTexts[]>();
  /** The users of each tag, on any item. */
  private readonly tagUsers = new Map<string, string[]>();

  constructor(
    private readonly hints: ColumnHints[],
    private readonly roles: Roles,
    private readonly userColumn: number,
    private readonly tagColumns: number[],
  ) {}

  addRow(item: number, cells: string[]): void {
    const readCell = (column: number): string => detachString(cells[column]?.trim() ?? '');
    const user = readCell(this.userColumn);
    if (isMissingId(user)) return;
    for (const field of CATALOG_FIELDS) {
      const column = this.roles[field];
      if (column === undefined) continue;
      if (!this.fieldTexts.has(field)) this.fieldTexts.set(field, []);
      const support = getSupport((this.fieldTexts.get(field)![item] ??= new Map()), readCell(column));
      support.rowCount++;
      addSupporter(support.users, user);
    }
    for (const column of this.tagColumns)
      for (const tag of splitCategories(parseCategoryColumn(this.hints[column], [readCell(column)])[0])) {
        if (!this.tagUsers.has(tag)) this.tagUsers.set(tag, []);
        addSupporter(this.tagUsers.get(tag)!, user);
      }
  }

  /** The `userTexts` column for `catalog`, which was read from the same rows and has `itemCount` items. */
  buildUserTexts(catalog: Catalog, itemCount: number): Catalog['userTexts'] {
    const isShared = (tag: string): boolean => (this.tagUsers.get(tag)?.length ?? 0) >= MIN_RATERS;
    return Array.from({ length: itemCount }, (_, item) =>
      Object.fromEntries([
        ...CATALOG_FIELDS.filter((field) => catalog[field]?.[item]).map((field) => [
          field,
          findPublicText(this.fieldTexts.get(field)?.[item] ?? new Map(), field),
        ]),
        ...(catalog.attributes ?? []).map(({ name, values: { [item]: value } }) => [
          getAttributeKey(name),
          typeof value === 'string' ? splitCategories(value).filter(isShared).join('|') : '',
        ]),
      ]),
    );
  }
}
