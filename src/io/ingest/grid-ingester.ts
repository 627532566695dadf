import { isComment, isTotalLabel, parseNumber } from '../cells/values.ts';
import { isBlank } from '../formats/table.ts';
import { Ingester, NO_ITEM, NO_USER, NOT_A_NUMBER } from './ingester.ts';

/** Ingests a rating from each nonempty cell. */
export class GridIngester extends Ingester {
  private rowCount = 0;

  addRow(cells: string[], line: number): void {
    const { staging, schema, width } = this;
    if (line < schema.firstDataLine || isComment(cells, width) || isBlank(cells)) return;
    if (width > 0 && !isBlank(cells.slice(width))) return this.rejectRow(line, 'too many cells');
    const { firstValueColumn, zeroIsMissing, columnIds } = schema.grid!;
    const rowsAreItems = schema.roles.item !== undefined;
    const idColumn = schema.roles.item ?? schema.roles.user;
    const rowId = idColumn === undefined ? String(++this.rowCount) : (cells[idColumn] ?? '');
    if (isTotalLabel(rowId)) return this.rejectRow(line, 'totals');
    for (let column = firstValueColumn; column < Math.min(cells.length, columnIds.length); column++) {
      const cell = cells[column];
      if (cell === '') continue;
      const value = parseNumber(cell, schema.thousandsSeparators);
      if (value === 0 && zeroIsMissing) continue;
      if (!this.isValidRating(value)) {
        if (!this.isMissingRating(cell, value)) this.rejectRow(line, NOT_A_NUMBER);
        continue;
      }
      const user = staging.users.internId(rowsAreItems ? columnIds[column] : rowId);
      const item = staging.items.internId(rowsAreItems ? rowId : columnIds[column]);
      if (user < 0 || item < 0) this.rejectRow(line, user < 0 ? NO_USER : NO_ITEM);
      else if (column === columnIds.length - 1 && isTotalLabel(columnIds[column]))
        this.rejectRow(line, 'totals');
      else staging.addRow(user, item, value, line);
    }
  }
}
