import { unescapeFormula } from '../../csv.ts';
import { getEventWeight, UNKNOWN_EVENT_WEIGHT } from '../../data/events/weights.ts';
import { isChargeType, isPossibleCharge } from '../cells/charges.ts';
import { classifyStatus, STATUS_CODES } from '../cells/order-status.ts';
import {
  detachString,
  isComment,
  isMissingValue,
  memoize,
  parseBinaryRating,
  parseNumber,
} from '../cells/values.ts';
import { isBlank } from '../formats/table.ts';
import { listFieldColumns } from '../schema/table-schema.ts';
import {
  CHARGE,
  CHILD_LINE,
  getStatusReason,
  Ingester,
  NO_ITEM,
  NO_RATING,
  NO_USER,
  NOT_A_NUMBER,
  ZERO_WEIGHT,
} from './ingester.ts';
import { GUEST } from './staging.ts';

/** Ingests one rating or event from each row. */
export class RowIngester extends Ingester {
  /** The index of each role's column, or -1. */
  private readonly userColumn = this.schema.roles.user ?? -1;
  private readonly itemColumn = this.schema.roles.item!;
  private readonly ratingColumn = this.schema.roles.rating ?? -1;
  private readonly timeColumn = this.schema.roles.time ?? -1;
  private readonly offsetColumn = this.schema.roles.timeOffset ?? -1;
  private readonly orderColumn = this.schema.roles.order ?? -1;
  private readonly eventColumn = this.schema.roles.event ?? -1;
  private readonly weightColumn = this.schema.roles.weight ?? -1;
  private readonly statusColumn = this.schema.roles.status ?? -1;
  private readonly lineTypeColumn = this.schema.roles.lineType ?? -1;
  private readonly parentLineColumn = this.schema.roles.parentLine ?? -1;
  private readonly textColumns = listFieldColumns(this.schema.roles).map(([field, column]) => ({
    field,
    column,
  }));
  /** The last cells parsed, and their values. The lines of an order mostly repeat them. */
  private readonly previous = { orderCell: '', order: 0, timeCell: '', time: 0 };
  private readonly getStatusCode = memoize((cell) => STATUS_CODES[classifyStatus(cell)]);
  private readonly getTypeCode = memoize((cell) => {
    const [name, weight] = [detachString(cell), getEventWeight(cell, this.options.eventWeights)];
    this.recordEventWeight(name, weight);
    return this.staging.eventTypes.internId({ name: name.trim(), weight: weight ?? UNKNOWN_EVENT_WEIGHT });
  });

