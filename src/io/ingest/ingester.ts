import type { ReadOptions } from '../../types/ratings.ts';
import { STATUS_CODES } from '../cells/order-status.ts';
import { TimeParser } from '../cells/times.ts';
import { isComment, isMissingValue, parseNumber } from '../cells/values.ts';
import { isBlank, type RowSink } from '../formats/table.ts';
import type { TableSchema } from '../schema/table-schema.ts';
import { MAX_EVENT_TYPES } from './event-types.ts';
import type { StagingTable } from './staging.ts';

const FLOAT32_MAX = 3.4e38;
export const NO_USER = 'no user';
export const NO_ITEM = 'no item';
export const NO_RATING = 'no rating';
export const NOT_A_NUMBER = 'a rating that is not a number';
export const CHARGE = 'shipping, a fee or a discount';
export const ZERO_WEIGHT = 'an event of weight 0';
export const CHILD_LINE = 'a part of another line';
const CANCELED = 'a canceled or refunded order';
const UNPAID = 'an unpaid order';
/** The reasons for skipping a row that do not indicate malformed data. */
export const INTENTIONAL_SKIP_REASONS = [CHARGE, ZERO_WEIGHT, CHILD_LINE, CANCELED, UNPAID];

export const getStatusReason = (status: number): string =>
  status === STATUS_CODES.unpaid ? UNPAID : CANCELED;

/** The base of each layout's ingester, which parses rows of cells and stages them. */
export abstract class Ingester implements RowSink {
  readonly timeParser: TimeParser;
  undatedRowCount = 0;
  /** The weight of each of the first `MAX_EVENT_TYPES` event types, or undefined if its name is not recognized. */
  readonly eventWeights = new Map<string, number | undefined>();
  /** The expected number of cells in a row, or -1 if the format names each cell. */
  protected readonly width: number;
  private readonly missingNumber: number;
  private readonly missingText?: string;

  constructor(
    readonly staging: StagingTable,
    readonly schema: TableSchema,
    readonly options: ReadOptions,
  ) {
    this.timeParser = new TimeParser(schema.timeEncoding);
    this.width = schema.isPositional ? schema.columnCount : -1;
    this.missingText = options.missing?.toString().trim();
    this.missingNumber = parseNumber(this.missingText ?? '');
  }

  abstract addRow(cells: string[], line: number): void;

  rejectRow(line: number, reason: string): void {
    this.staging.problems.addProblem('skipped', reason, line);
  }

  /** Rejects the row, unless it is blank or a comment. */
  protected skipRow(cells: string[], line: number, reason: string): void {
    if (!isBlank(cells) && !isComment(cells, this.width)) this.rejectRow(line, reason);
  }

  recordEventWeight(name: string, weight: number | undefined): void {
    if (this.eventWeights.size < MAX_EVENT_TYPES) this.eventWeights.set(name, weight);
  }

  isValidRating(value: number): boolean {
    return Math.abs(value) < FLOAT32_MAX && value !== this.missingNumber;
  }

  protected isMissingRating(cell: string, value: number): boolean {
    return value === this.missingNumber || cell.trim() === this.missingText || isMissingValue(cell);
  }
}
