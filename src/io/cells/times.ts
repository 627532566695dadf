import { parseCalendarDate, parseTimeOfDay } from './calendar.ts';
import { memoize, parseDigits, parseNumber } from './values.ts';

const DAY_SECONDS = 86_400;
const HYPHEN = 45;
/** The spreadsheet serial number of 1970-01-01. */
const SERIAL_EPOCH = 25_569;
/** Spaces, the points of "p.m.", and zone abbreviations, which are ignored because CST and IST are ambiguous. */
const IGNORED_TIME_TEXT = /\s|(?<=[apmAPM])\.|UTC|GMT|\b[A-Z]{2,3}T\b/g;

/** The meaning of a number in a time column: Unix time in any unit, spreadsheet days, or a date such as 20240131. */
export type TimeEncoding = 'unix' | 'serial' | 'yyyymmdd';

export function inferTimeEncoding(sample: string[]): TimeEncoding {
  const cells = sample.filter(Boolean);
  if (cells.length === 0) return 'unix';
  if (cells.every((cell) => /^(19|20)\d\d[01]\d[0-3]\d$/.test(cell))) return 'yyyymmdd';
  const days = cells.map((cell) => parseNumber(cell) - SERIAL_EPOCH);
  return days.every((day) => day > 20 * 365 && day < 80 * 365) ? 'serial' : 'unix';
}

/** Swaps the day and the month of the Unix time `seconds`, if the day is at most 12. */
export function swapDayAndMonth(seconds: number): number {
  const date = new Date(seconds * 1000);
  if (seconds === 0 || date.getUTCDate() > 12) return seconds;
  const midnight = Date.UTC(date.getUTCFullYear(), date.getUTCDate() - 1, date.getUTCMonth() + 1) / 1000;
  return midnight + (seconds % DAY_SECONDS);
}

/** Parses the times of one column. A time with no offset is UTC, so that the machine's time zone has no effect. */
export class TimeParser {
  /** Which field came first in dates such as 01/02/2024. Those that could be `either` are parsed month first. */
  readonly dateOrders = new Set<'day' | 'month' | 'either'>();
  /** The fractional part of the last parsed time, in units of 1/65,536 second. */
  tick = 0;
  private readonly isoDayCache = new Map<number, number>();
  private readonly parseCachedDate = memoize((text) => this.parseDate(text));
  private readonly parseCachedTime = memoize((text) => parseTimeOfDay(text.replace(IGNORED_TIME_TEXT, '')));

  constructor(private readonly encoding: TimeEncoding = 'unix') {}

  /** Returns Unix seconds, or 0 if `cell` is not a time. */
  parse(cell: string): number {
    const { length } = cell;
    this.tick = 0;
    if (length === 8 && this.encoding === 'yyyymmdd')
      return this.parse(`${cell.slice(0, 4)}-${cell.slice(4, 6)}-${cell.slice(6)}`);
    if (length === 9 || length === 10) {
      // Unix seconds, parsed in two halves that each fit a small integer.
      const high = parseDigits(cell, 0, length - 5);
      const low = parseDigits(cell, length - 5, length);
      if ((high | low) >= 0 && high < 42_949) return high * 100_000 + low;
    }
    let seconds = length >= 10 && cell.charCodeAt(4) === HYPHEN ? this.parseIso(cell) : parseNumber(cell);
    if (Number.isNaN(seconds)) seconds = this.parseDateTime(cell.trim());
    else if (cell.charCodeAt(4) !== HYPHEN) return this.parseNumeric(seconds);
    return this.truncateSeconds(seconds);
  }

  /** As `parse`, for a `time` that is already a number. */
  parseNumeric(time: number): number {
    if (time < 1e8 && this.encoding === 'yyyymmdd')
      return time >= 1e7 && time % 1 === 0 ? this.parse(String(time)) : 0;
    if (time < 1e5 && this.encoding === 'serial')
      return this.truncateSeconds(Math.round((time - SERIAL_EPOCH) * DAY_SECONDS));
    // Milliseconds, microseconds or nanoseconds.
    while (time >= 2 ** 32 && time < 1e20) time /= 1000;
    return this.truncateSeconds(time);
  }

  /** Returns the integer part of `seconds`, or 0 if it is out of range, and stores the fractional part in `tick`. */
  private truncateSeconds(seconds: number): number {
    this.tick = 0;
    if (!(seconds > 0 && seconds < 2 ** 32)) return 0;
    const integer = Math.floor(seconds);
    this.tick = ((seconds - integer) * 65_536) | 0;
    return integer;
  }

  /** Fast path without substrings for 2024-01-31 and 2024-01-31 12:00:00, the most common formats. Otherwise NaN. */
  private parseIso(cell: string): number {
    const hasTime = cell.length === 19 || (cell.length === 20 && cell[19] === 'Z');
    if (!hasTime && cell.length !== 10) return NaN;
    const year = parseDigits(cell, 0, 4);
    const month = parseDigits(cell, 5, 7);
    const date = parseDigits(cell, 8, 10);
    const hour = hasTime ? parseDigits(cell, 11, 13) : 0;
    const minute = hasTime ? parseDigits(cell, 14, 16) : 0;
    const second = hasTime ? parseDigits(cell, 17, 19) : 0;
    if ((year | month | date | hour | minute | second) < 0 || year < 1970 || year > 2105) return NaN;
    const key = year * 10_000 + month * 100 + date;
    let day = this.isoDayCache.get(key);
    if (day === undefined) this.isoDayCache.set(key, (day = this.parseDate(cell.slice(0, 10)) / DAY_SECONDS));
    return day * DAY_SECONDS + hour * 3600 + minute * 60 + second;
  }

  private parseDateTime(text: string): number {
    if (text.length > 60) return NaN;
    const colonIndex = text.indexOf(':');
    if (colonIndex < 0) return this.parseCachedDate(text);
    const timeText = text.slice(colonIndex - 2);
    const fraction = timeText.length > 8 ? /[.,](\d+)/.exec(timeText) : null;
    const seconds = this.parseCachedTime(fraction ? timeText.replace(fraction[0], '') : timeText) || 0;
    const subseconds = fraction ? Number(`.${fraction[1].slice(0, 6)}`) : 0;
    return this.parseCachedDate(text.slice(0, colonIndex - 2)) + seconds + subseconds;
  }

  private parseDate(text: string): number {
    const fields = text
      .replace(/^(mon|tue|wed|thu|fri|sat|sun)\w*|(?<=\d)(T$|st|nd|rd|th)|\bat\b/gi, '')
      .split(/[\s,./年月日-]+/)
      .filter(Boolean);
    if (fields.length !== 3) return NaN;
    if (/^\d{4}$/.test(fields[0])) return parseCalendarDate(fields[0], fields[1], fields[2]);
    const [first, second] = fields.map(Number);
    if (Number.isNaN(first)) return parseCalendarDate(fields[2], fields[0], fields[1]);
    if (Number.isNaN(second)) return parseCalendarDate(fields[2], fields[1], fields[0]);
    if (Math.min(first, second) > 12 || Math.max(first, second) > 31) return NaN;
    // Every locale that separates the fields with points writes the day first.
    const isDotted = /^\d+\./.test(text);
    if (!isDotted && first !== second)
      this.dateOrders.add(first > 12 ? 'day' : second > 12 ? 'month' : 'either');
    const [month, day] = first > 12 || (isDotted && second <= 12) ? [second, first] : [first, second];
    return parseCalendarDate(fields[2], String(month), String(day));
  }
}