  addRow(cells: string[], line: number): void {
    const { staging, schema, previous, userColumn, itemColumn, ratingColumn, eventColumn } = this;
    if (line < schema.firstDataLine) return;
    if (cells.length !== this.width && !this.validateWidth(cells, line)) return;
    if (schema.exportFlags) cells = cells.map(unescapeFormula);
    const order = this.orderColumn < 0 ? 0 : this.parseOrder(cells[this.orderColumn]);
    if (this.lineTypeColumn >= 0 && isChargeType(cells[this.lineTypeColumn] ?? ''))
      return this.rejectRow(line, CHARGE);
    if (this.parentLineColumn >= 0 && isLineId(cells[this.parentLineColumn]))
      return this.rejectRow(line, CHILD_LINE);
    let value = 1;
    if (ratingColumn >= 0 && eventColumn < 0) {
      const cell = cells[ratingColumn];
      value = parseNumber(cell, schema.thousandsSeparators);
      if (Number.isNaN(value)) value = this.parseNonNumericRating(cell);
      if (!this.isValidRating(value))
        return this.skipRow(cells, line, this.isMissingRating(cell, value) ? NO_RATING : NOT_A_NUMBER);
    } else if (this.isHeader(cells)) return this.skipRow(cells, line, 'a repeated header');
    // A comment that would be valid data is reported. Every comment character sorts before the digits.
    if (cells[0] !== '' && cells[0].charCodeAt(0) < 48 && !schema.exportFlags && isComment(cells, this.width))
      return this.rejectRow(line, 'a comment mark');
    let user = userColumn < 0 ? -1 : staging.users.internId(cells[userColumn]);
    if (user < 0 && order > 0) user = staging.users.internId(GUEST);
    if (user < 0) return this.skipRow(cells, line, NO_USER);
    let item = staging.items.internId(cells[itemColumn]);
    if (item < 0 && this.orderColumn >= 0) {
      // An order line without a product code is identified by its title.
      const title = cells[schema.roles.title ?? -1] ?? '';
      if (isPossibleCharge(title)) return this.rejectRow(line, CHARGE);
      item = staging.items.internId(title);
    }
    if (item < 0) return this.skipRow(cells, line, NO_ITEM);
    let weight = 1;
    if (eventColumn >= 0) {
      const name = cells[eventColumn];
      const type =
        this.weightColumn < 0
          ? this.getTypeCode(name)
          : staging.eventTypes.internId({ name, weight: parseNumber(cells[this.weightColumn] ?? '') || 0 });
      weight = staging.eventTypes.ids[type].weight;
      if (weight === 0) return this.rejectRow(line, ZERO_WEIGHT);
      const quantity = ratingColumn < 0 ? 0 : parseNumber(cells[ratingColumn], schema.thousandsSeparators);
      // A return may be marked by its type, by its sign or by both.
      if (quantity !== 0 && Math.abs(quantity) < 1e30) value = weight < 0 ? Math.abs(quantity) : quantity;
      staging.setCell('eventTypes', type);
    }
    // A return applies whatever its status.
    const status =
      this.statusColumn >= 0 && value * weight > 0 ? this.getStatusCode(cells[this.statusColumn] ?? '') : 0;
    if (status > 0) {
      this.rejectRow(line, getStatusReason(status));
      staging.setCell('statuses', status);
    }
    if (this.timeColumn >= 0) {
      const cell = this.timeColumn < cells.length ? cells[this.timeColumn] : '';
      if (this.orderColumn < 0 || cell !== previous.timeCell)
        previous.time = this.timeParser.parse((previous.timeCell = cell));
      if (previous.time === 0 && status === 0) this.undatedRowCount++;
      staging.setCell('ticks', this.timeParser.tick);
      if (this.offsetColumn >= 0)
        staging.setCell(
          'timeOffsets',
          parseNumber(cells[this.offsetColumn] ?? '', schema.timeOffset!.thousandsSeparators),
        );
    }
    for (const { field, column } of this.textColumns)
      staging.setCell(field, staging.texts[field].internText(item, cells[column]?.trim() ?? ''));
    staging.setCell('orders', order);
    staging.addRow(user, item, value, line, previous.time);
  }

  private parseOrder(cell = ''): number {
    const { previous } = this;
    if (cell === previous.orderCell || (this.schema.fillsOrderDown && cell === '')) return previous.order;
    previous.orderCell = cell;
    return (previous.order = Math.max(0, this.staging.orders.internId(cell)));
  }

  /** An order line without a quantity is one purchase. */
  private parseNonNumericRating(cell: string): number {
    if (this.orderColumn >= 0 && this.schema.kind === 'counts' && isMissingValue(cell)) return 1;
    return this.isMissingRating(cell, NaN) ? NaN : parseBinaryRating(cell);
  }

  private isHeader(cells: string[]): boolean {
    const keys = this.schema.headerKeys;
    return keys !== undefined && cells[this.itemColumn] === keys.item && cells[this.userColumn] === keys.user;
  }

  /** Whether a row with an unexpected number of cells is usable. If not, it is skipped. */
  private validateWidth(cells: string[], line: number): boolean {
    const { width, ratingColumn } = this;
    // A timestamp in the rating column means that an earlier cell is missing.
    const isTooShort =
      cells.length <= Math.max(this.userColumn, this.itemColumn, ratingColumn, this.eventColumn) ||
      (cells.length < width && parseNumber(cells[ratingColumn] ?? '') > 1e8);
    const isTooLong = cells.length > width && !this.schema.allowsExtraCells && !isBlank(cells.slice(width));
    if (!isTooShort && !isTooLong) return !isComment(cells, width);
    this.skipRow(cells, line, isTooShort ? 'too few cells' : 'too many cells');
    return false;
  }
}

const isLineId = (cell = ''): boolean => !isMissingValue(cell) && cell !== '0';
